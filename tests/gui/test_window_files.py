import json
from pathlib import Path

import numpy as np
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtWidgets import QMessageBox, QWidget
from schematic_user import BELOW

from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic import load, save
from fuzzy_block.schematic.examples import first_example

Button = QMessageBox.StandardButton
SOURCE = "Fuzzy clustering"
SPREAD = [(d / 1000, e / 1000) for d in (1, 2, 2.5, 3, 4) for e in (1, 2, 2.5, 3, 4)]
POINTS = "".join(f"{x + d} {y + e}\n" for d, e in SPREAD for x, y in ((1, 1), (50, 50), (99, 1)))


@pytest.fixture
def data(tmp_path):
    (tmp_path / "log.txt").write_text(POINTS)
    return tmp_path / "log.txt"


def add_writer(user, path):
    name = user.drop_block("To file", BELOW + QPointF(360, 0))
    for port in "xy":
        user.drag((SOURCE, port), name)
    user.window.editor.configure(user.block(name).entry.id, {"file_name": path})
    return name


def test_a_dropped_text_file_is_read_and_never_moved(user, data):
    assert user.drop_file(data) == Qt.DropAction.CopyAction
    user.qtbot.waitUntil(lambda: bool(user.windows(PropertiesDialog)))
    user.wait()
    assert user.block("log").result.centers[:, 0] == pytest.approx([1, 50, 99], abs=0.1)


def test_a_log_is_chosen_without_a_mouse(user, data):
    user.will_answer(data)
    user.press("Ctrl+L")
    user.qtbot.waitUntil(lambda: bool(user.windows(PropertiesDialog)))
    user.wait()
    assert user.block("log").result.n_clusters == 3


def test_the_window_starts_on_a_log_and_on_a_schematic_of_any_name(data, tmp_path, qtbot):
    save(first_example(), tmp_path / "plant.json")
    schematic = (tmp_path / "plant.json").rename(tmp_path / "plant 1.2")
    for path, names in ((data, ["log"]), (schematic, [SOURCE, "Display"])):
        window = SchematicWindow(path)
        assert [block.name for block in window.editor.document.blocks] == names
        window.editor.history.setClean()
        window.close()
        window.deleteLater()


def test_a_file_edited_meanwhile_is_read_again_on_coming_back(user, data, qtbot):
    user.drop_file(data)
    user.wait()
    other = QWidget()
    qtbot.addWidget(other)
    other.show()
    other.activateWindow()
    qtbot.waitUntil(other.isActiveWindow)
    data.write_text(POINTS.replace("99", "200"))
    user.come_back()
    user.wait()
    assert user.block("log").result.centers[-1, 0] == pytest.approx(200, abs=0.1)


def test_to_file_writes_on_run_and_at_no_other_time(user, tmp_path):
    name, out = add_writer(user, "out.txt"), tmp_path / "out.txt"
    user.will_answer(tmp_path / "plant")
    user.press("Ctrl+S")
    user.will_answer(tmp_path / "plant.json")
    user.press("Ctrl+O")
    user.wait()
    assert not out.exists()
    user.press("F5")
    user.wait()
    np.testing.assert_array_equal(np.loadtxt(out), user.block(SOURCE).result.centers)
    assert user.state(name) == ("success", "Wrote 3 rows")
    user.window.editor.configure(1, {"n_clusters": 2})
    user.wait()
    assert len(np.loadtxt(out)) == 3
    assert user.state(name)[0] == "quiet"


@pytest.mark.parametrize("target", ["log.txt", "plant.json"])
def test_to_file_spares_the_data_and_the_schematic(user, data, tmp_path, target):
    user.drop_file(data)
    add_writer(user, target)
    user.window.editor.save(tmp_path / "plant.json")
    before = (tmp_path / target).read_bytes()
    user.press("F5")
    user.wait()
    assert f"Cannot write {tmp_path / target}" in user.read_message()
    assert (tmp_path / target).read_bytes() == before


def test_a_file_that_is_not_the_schematics_own_is_written_only_after_a_yes(user, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Pump 2 is noisy.")
    add_writer(user, notes)
    for button in (Button.No, Button.Yes):
        assert notes.read_text() == "Pump 2 is noisy."
        user.press("F5")
        user.wait()
        assert "notes.txt is outside" in user.answer(button)
    assert np.loadtxt(notes).shape == (3, 2)
    assert "notes.txt" in user.window.statusBar().currentMessage()
    user.window.editor.configure(1, {"n_clusters": 2})
    user.press("F5")
    user.wait()
    assert np.loadtxt(notes).shape == (2, 2)
    notes.write_text("Somebody else's again.")
    user.press("F5")
    user.wait()
    user.answer(Button.No)
    assert notes.read_text() == "Somebody else's again."


def test_recent_files_are_newest_first_and_open_with_a_click(user, tmp_path):
    for name in ("a.json", "R&D.json", "a.json"):
        user.window.files.open(save(first_example(), tmp_path / name).path)
    assert [path.name for path in user.window.files.recent] == ["a.json", "R&D.json"]
    user.choose("recent", "R&&D.json")
    assert user.document.path.name == "R&D.json"
    user.choose("recent", "Clear")
    assert user.window.files.recent == []


def test_a_relative_name_starts_at_the_schematic_and_the_process_stays_put(user, tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "job" / "log.txt").write_text(POINTS)
    user.window.editor.save(tmp_path / "job" / "a.json")
    user.block(SOURCE).apply({"file_name": "log.txt"})
    user.wait()
    assert user.shown()["x"] == pytest.approx([1, 50, 99], abs=0.1)
    assert Path.cwd() == tmp_path


def test_a_failed_source_leaves_the_written_file_alone(user, data):
    add_writer(user, data)
    user.window.editor.configure(1, {"n_clusters": 99})
    user.press("F5")
    user.wait()
    assert "“Fuzzy clustering” has no result" in user.read_message()
    assert data.read_text() == POINTS


@pytest.mark.parametrize(
    ("key", "writes"), [("Down", True), ("Ctrl+Z", False), ("Shift+F5", False)]
)
def test_only_the_run_that_was_asked_for_is_written(user, gate, tmp_path, key, writes):
    add_writer(user, "out.txt")
    user.window.editor.save(tmp_path / "plant.json")
    user.window.editor.configure(1, {"n_clusters": 2})
    user.press("F5")
    user.press(key)
    gate.set()
    user.wait()
    assert (tmp_path / "out.txt").exists() == writes


def test_a_missing_data_file_marks_its_block_and_loses_nothing(user, data, tmp_path):
    user.window.editor.configure(1, {"file_name": "log.txt", "fuzzifier": 1.5})
    user.window.editor.save(tmp_path / "plant.json")
    saved = (tmp_path / "plant.json").read_bytes()
    user.wait()
    data.unlink()
    user.window.files.open(tmp_path / "plant.json")
    user.wait()
    assert user.state(SOURCE)[0] == "error"
    assert "log.txt" in user.state(SOURCE)[1]
    assert user.shown() == {}
    user.press("Ctrl+S")
    assert (tmp_path / "plant.json").read_bytes() == saved
    data.write_text(POINTS)
    user.press("F5")
    user.wait()
    assert user.shown()["x"] == pytest.approx([1, 50, 99], abs=0.1)


def test_save_as_and_undo_keep_pointing_at_the_same_data(user, data, tmp_path):
    (tmp_path / "models").mkdir()
    user.drop_file(data)
    user.press("Down")
    user.will_answer(tmp_path / "models" / "a.json")
    user.press("Ctrl+Shift+S")
    assert not user.window.isWindowModified()
    user.press("Ctrl+Z")
    assert user.window.isWindowModified()
    user.press("Ctrl+S")
    assert load(tmp_path / "models" / "a.json") == user.document
    assert user.document.data_files()[0].samefile(data)
    assert user.window.windowTitle().startswith("a.json")


@pytest.mark.parametrize(("change", "reason"), [({"version": 3}, "newer"), ({"wires": 1}, "wires")])
def test_a_refused_file_leaves_the_open_schematic_untouched(user, tmp_path, change, reason):
    path = tmp_path / "bad.json"
    save(first_example(), path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    user.drop_block("Display")
    before = user.document
    pending = user.will_answer(Button.Discard)
    user.drop_file(path)
    user.qtbot.waitUntil(lambda: not pending)
    assert reason in user.read_message()
    assert user.document == before
    assert user.window.isWindowModified()


def test_closing_asks_about_unsaved_changes(user, tmp_path):
    user.drop_block("Display")
    user.will_answer(Button.Cancel)
    assert not user.window.close()
    user.will_answer(Button.Save, tmp_path / "kept 1.2")
    assert user.window.close()
    assert len(load(tmp_path / "kept 1.2.json").blocks) == 3


def test_a_save_that_fails_keeps_the_window_open(user, tmp_path):
    (tmp_path / "gone").mkdir()
    user.window.editor.save(tmp_path / "gone" / "a.json")
    (tmp_path / "gone").rename(tmp_path / "elsewhere")
    user.drop_block("Display")
    user.will_answer(Button.Save)
    assert not user.window.close()
    assert "a.json" in user.read_message()
    assert len(user.names()) == 3


def test_new_gives_an_empty_schematic_with_no_history(user):
    user.drop_block("Display")
    user.will_answer(Button.Discard)
    user.press("Ctrl+N")
    user.press("Ctrl+Z")
    user.surface.repaint()
    assert user.names() == []
