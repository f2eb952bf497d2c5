"""From a log to its episodes, a model, another log and rules."""

import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fuzzy_block import load_model, load_points
from fuzzy_block.cli import main
from fuzzy_block.data.example import REGIMES, SIGNALS, UNSEEN, pump_log, write_example
from fuzzy_block.data.writing import formats

PUMP = ["pump.csv", "--columns", "2-9", "--cluster-names", ",".join(REGIMES)]
DAY = ["night", "day", "throttled", "day", "throttled", "night"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_example("pump.csv")
    return tmp_path


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        assert main(words) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return err if status else out

    return run


def test_the_example_is_the_same_every_time_and_differs_by_day(command, folder):
    assert command("example", "again.csv") == "Saved again.csv\n"
    command("example", "later.xlsx", "--day", "1")
    assert (folder / "again.csv").read_bytes() == (folder / "pump.csv").read_bytes()
    first, later = pd.read_csv("pump.csv"), pd.read_excel("later.xlsx", engine="openpyxl")
    assert list(first) == list(later) == ["time", *SIGNALS]
    assert later.time[0] - pd.Timestamp(first.time[0]) == pd.Timedelta(days=1)
    assert not first.flow.equals(later.flow)


def test_the_report_of_a_log_leads_with_the_regimes_and_their_episodes(command):
    out = command("run", *PUMP)
    _head, regimes, episodes, signals, method = out.split("\n\n")
    shares = [float(share) for share in re.findall(r"([\d.]+)%", regimes)]
    assert_allclose(shares, np.bincount(pump_log().regimes) / 28.8, atol=0.5)
    assert re.findall("[a-z]{3,}", episodes.split("\n", 1)[1].replace("min", "")) == DAY
    assert {line.split()[0] for line in signals.splitlines()[-2:]} == {"temperature", "voltage"}
    assert "scaling = learned" in method


def test_a_long_log_has_a_short_report(command):
    write_example("week.csv", rows=7 * 2880)
    out = command("run", "week.csv", "--columns", "speed,flow")
    assert "\n...\n" in out
    assert "Episodes shown: 10 of 36" in out
    assert out.count("\n") < 36


def test_the_files_and_the_json_agree_with_the_truth(command):
    files = ["--output", "points.csv", "--episodes", "when.csv"]
    printed = json.loads(command("run", *PUMP, "--json", *files))
    log, points, when = pump_log(), pd.read_csv("points.csv"), pd.read_csv("when.csv")
    assert points.time.equals(pd.read_csv("pump.csv").time)
    assert np.mean(points.name == np.array(REGIMES)[log.regimes]) > 0.99
    assert [episode["name"] for episode in printed["episodes"]] == when.name.tolist() == DAY
    changes = np.flatnonzero(np.diff(log.regimes, prepend=-1))
    assert_allclose(when.first_line - 2, changes, atol=3)
    assert when.start.tolist() == points.time[when.first_line - 2].tolist()
    assert [e["start"].replace("T", " ") for e in printed["episodes"]] == when.start.tolist()
    assert when.duration.sum() == sum(r["duration"] for r in printed["summary"]) == 86_400
    assert (printed["chosen"]["scaling"], printed["chosen"]["fuzzifier"]) == ("learned", 2)


def test_a_workbook_has_the_points_the_summary_and_the_episodes(command):
    names = ["--cluster-names", "=1+1,http://a.b,день"]
    command("run", *PUMP, *names, "--output", "all.xlsx", "--episodes", "when.xlsx")
    sheets = pd.read_excel("all.xlsx", None, engine="openpyxl")
    assert list(sheets) == ["points", "summary", "episodes"]
    assert (sheets["points"].time == pump_log().table.times).all()
    assert sheets["summary"].name.tolist() == ["=1+1", "http://a.b", "день"]
    assert_allclose(sheets["summary"]["center speed"], [2100, 2550, 2850], rtol=0.01)
    assert pd.read_excel("when.xlsx", engine="openpyxl").equals(sheets["episodes"])
    cells = [cell for row in openpyxl.load_workbook("when.xlsx")["summary"] for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_log_too_long_for_a_sheet_is_refused_with_nothing_written(command, folder, monkeypatch):
    monkeypatch.setattr(formats, "SHEET_ROWS", 2880)
    assert ".csv" in command("run", *PUMP, "--centers", "c.txt", "--output", "a.xlsx", status=2)
    assert [path.name for path in folder.iterdir()] == ["pump.csv"]


def test_text_for_russian_excel_reads_back(command):
    command("run", *PUMP, "--dialect", "excel-ru", "--output", "ru.csv")
    points = pd.read_csv("ru.csv", sep=";", decimal=",")
    assert_allclose(points[["u1", "u2", "u3"]].sum(axis=1), 1)
    assert (load_points("ru.csv", columns=SIGNALS).values == pump_log().table.values).all()


def test_a_time_whose_reading_was_a_guess_is_shown_as_written(command, folder):
    stamps = [f"03/04/2026 10:{minute:02}" for minute in range(60)]
    rows = (f"{stamp},{(k >= 30) * 9 + k % 3 / 10}\n" for k, stamp in enumerate(stamps))
    (folder / "log.csv").write_text("when,level\n" + "".join(rows))
    out = command("run", "log.csv", "--n-clusters", "2", "--output", "p.csv", "--episodes", "e.csv")
    assert f"{stamps[0]}  {stamps[30]}" in out
    assert pd.read_csv("p.csv").when.tolist() == stamps
    assert pd.read_csv("e.csv").end.tolist() == [stamps[30], stamps[59]]


def test_a_time_in_numbers_does_not_become_x_when_the_points_are_read_back(command, folder):
    rows = (f"{k / 2},{k // 10 * 5 + k % 2},{k % 3}\n" for k in range(30))
    (folder / "log.csv").write_text("t,a,b\n" + "".join(rows))
    command("run", "log.csv", "--columns", "a,b", "--output", "points.csv")
    assert load_points("points.csv").names == ("a", "b")
    assert pd.read_csv("points.csv").t.tolist() == [k / 2 for k in range(30)]


def test_the_axes_are_chosen_by_name_or_by_place(command, monkeypatch):
    from fuzzy_block.cli import outputs

    views = []
    monkeypatch.setattr(outputs, "save_figure", lambda result, path, view: views.append(view.axes))
    for axes in ("Flow,speed", "8,1", "flow, speed"):
        command("run", *PUMP, "--plot", "a.png", "--axes", axes)
    assert views == [(7, 0)] * 3


def test_a_saved_model_finds_its_columns_and_flags_an_unseen_regime(command):
    command("run", *PUMP, "--save-model", "pump.json")
    write_example("later.csv", 1, unseen=True)
    pd.read_csv("later.csv").iloc[:, ::-1].to_csv("later.csv", index=False)
    out = command("apply", "pump.json", "later.csv", "--output", "p.csv", "--episodes", "e.csv")
    later, points = pump_log(1, unseen=True), pd.read_csv("p.csv")
    assert_allclose(points[["u1", "u2", "u3"]], load_model("pump.json").predict(later.table))
    assert np.mean(points.cluster[later.regimes == UNSEEN] == 0) > 0.95
    assert ((points.novelty > 1) == (points.name == "unknown")).all()
    assert pd.read_csv("e.csv").name.tolist().count("unknown") == 1
    assert "unknown" in out
    assert "input" in command(
        "apply", "pump.json", "later.csv", "--save-model", "pump.json", status=2
    )


def test_rules_are_fitted_saved_applied_and_exported(command, folder):
    words = ["pump.csv", "--columns", "speed,valve", "--target", "flow"]
    fitted = json.loads(command("rules", *words, "--json", "--save-model", "flow.json"))
    assert (fitted["names"], fitted["target"]) == (["speed", "valve"], "flow")
    assert fitted["error"] < fitted["linear_error"]
    write_example("later.csv", 1)
    out = command("apply", "flow.json", "later.csv", "--output", "out.csv", "--plot", "fit.png")
    table = pd.read_csv("out.csv")
    error = np.sqrt(np.mean((table["modelled flow"] - table.flow) ** 2))
    assert f"Error on this log (RMSE): {error:.3g}" in out
    table.drop(columns="flow").to_csv("blind.csv", index=False)
    assert "this log" not in command("apply", "flow.json", "blind.csv")
    assert "rules" in command("apply", "flow.json", "later.csv", "--episodes", "e.csv", status=2)
    assert sorted(command("export", "flow.json", "flow.c").split()[1::2]) == ["flow.c", "flow.h"]


def save_schematic(path, blocks, wires):
    blocks = [
        {"id": key, "name": kind, "position": [0, 0], "type": kind, "properties": properties}
        for key, (kind, properties) in enumerate(blocks.items(), 1)
    ]
    wires = [dict(zip(("source", "output", "target", "input"), w, strict=True)) for w in wires]
    saved = {"format": "fuzzy-block schematic", "version": 2, "blocks": blocks, "wires": wires}
    path.write_text(json.dumps(saved))


def test_a_schematic_needs_leave_to_replace_somebodys_file(command, folder):
    blocks = {"fuzzy_clustering": {}, "to_file": {"file_name": "notes.txt"}}
    save_schematic(folder / "plant.json", blocks, [(1, "x", 2, "1")])
    (folder / "notes.txt").write_text("Pump 2 is noisy.")
    assert "--overwrite" in command("run", "plant.json", "--centers", "c.txt", status=2)
    assert (folder / "notes.txt").read_text() == "Pump 2 is noisy."
    assert not (folder / "c.txt").exists()
    command("run", "plant.json", "--overwrite")
    assert f"Saved {folder / 'notes.txt'}" in command("run", "plant.json")


def test_a_schematic_with_every_type_of_block_runs(command, folder):
    write_example("later.csv", 1, unseen=True)
    command("run", *PUMP, "--save-model", "pump.json")
    blocks = {
        "from_file": {"file_name": "later.csv"},
        "membership": {"model_file": "pump.json"},
        "fuzzy_model": {"file_name": "pump.csv", "columns": "speed,valve", "target": "flow"},
        "to_file": {"file_name": "out.csv"},
        "fuzzy_clustering": {},
        "display": {},
        "scope": {},
    }
    wires = [(1, "signals", 2, "signals"), (1, "signals", 3, "signals"), (2, "regime", 4, "1")]
    save_schematic(
        folder / "plant.json", blocks, [*wires, (5, "x", 6, "1"), (2, "novelty", 7, "1")]
    )
    out = command("run", "plant.json")
    assert re.findall(r"^([a-z_]+): ", out, re.M) == [
        "membership",
        "fuzzy_model",
        "fuzzy_clustering",
    ]
    assert len(pd.read_csv("out.csv")) == 2880
    assert len(json.loads(command("run", "plant.json", "--json"))["blocks"]) == 3
    assert "--block" in command("run", "plant.json", "--episodes", "e.csv", status=2)
    command("run", "plant.json", "--block", "membership", "--episodes", "e.csv")
    assert "unknown" in pd.read_csv("e.csv").name.tolist()


def test_a_model_of_a_file_with_no_header_takes_the_same_columns(command):
    np.savetxt("bare.txt", pump_log().table.values)
    command("run", "bare.txt", "--columns", "2,8", "--save-model", "bare.json", "--output", "a.csv")
    command("apply", "bare.json", "bare.txt", "--output", "b.csv")
    assert_allclose(pd.read_csv("a.csv").u1, pd.read_csv("b.csv").u1)


def test_a_model_from_an_algorithm_that_is_not_installed(command, folder):
    command("run", *PUMP, "--save-model", "pump.json")
    saved = folder / "pump.json"
    saved.write_text(saved.read_text().replace('"fcm"', '"mine"'))
    assert "mine: 3 clusters" in command("apply", "pump.json", "pump.csv", "--plot", "day.svg")
    saved.write_text(saved.read_text().replace('"round"', '"mine"'))
    assert "add-on" in command("apply", "pump.json", "pump.csv", status=2)


def test_rules_with_no_options_compute_the_last_signal_from_all_the_others(command):
    report = json.loads(command("rules", "pump.csv", "--json"))
    assert (*report["names"], report["target"]) == SIGNALS


def test_a_log_run_on_its_first_two_signals_says_so(command):
    assert "only the first two signals" in command("run", "pump.csv")
    assert "only the first two signals" not in command("run", *PUMP)
