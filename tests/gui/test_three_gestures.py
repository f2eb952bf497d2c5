"""Drag, edit, double-click: with Qt's own events, then the whole job with an X server's."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PyQt6.QtCore import QPointF
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QComboBox
from schematic_user import BELOW, LEFT

from fuzzy_block import load_model
from fuzzy_block.cli import main
from fuzzy_block.data.example import pump_log, write_example
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.scatter.window import ScatterWindow

SOURCE = "Fuzzy clustering"


def type_into(dialog, name, text):
    field = dialog.form.fields[name].editor.control
    line = field.lineEdit() if isinstance(field, QComboBox) else field
    assert line.isVisible()
    line.selectAll()
    QTest.keyClicks(line, text)


def test_drop_edit_double_click(user, tmp_path, qtbot):
    (tmp_path / "log.txt").write_text("0;0\n0;2\n100;50\n100;52\n")
    name = user.drop_block(SOURCE)
    display = user.drop_block("Display", BELOW + QPointF(360, 0))
    user.drag((name, "y"), (display, "2"))
    user.right_click(name)
    (dialog,) = user.windows(PropertiesDialog)
    QTest.keyClick(dialog.form.fields["input_mode"].editor.control, "T")
    type_into(dialog, "file_name", "log.txt")
    type_into(dialog, "n_clusters", "2")
    QTest.mouseClick(dialog.buttons["ok"], LEFT)
    user.double_click(name)
    (scatter,) = user.windows(ScatterWindow)
    qtbot.waitUntil(lambda: scatter.result is not None)
    np.testing.assert_allclose(scatter.result.centers, [[0, 1], [100, 51]], atol=1e-4)
    assert user.shown(display) == {"y": pytest.approx([1, 51], abs=1e-4)}
    user.press("Ctrl+Z")
    qtbot.waitUntil(lambda: scatter.result is not None and scatter.result.n_clusters == 3)


def test_a_block_has_one_window_of_each_kind_which_closes_with_it(user):
    user.click(SOURCE)
    for keys in ("Alt+Return", "Alt+Enter", "Return", "F4"):
        user.press(keys)
    assert len(user.windows(PropertiesDialog)) == 1
    (scatter,) = user.windows(ScatterWindow)
    user.press("F2")
    for key in ("Z", "Return"):
        user.press(key)
    assert scatter.windowTitle().endswith(": z")
    user.press("Del")
    assert not user.windows((PropertiesDialog, ScatterWindow))


def test_closing_the_schematic_closes_every_window(user):
    for keys in ("Alt+Return", "F4", "F1"):
        user.press(keys)
    user.window.close()
    assert not user.windows(object)


@pytest.fixture
def x_display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


def test_the_whole_job_with_a_real_mouse(x_display, tmp_path):
    write_example(tmp_path / "monday.csv")
    write_example(tmp_path / "tuesday.csv", 1, unseen=True)
    environment = os.environ | {"DISPLAY": x_display, "QT_QPA_PLATFORM": "xcb"}
    session = Path(__file__).with_name("real_mouse_session.py")
    command = [sys.executable, session, "monday.csv", "tuesday.csv", "temperature,voltage"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=180
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    seen, tuesday = json.loads(done.stdout), pump_log(1, unseen=True)
    assert 100 < seen["selected"] < 1000
    assert np.mean(seen["labels"] == tuesday.regimes) > 0.95
    model = load_model(tmp_path / "model.json")
    assert model.names == ("speed", "valve", "pressure", "current", "vibration", "flow")
    assert model.cluster_names == ("idle", "2", "3")
    assert model.apply(tuesday.table).labels.tolist() == seen["labels"]
    assert len(openpyxl.load_workbook(tmp_path / "regimes.xlsx", read_only=True).sheetnames) == 3
    assert "modelDescription.xml" in zipfile.ZipFile(tmp_path / "pump.fmu").namelist()
    written = (tmp_path / "out.csv").read_text()
    assert written.startswith("time,regime,name\n2026-03-03 00:00:00,1,idle\n")
    (tmp_path / "out.csv").unlink()
    assert main(["run", str(tmp_path / "job.json")]) == 0
    assert (tmp_path / "out.csv").read_text() == written
