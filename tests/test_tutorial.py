"""The tutorial's commands run as they are printed, and give what it says."""

import re
import shlex
import zipfile
from pathlib import Path

import pytest

from fuzzy_block import load_model
from fuzzy_block.cli import main
from fuzzy_block.common.i18n import set_language

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize(
    ("page", "language", "unknown"),
    [("tutorial.md", "en", "unknown"), ("tutorial.ru.md", "ru", "неизвест")],
)
def test_from_the_generated_log_to_an_fmu(page, language, unknown, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    set_language(language)
    text = (DOCS / page).read_text(encoding="utf-8")
    printed = []
    for line in "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)).splitlines():
        program, *arguments = shlex.split(line)
        assert (program, main(arguments)) == ("fuzzy-block", 0), line
        printed.append(capsys.readouterr().out)
    report = "".join(printed)
    assert "n_clusters = 3" in report
    assert re.search(rf"15:00:\d\d  \S+ 16:3\d:\d\d  {unknown}", report)
    named = set(re.findall(r"`(\w+\.(?:png|xlsx|json|c|h|fmu))`", text))
    assert len(named) >= 7
    assert named <= {path.name for path in tmp_path.iterdir()}
    speeds = load_model("pump.json").centers[:, 0]
    assert speeds == pytest.approx([2100, 2550, 2850], rel=0.01)
    assert "flow_evaluate" in Path("flow.h").read_text(encoding="utf-8")
    with zipfile.ZipFile("pump.fmu") as unit:
        assert "modelDescription.xml" in unit.namelist()


def test_the_readme_goes_from_a_log_to_an_fmu(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (DOCS.parent / "README.md").read_text(encoding="utf-8")
    for arguments in re.findall(r"^fuzzy-block (.*)", text, re.M):
        assert main(shlex.split(arguments)) == 0, arguments
    report = capsys.readouterr().out
    assert "n_clusters = 3" in report
    assert "unknown" in report
    assert zipfile.is_zipfile("pump.fmu")
