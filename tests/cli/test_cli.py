import io
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from fuzzy_formulas import SIX
from numpy.testing import assert_allclose

from fuzzy_block import load_points
from fuzzy_block.cli import main, progress_bar
from fuzzy_block.common.i18n import set_language
from fuzzy_block.properties import PROPERTIES

CENTERS = [[4.2023, 11.2805], [12.2859, 5.3691]]
LOG = "Опыт 12\nt;Ток;Давление\n" + "".join(f"{t},5;{x:g};{y:g}\n" for t, (x, y) in enumerate(SIX))
READ_LOG = ["log.csv", "--columns", "ток,3", "--n-clusters", "2"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(LOG, encoding="cp1251")
    return tmp_path


def test_an_output_may_not_share_a_file_with_a_to_file_block(folder, capsys):
    blocks = [
        {"id": 1, "name": "A", "position": [0, 0], "type": "fuzzy_clustering"},
        {"id": 2, "name": "Sink", "position": [9, 0], "type": "to_file",
         "properties": {"file_name": "c.txt"}},
    ]  # fmt: skip
    wires = [{"source": 1, "output": "x", "target": 2, "input": "x"}]
    saved = {"format": "fuzzy-block schematic", "version": 1, "blocks": blocks, "wires": wires}
    (folder / "p.json").write_text(json.dumps(saved))
    assert main(["run", "p.json", "--output", "c.txt"]) == 2
    assert "files of their own" in capsys.readouterr().err
    assert not (folder / "c.txt").exists()
    assert main(["run", "p.json", "--output", "other.csv"]) == 0


def test_run_says_what_it_read_and_found(capsys):
    assert main(["run", *READ_LOG, "--time-column", "none"]) == 0
    out = capsys.readouterr().out
    assert "Rows read: 6. Columns: Ток; Давление. Lines skipped above the data: 2." in out
    assert "12.28" in out
    assert "J = 28.757" in out


def test_json_is_all_there_is_on_standard_output(capsys, folder):
    files = ["--plot", "a.png", "--output", "points.csv", "--centers", "centers.txt"]
    assert main(["run", *READ_LOG, "--json", *files]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert_allclose(printed["centers"], CENTERS, atol=1e-3)
    assert np.c_[printed["x"], printed["y"]].tolist() == printed["centers"]
    assert printed["J"] == pytest.approx(28.75746)
    assert load_points("centers.txt").values.tolist() == printed["centers"]
    assert load_points("points.csv", columns=["Ток", "Давление"]).values.tolist() == SIX.tolist()
    assert (folder / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("algorithm", ["subtractive", "dbscan"])
def test_j_is_left_out_where_it_does_not_apply(capsys, algorithm):
    assert main(["run", "--json", "--algorithm", algorithm]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert len(printed["x"]) == 3
    assert "J" not in printed


def test_auto_shows_its_table_and_notes_are_shown(capsys):
    assert (
        main(["run", "--n-clusters", "auto", "--max-clusters", "4", "--max-iterations", "1"]) == 0
    )
    out, err = capsys.readouterr()
    assert "XB" in out
    assert "n_clusters = 3" in out.split("auto chose")[1]
    assert "Note: The iterations ran out" in err
    assert "--max-iterations" in err


def test_standard_input_through_a_real_process():
    command = [sys.executable, "-m", "fuzzy_block", "run", "-", *READ_LOG[1:], "--json"]
    done = subprocess.run(command, input=LOG.encode("utf-16"), capture_output=True, check=True)
    assert_allclose(json.loads(done.stdout)["centers"], CENTERS, atol=1e-3)


def test_russian_help_survives_a_windows_pipe():
    environment = {**os.environ, "LANGUAGE": "ru", "PYTHONIOENCODING": "cp1251"}
    command = [sys.executable, "-m", "fuzzy_block", "run", "--help"]
    text = subprocess.check_output(command, env=environment).decode("cp1251")
    assert "Абсциссы" in text
    assert all(f"--{name.replace('_', '-')}" in text for name in PROPERTIES)


def test_with_no_display_the_example_is_clustered_and_plotted(capsys, folder):
    assert main([]) == 0
    assert "Centre" in capsys.readouterr().out
    assert (folder / "fuzzy-block-example.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.txt"], "absent.txt"),
        (["absent.json"], "absent.json"),
        (["--fuzzifier", "1"], "fuzzifier"),
        (["--radius", "1"], "radius: not used"),
        (["--n-cluster", "1"], "--n-clusters"),
        (["--n-clusters"], "--n-clusters"),
        (["--x-data", "-1 2", "--y-data", "1"], "differ in length"),
        (["log.csv", "--x-data", "1 2"], "x_data: not used"),
        (["log.csv", "--output", "log.csv"], "log.csv"),
        (["--output", "a.csv", "--centers", "a.csv"], "of their own"),
        (["--output", "a.csv", "--centers", "A.CSV"], "letter case"),
        (["--output", "points.mat"], ".xlsx"),
        (["--episodes", "when.ods"], ".xlsx"),
        (["--save-model", "a.fmu"], ".json"),
        (["--json", "--output", "-"], "--json"),
        (["--plot", "a.jpg"], ".svg"),
        (["--axes", "1,2"], "--plot"),
        (["--plot", "a.png", "--axes", "x,z"], "1 x; 2 y"),
        (["--plot", "a.png", "--axes", "1,1"], "1 x; 2 y"),
        (["--block", "A"], "schematic"),
        (["--dialect", "tsv"], "plain|excel-ru"),
        (["--output", ""], "folder"),
        (["--plot", "no/such/folder.png"], "folder.png"),
    ],
    ids=str,
)
def test_a_refusal_is_one_line_and_status_2(capsys, folder, arguments, words):
    assert main(["run", *arguments]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert words in err
    assert err.count("\n") == 1
    assert [path.read_text(encoding="cp1251") for path in folder.iterdir()] == [LOG]


def test_a_terminal_gets_a_progress_bar(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress_bar, "DELAY", 0)
    assert main(["run"]) == 0
    assert "% |" in sys.stderr.getvalue()


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "--json=1"],
        ["run", "--plot"],
        ["run", "--plott"],
        ["run", "1", "2"],
        ["run", "--dialect", "1"],
        ["apply", "1"],
        ["example", "1", "--day", "-1"],
        ["--help"],
        ["export", "--help"],
        ["--version"],
    ],
    ids=" ".join,
)
def test_clicks_own_words_are_russian(capsys, arguments):
    set_language("ru")
    main(arguments)
    text = "".join(capsys.readouterr())
    assert re.search("[а-я]", text)
    assert not re.search(r"(?i)\b(usage|options?|argument|missing|invalid|value|show)\b", text)


@pytest.mark.parametrize("command", ["run", "apply", "rules", "export", "example"])
def test_each_command_is_listed_and_has_an_example(capsys, command):
    assert main(["--help"]) == main([command, "-h"]) == 0
    out = capsys.readouterr().out
    assert f"\n  {command}  " in out
    assert f"Examples:\n  fuzzy-block {command} " in out


def test_a_mistyped_command_is_not_opened_as_a_schematic(capsys):
    assert main(["aply"]) == 2
    assert "apply" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "word"),
    [("uk:ru:en", "Использование"), ("uk:en_GB:ru", "Usage"), ("de:fr", "Usage")],
)
def test_the_first_known_of_a_list_of_languages_is_spoken(monkeypatch, capsys, names, word):
    monkeypatch.setenv("LANGUAGE", names)
    main(["--help"])
    assert capsys.readouterr().out.startswith(word)
