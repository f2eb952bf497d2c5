import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.properties import PROPERTIES
from fuzzy_block.schematic import (
    Document,
    load,
    load_block,
    run_schematic,
    save,
    schematic_schema,
    storage,
)
from fuzzy_block.schematic.examples import EXAMPLES, first_example
from fuzzy_block.schematic.paths import portable
from fuzzy_block.schematic.types import Clustering

# Written by release 1.0. Every later release must open it, so it is never edited.
VERSION_1 = Path(__file__).parent / "version_1"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path.resolve() / "project")


def reading(file_name, **properties):
    properties["file_name"] = file_name
    return Document(blocks=[Clustering(id=1, name="a", position=(0, 0), properties=properties)])


def stored_name(path, block=0):
    return json.loads(path.read_bytes())["blocks"][block]["properties"]["file_name"]


def test_a_version_1_schematic_opens_and_gives_its_centres(project):
    results = run_schematic(load(project / "schematic.json"))
    np.testing.assert_allclose(results["Typed"].centers, [[1, 1], [101, 51]], atol=1e-4)
    means = [[1.5, 31 / 3], [8.5, 151 / 3]]
    np.testing.assert_allclose(results["Журнал"].centers, means)
    np.testing.assert_allclose(np.loadtxt(project / "centres.txt"), means)


# What release 1.0 gave a property that a file left out.
DEFAULTS_OF_1 = {
    "input_mode": "arrays", "file_name": "", "columns": None, "algorithm": "fcm", "n_clusters": 3,
    "max_clusters": 20, "tolerance": 1e-5, "max_iterations": 100, "fuzzifier": 2.0,
    "influence_range": "50%", "squash_factor": 1.25, "accept_ratio": 0.5, "reject_ratio": 0.15,
    "radius": "auto", "min_points": 5, "scaling": "none", "init": "search",
    "initial_centers": None, "seed": 0, "stop_rule": "auto", "metric": "euclidean",
    "decimal": "auto", "encoding": "auto", "skip_incomplete": False,
}  # fmt: skip


def version_1(folder, **block):
    block |= {"id": 1, "name": "A", "position": [0, 0], "type": "fuzzy_clustering"}
    saved = {"format": "fuzzy-block schematic", "version": 1, "blocks": [block]}
    (folder / "old.json").write_text(json.dumps(saved))
    return folder / "old.json"


def test_version_1_keeps_every_value_and_wire_that_it_saved(project):
    saved = json.loads((project / "schematic.json").read_bytes())
    save(load(project / "schematic.json"), project / "new.json")
    new = json.loads((project / "new.json").read_bytes())
    assert new["version"] == 2
    for before, after in zip(saved["blocks"], new["blocks"], strict=True):
        assert before.pop("properties", {}).items() <= after.pop("properties", {}).items()
        assert before == after
    assert [(w["output"], w["input"]) for w in new["wires"]] == [("x", "1"), ("y", "2")] * 2


def test_what_version_1_left_out_has_the_default_of_version_1(tmp_path):
    block = load_block(version_1(tmp_path))
    assert {name: getattr(block.properties, name) for name in DEFAULTS_OF_1} == DEFAULTS_OF_1
    # As release 1.0 printed them.
    np.testing.assert_allclose(block.outputs["x"], [2.07695, 5.02906, 8.07087], atol=1e-4)


def test_version_1_is_not_rescaled_and_takes_a_loggers_code_for_a_number(tmp_path):
    rows = [f"{x + n % 3} {n % 2 / 100}" for x in (0, 50) for n in range(30)] + ["-9999 0"] * 5
    (tmp_path / "log.txt").write_text("\n".join(rows))
    block = load_block(version_1(tmp_path, properties={"file_name": "log.txt"}))
    np.testing.assert_allclose(block.outputs["x"], [-9999, 1, 51], atol=0.01)


def test_the_address_of_a_schema_is_accepted_and_kept(project):
    edit_file(project / "schematic.json", lambda data: data.update({"$schema": "../s.json"}))
    save(load(project / "schematic.json"), project / "new.json")
    assert json.loads((project / "new.json").read_bytes())["$schema"] == "../s.json"


def test_a_long_list_of_points_comes_back_exactly():
    values = np.random.default_rng(0).normal(size=3000) * 10.0 ** np.arange(-150, 150, 0.1)[:3000]
    document = reading("", x_data=values / 100)
    assert storage.parse(storage.dump(document)) == document


def test_a_schematic_in_a_folder_that_may_not_be_read_is_not_missing(project, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:  # no mode keeps an administrator out
        patch.setattr(os, "stat", refuse)
        with pytest.raises(FuzzyBlockError, match="no permission"):
            load(project / "schematic.json")


def test_opening_writes_nothing(project):
    assert load_block(project / "schematic.json", "Журнал").outputs["x"] == pytest.approx(
        [1.5, 8.5]
    )
    assert not (project / "centres.txt").exists()


def test_a_run_loads_no_qt(project):
    script = (
        "import sys; from fuzzy_block.schematic import *; load_block(sys.argv[1], 'Typed').run();"
        "sys.exit(any(name.startswith(('PyQt', 'pyqtgraph')) for name in sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, project / "schematic.json"]).returncode == 0
    )


def test_a_saved_file_holds_every_property_and_meets_the_schema(tmp_path):
    save(first_example(), tmp_path / "a.json")
    saved = json.loads((tmp_path / "a.json").read_bytes())
    assert saved["blocks"][0]["properties"].keys() == PROPERTIES.keys()
    validator = jsonschema.Draft202012Validator(schematic_schema())
    validator.validate(saved)
    for make in (*EXAMPLES.values(), lambda folder: load(VERSION_1 / "schematic.json")):
        document = make(tmp_path)
        validator.validate(json.loads(storage.dump(document)))
        assert storage.parse(storage.dump(document)) == document.at(None)
    saved["blocks"][0]["properties"]["fuzzifier"] = 1
    assert not validator.is_valid(saved)


@given(
    name=st.text(min_size=1, max_size=30),
    x=st.lists(st.floats(-1e100, 1e100), max_size=6),
    tolerance=st.floats(1e-300, 1e300),
    columns=st.sampled_from([None, [3, 1], ["2", 2], ["Ток, А", "[\n 1 ]"]]),
    centers=st.sampled_from([None, [[0.1, 1 / 3], [2e-9, 5]]]),
    ranges=st.sampled_from(["12.5%", 0.1, ["50%", 2 / 3]]),
)
def test_every_value_comes_back_exactly(name, x, tolerance, columns, centers, ranges):
    properties = {"x_data": x, "tolerance": tolerance, "columns": columns}
    properties |= {"initial_centers": centers, "influence_range": ranges}
    document = Document(
        blocks=[Clustering(id=7, name=name, position=(-20, 40), properties=properties)]
    )
    assert storage.parse(storage.dump(document)) == document


def test_a_hidden_file_name_does_not_switch_the_input(tmp_path):
    save(reading(tmp_path / "old.txt", input_mode="arrays"), tmp_path / "a.json")
    assert load_block(tmp_path / "a.json").properties.input_mode == "arrays"


def test_file_names_survive_save_as_and_a_move_of_the_folder(project, tmp_path):
    (project / "models").mkdir()
    save(load(project / "schematic.json"), project / "models" / "copy.json")
    assert stored_name(project / "models" / "copy.json", 1) == "../log.txt"
    moved = project.rename(project.with_name("moved"))
    run_schematic(load(moved / "models" / "copy.json"), overwrite=True)
    assert (moved / "centres.txt").exists()


def test_a_file_that_shares_only_the_home_folder_stays_absolute():
    data = Path.home().resolve() / "Downloads" / "log.txt"
    assert portable(str(data), data.parent.parent / "Desktop") == data.as_posix()
    assert portable(str(data), data.parent.parent) == "Downloads/log.txt"


@pytest.mark.parametrize("name", ["Q:/logs/a.txt", "/mnt/logs/a.txt", "//server/logs/a.txt"])
def test_a_missing_file_from_another_system_loses_nothing(tmp_path, name):
    (tmp_path / "a.json").write_bytes(storage.dump(reading(name, n_clusters=7)))
    save(load(tmp_path / "a.json"), tmp_path / "b.json")
    assert (tmp_path / "b.json").read_bytes() == (tmp_path / "a.json").read_bytes()


def test_saving_never_overwrites_a_data_file(project):
    with pytest.raises(FuzzyBlockError, match=r"log\.txt"):
        save(load(project / "schematic.json"), project / "log.txt")
    assert (project / "log.txt").read_bytes() == (VERSION_1 / "log.txt").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version": 1', '"version": 3', "newer format 3"),
        ('"version": 1', '"version": true', "not a schematic"),
        ('"fuzzy-block schematic"', '"other"', "not a schematic"),
        ('"blocks": [', '"blocks": ', "damaged at line"),
        ('"fuzzifier": 2.0', '"fuzzifier": 0.5', r"blocks\[0\].*fuzzifier: expected a number > 1"),
        ('"tolerance": 1e-09', '"tolerance": NaN', "tolerance"),
        ('"fuzzifier"', '"fuzifier"', "Did you mean fuzzifier"),
        (
            '"type": "display"',
            '"type": "python"',
            r"blocks\[2\]: its type is none of: fuzzy_clustering",
        ),
        ('"name": "Display",', "", "name is missing"),
        ('"name": "Display"', '"name": "Typed"', "same name, Typed"),
        ('"id": 2', '"id": 1', "same id, 1"),
        ("[340, 0]", "[1e99, 0]", "position"),
        ('"target": 3', '"target": 9', "wire 1 "),
        ('"input": "y"', '"input": "x"', "wire 2 "),
        ('"centres.txt"', r'"~\u0000"', "not a file name"),
        ('"centres.txt"', r'"\ud800"', "not a file name"),
        ('"output": "x"', '"output": "model"', "wire 1 "),
        ('"wires"', '"wirez"', "wirez is not known"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(project, old, new, reason):
    path = project / "schematic.json"
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(FuzzyBlockError, match=rf"schematic\.json: .*{reason}"):
        load(path)


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"\x89PNG\xff\x00", b"[" * 10**5], ids=["empty", "list", "png", "deep"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(FuzzyBlockError, match="it is not"):
        load(tmp_path / "a.json")


def test_a_folder_a_missing_file_and_a_huge_one_are_refused(project, monkeypatch):
    with pytest.raises(FuzzyBlockError, match="folder"):
        load(project)
    with pytest.raises(FuzzyBlockError, match="no such file"):
        load(project / "none.json")
    monkeypatch.setattr(storage, "_FILE", storage._FILE._replace(max_bytes=100))
    with pytest.raises(FuzzyBlockError, match="cannot exceed"):
        load(project / "schematic.json")
    with pytest.raises(FuzzyBlockError, match="cannot exceed"):
        save(first_example(), project / "could_not_be_opened.json")


@pytest.mark.parametrize("name", [None, "Display"])
def test_load_block_lists_the_names_when_it_cannot_choose(project, name):
    with pytest.raises(FuzzyBlockError, match="'Typed', 'Журнал'"):
        load_block(project / "schematic.json", name)


def edit_file(path, change):
    data = json.loads(path.read_bytes())
    change(data)
    path.write_text(json.dumps(data))


def aim_at(name):
    return lambda data: data["blocks"][3]["properties"].update(file_name=name)


def second_writer(data):
    data["blocks"].append({**data["blocks"][3], "id": 5, "name": "Other"})


def unequal_inputs(data):
    data["blocks"][0]["properties"]["n_clusters"] = 3
    data["wires"][2]["source"] = 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (aim_at("log.txt"), r"“To file”.*log\.txt"),
        (aim_at("schematic.json"), r"“To file”.*schematic\.json"),
        (aim_at("no/folder.txt"), r"“To file”.*folder\.txt"),
        (aim_at(""), "Choose the file"),
        (lambda data: data.update(wires=[]), "Connect a wire"),
        (second_writer, "“Other”: “To file” writes to the same file"),
        (unequal_inputs, r"differ in length \(3, 2\)"),
        (lambda data: data["blocks"][0]["properties"].update(n_clusters=9), "“Typed”"),
        (lambda data: data.update(blocks=[], wires=[]), "has no blocks"),
    ],
)
def test_a_run_that_is_refused_changes_no_file(project, change, reason):
    edit_file(project / "schematic.json", change)
    before = {file: file.read_bytes() for file in project.iterdir()}
    with pytest.raises(FuzzyBlockError, match=reason):
        run_schematic(load(project / "schematic.json"))
    assert {file: file.read_bytes() for file in project.iterdir()} == before


def test_to_file_writes_its_columns_in_port_order(project):
    def cross(data):
        data["wires"][2]["input"], data["wires"][3]["input"] = "y", "x"

    edit_file(project / "schematic.json", cross)
    centers = run_schematic(load(project / "schematic.json"))["Журнал"].centers
    np.testing.assert_array_equal(np.loadtxt(project / "centres.txt"), centers[:, ::-1])
