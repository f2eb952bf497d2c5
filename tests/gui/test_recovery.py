import subprocess
import sys

import pytest
from PyQt6.QtWidgets import QMessageBox

from fuzzy_block.gui import recovery
from fuzzy_block.gui.settings import own_folder
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic import load

Button = QMessageBox.StandardButton

CRASH = """
import os, sys
from pathlib import Path
from fuzzy_block.gui.app import application
app = application()
from PyQt6.QtTest import QTest
from fuzzy_block.gui.settings import own_folder
from fuzzy_block.gui.window import SchematicWindow

window = SchematicWindow()
window.editor.save(Path(sys.argv[1]))
window.editor.configure(1, {"n_clusters": 5})
while not any(own_folder("recovery").glob("*.unsaved")):
    QTest.qWait(50)
os._exit(1)
"""


def copies():
    return list(own_folder("recovery").glob("*.unsaved"))


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(recovery, "_DELAY", 0)


def test_work_that_a_crash_left_unsaved_is_offered_until_it_is_recovered(user, tmp_path):
    subprocess.run([sys.executable, "-c", CRASH, tmp_path / "plant.json"], timeout=120)
    (left,) = copies()
    user.will_answer(Button.Cancel)
    user.window.recovery.offer()
    assert (copies(), user.document.path) == ([left], None)
    user.will_answer(Button.Open)
    user.window.recovery.offer()
    user.wait()
    assert len(user.shown()["x"]) == 5
    assert user.window.isWindowModified()
    assert len(copies()) == 1  # a second crash would lose nothing either
    assert load(tmp_path / "plant.json").block(1).properties.n_clusters == 3
    user.press("Ctrl+S")
    assert load(tmp_path / "plant.json").block(1).properties.n_clusters == 5
    user.window.close()
    assert not any(own_folder("recovery").iterdir())


def test_the_work_of_a_window_that_is_still_open_is_left_to_it(at_once, user, qtbot):
    user.drop_block("Display")
    qtbot.waitUntil(lambda: bool(copies()))
    other = SchematicWindow()
    other.recovery.offer()  # a question would never be answered
    other.close()
    other.deleteLater()
    assert len(copies()) == 1
    user.press("Ctrl+Z")
    qtbot.waitUntil(lambda: not copies())


def test_a_damaged_copy_does_not_stop_the_start(user):
    own_folder("recovery").mkdir()
    (own_folder("recovery") / "a.unsaved").write_bytes(b'""\n{"format": ')
    user.window.recovery.offer()
    assert user.names() == ["Fuzzy clustering", "Display"]
