"""A schematic from a colleague writes, unasked, only its own tables in its own folder."""

import numpy as np
import pytest
from diagrams import diagram

from fuzzy_block import FuzzyBlockError
from fuzzy_block.cli import main
from fuzzy_block.schematic import load, run_schematic, save

NOTES = "Pump 2 is noisy.\n"


@pytest.fixture
def writing(tmp_path):
    (tmp_path / "job").mkdir()

    def saved(*names):
        files = (tmp_path / "job" / name for name in names)
        sinks = {f"to{n}": ("to_file", {"file_name": file}) for n, file in enumerate(files)}
        wires = [f"c.{port} {sink}.{n}" for sink in sinks for n, port in enumerate("xy", 1)]
        document = diagram({"c": ("fuzzy_clustering", {})} | sinks, *wires)
        return load(save(document, tmp_path / "job" / "plant.json").path)

    return saved


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("../notes.txt", NOTES),
        ("../new.txt", None),
        ("../job-2.txt", "1 2\n"),
        ("notes.txt", NOTES),
        ("measured.txt", "1.50 2.00\n3.25 4.00\n"),
        ("wider.txt", "1 2 3\n4 5 6\n"),
        ("measured.csv", "x,y\n1,2\n"),
        ("annotated.txt", "1 2\n3 4\nchecked\n"),
    ],
)
def test_any_other_file_needs_overwrite(writing, tmp_path, capsys, name, content):
    document, file = writing("first.txt", name), tmp_path / "job" / name
    if content:
        file.write_text(content)
    before = contents(tmp_path)
    assert main(["run", str(document.path)]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert contents(tmp_path) == before
    assert main(["run", str(document.path), "--overwrite"]) == 0
    assert file.name in "".join(capsys.readouterr())
    assert np.loadtxt(file).shape == (3, 2)


@pytest.mark.parametrize(
    ("link", "to", "name"), [("a.txt", "b.txt", "a.txt"), ("up", "", "up/b.txt")]
)
def test_a_link_does_not_lead_out_of_the_folder(writing, tmp_path, link, to, name):
    (tmp_path / "b.txt").write_text("1 2\n")
    try:
        (tmp_path / "job" / link).symlink_to(tmp_path / to)
    except OSError:
        pytest.skip("this account may not make links")
    with pytest.raises(FuzzyBlockError, match="outside"):
        run_schematic(writing(name))
    assert (tmp_path / "b.txt").read_text() == "1 2\n"


@pytest.mark.parametrize("name", ["centres.txt", "out/centres.csv", "centres.xlsx"])
def test_its_own_output_is_replaced(writing, tmp_path, name):
    (tmp_path / "job" / "out").mkdir()
    document = writing(name)
    run_schematic(document)
    first = (file := tmp_path / "job" / name).stat().st_ino
    run_schematic(document)
    assert file.stat().st_ino != first


def test_a_schematic_with_no_folder_has_none_to_write_in(writing):
    with pytest.raises(FuzzyBlockError, match="outside"):
        run_schematic(writing("centres.txt").at(None))


@pytest.mark.parametrize("second", ["plant.json", "no/folder.txt", "FIRST.TXT", "points.mat"])
def test_overwrite_still_writes_all_or_none(writing, tmp_path, second):
    document = writing("first.txt", second)
    before = contents(tmp_path)
    with pytest.raises(FuzzyBlockError, match="“to1”"):
        run_schematic(document, overwrite=True)
    assert contents(tmp_path) == before


def test_a_failure_while_writing_the_second_file_spares_the_first(writing, tmp_path):
    document, started = writing("first.txt", "second.txt"), []
    before = contents(tmp_path)

    def progress(stage, fraction):
        started.extend([stage] * (stage == "Writing" and not fraction))
        if len(started) == 2:
            raise FuzzyBlockError("stop")

    with pytest.raises(FuzzyBlockError, match="stop"):
        run_schematic(document, progress)
    assert contents(tmp_path) == before
