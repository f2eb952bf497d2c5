import csv
import json

import numpy as np
import openpyxl
import pytest
from diagrams import diagram
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError, cluster, fit_rules
from fuzzy_block.cli import main
from fuzzy_block.data.example import UNSEEN, pump_log, write_example
from fuzzy_block.schematic import Engine, editing, load, run_schematic, save, storage
from fuzzy_block.schematic.document import Wire
from fuzzy_block.schematic.types import BLOCK_TYPES, fuzzy_model

NAMES = ["night", "=throttled", "day"]


@pytest.fixture
def job(tmp_path):
    """Listed against the flow of the data, so that the order of running is the engine's."""
    write_example(tmp_path / "monday.csv")
    write_example(tmp_path / "tuesday.csv", 1, unseen=True)
    training = {"file_name": tmp_path / "monday.csv", "columns": "all", "cluster_names": NAMES}
    document = diagram(
        {
            "out": ("to_file", {"file_name": tmp_path / "out.csv"}),
            "plot": ("scope", {}),
            "seen": ("membership", {}),
            "log": ("from_file", {"file_name": tmp_path / "tuesday.csv"}),
            "regimes": ("fuzzy_clustering", training),
        },
        "regimes.model seen.model",
        "log.signals seen.signals",
        "seen.regime out.1",
        "seen.memberships out.2",
        "seen.novelty out.3",
        "log.signals plot.1",
    )
    return save(document, tmp_path / "job.json")


@pytest.fixture
def ran(monkeypatch):
    """The names of the blocks that run."""
    names = []
    for kind in BLOCK_TYPES.values():

        def run(self, job, run=kind.run):
            names.append(self.name)
            return run(self, job)

        monkeypatch.setattr(kind, "run", run)
    return names


def read(path):
    with path.open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    return dict(zip(header, zip(*rows, strict=True), strict=True))


def test_the_command_line_finds_mondays_regimes_in_tuesdays_log(job, capsys):
    assert main(["run", str(job.path)]) == 0
    assert "out.csv" in "".join(capsys.readouterr())
    written, (tuesday, truth) = read(job.path.with_name("out.csv")), pump_log(1, unseen=True)
    assert list(written) == ["time", "regime", "name", "u1", "u2", "u3", "novelty"]
    np.testing.assert_array_equal(np.array(written["time"], "datetime64[s]"), tuesday.times)
    assert np.mean(np.array(written["regime"], int) == truth + 1) > 0.95
    assert set(written["name"]) == {"night", "'=throttled", "day", ""}
    assert np.mean(np.array(written["novelty"], float)[truth == UNSEEN] > 1) > 0.95
    memberships = np.array([written[name] for name in ("u1", "u2", "u3")], float).T
    np.testing.assert_allclose(memberships, cluster(pump_log().table).predict(tuesday), atol=1e-9)


def test_a_saved_model_takes_the_place_of_the_link_and_gives_the_same(job, tmp_path):
    linked = run_schematic(job)
    linked["regimes"].model.save(tmp_path / "pump.json")
    alone = editing.configured(job, 3, {"model_file": tmp_path / "pump.json"})
    assert not any(wire.is_link for wire in alone.wires)
    save(editing.removed(alone, [5]), job.path)
    assert json.loads(job.path.read_bytes())["blocks"][2]["properties"]["model_file"] == "pump.json"
    np.testing.assert_array_equal(
        run_schematic(load(job.path))["seen"].labels, linked["seen"].labels
    )
    relinked = editing.connected(alone, Wire(source=5, output="model", target=3, input="model"))
    assert relinked.block(3).properties.model_file == ""


def test_only_what_changed_runs_again(job, ran):
    engine = Engine(job)

    def rerun(document):
        ran.clear()
        engine.follow(document)
        engine.run()
        return sorted(ran)

    assert len(rerun(job)) == 5
    assert ran.index("regimes") < ran.index("seen") < ran.index("out")
    job = editing.moved(job, [3, 5], 20, 20)
    assert rerun(editing.renamed(job, 5, "other")) == []
    job = editing.configured(job, 5, {"n_clusters": 2})
    assert rerun(job) == ["out", "regimes", "seen"]
    job = editing.removed(job, (), job.wires[-1:])
    assert rerun(job) == ["plot"]
    write_example(job.path.with_name("tuesday.csv"), 2)
    assert rerun(job) == ["log", "out", "seen"]


def test_rules_are_fitted_once_and_evaluated_on_the_input(job, tmp_path, monkeypatch):
    fits, fit = [], fuzzy_model.fit_rules_to
    monkeypatch.setattr(fuzzy_model, "fit_rules_to", lambda *given: fits.append(1) or fit(*given))
    settings = {"target": "flow", "columns": ["speed", "valve"], "influence_range": "50%"}
    blocks = {
        "rules": ("fuzzy_model", {"file_name": tmp_path / "monday.csv", **settings}),
        "log": ("from_file", {"file_name": tmp_path / "tuesday.csv"}),
        "out": ("to_file", {"file_name": tmp_path / "flow.xlsx"}),
    }
    engine = Engine(diagram(blocks, "rules.value out.1").at(job.path))
    engine.run()
    engine.follow(diagram(blocks, "rules.value out.1", "log.signals rules.signals").at(job.path))
    engine.run()
    engine.delivery().write()
    assert len(fits) == 1
    monday, tuesday = pump_log().table.values, pump_log(1, unseen=True).table.values
    expected = fit_rules(monday[:, :2], monday[:, -1], influence_range="50%").evaluate(
        tuesday[:, :2]
    )
    header, *rows = openpyxl.load_workbook(tmp_path / "flow.xlsx").active.values
    assert header == ("time", "flow_model")
    np.testing.assert_allclose([row[1] for row in rows], expected, rtol=1e-6)


def test_logs_with_no_header_are_matched_by_column_number(tmp_path):
    values = pump_log().table.values
    np.savetxt(file := tmp_path / "bare.txt", values)
    blocks = {
        "c": ("fuzzy_clustering", {"file_name": file, "columns": [8, 2]}),
        "r": ("fuzzy_model", {"file_name": file, "columns": [2, 1, 8], "influence_range": "50%"}),
        "log": ("from_file", {"file_name": file}),
        "m": ("membership", {}),
    }
    wires = ("c.model m.model", "log.signals m.signals", "log.signals r.signals")
    results = run_schematic(diagram(blocks, *wires))
    np.testing.assert_array_equal(results["m"].points, values[:, [7, 1]])
    np.testing.assert_allclose(results["r"].applied.modelled, results["r"].modelled)


def test_a_log_is_converted_with_its_clock_as_it_was_written(tmp_path):
    (tmp_path / "in.txt").write_text("Время;Ток\n23:59:59;1,5\n00:00:00;2\n", encoding="cp1251")
    blocks = {
        "log": ("from_file", {"file_name": tmp_path / "in.txt"}),
        "out": ("to_file", {"file_name": tmp_path / "out.csv"}),
    }
    save(diagram(blocks, "log.signals out.1"), tmp_path / "job.json")
    assert [main(["run", str(tmp_path / "job.json")]) for _again in range(2)] == [0, 0]
    assert read(tmp_path / "out.csv") == {"Время": ("23:59:59", "00:00:00"), "Ток": ("1.5", "2")}


def test_two_logs_side_by_side_each_keep_their_time(job, tmp_path):
    blocks = {
        day: ("from_file", {"file_name": tmp_path / f"{day}.csv", "columns": ["flow"]})
        for day in ("monday", "tuesday")
    } | {"out": ("to_file", {"file_name": tmp_path / "both.csv", "dialect": "excel-ru"})}
    run_schematic(diagram(blocks, "monday.signals out.1", "tuesday.signals out.2").at(job.path))
    cells = (tmp_path / "both.csv").read_text().splitlines()[1].split(";")
    assert [cells[0], cells[2]] == ["2026-03-02 00:00:00", "2026-03-03 00:00:00"]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda job: editing.removed(job, [5]), "“seen”.*choose a saved model"),
        (lambda job: editing.removed(job, [4]), "“seen”.*connect a wire"),
        (lambda job: editing.configured(job, 4, {"columns": "speed"}), "“seen”.*valve"),
        (lambda job: editing.configured(job, 3, {"model_file": job.path}), r"“seen”.*job\.json"),
    ],
)
def test_a_block_that_cannot_run_is_named(job, edit, reason):
    with pytest.raises(FuzzyBlockError, match=reason):
        run_schematic(edit(job))


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), max_size=8))
def test_just_the_wires_that_close_a_loop_are_refused(pairs):
    document, feeder = diagram({name: ("membership", {}) for name in "abcde"}), {}
    for source, target in pairs:
        wire, above = Wire(source=source, output="novelty", target=target, input="signals"), source
        while above and above != target:
            above = feeder.get(above)
        if above:
            with pytest.raises(FuzzyBlockError, match="PathSim or bdsim"):
                editing.connected(document, wire)
            kept = tuple(w for w in document.wires if w.target != target)
            with pytest.raises(FuzzyBlockError, match="PathSim or bdsim"):
                storage.parse(storage.dump(document.model_copy(update={"wires": (*kept, wire)})))
        else:
            document, feeder[target] = editing.connected(document, wire), source
    order = [block.id for block in document.in_order()]
    assert all(order.index(source) < order.index(target) for target, source in feeder.items())
