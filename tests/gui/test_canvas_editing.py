from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PyQt6.QtCore import QPoint, QPointF, QRectF, Qt
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QMenu
from schematic_user import BELOW, LEFT, PLAIN

from fuzzy_block import FuzzyClusteringBlock
from fuzzy_block.gui.canvas.routing import End, route, runs
from fuzzy_block.gui.canvas.text import column_texts
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.values import ValuesWindow
from fuzzy_block.schematic.document import Document, Wire

SOURCE = "Fuzzy clustering"
ON_X_WIRE = QPointF(320, 60)


def test_the_window_starts_on_a_working_example(user):
    outputs = FuzzyClusteringBlock().outputs
    assert user.shown() == {port: pytest.approx(outputs[port], abs=1e-5) for port in "xy"}
    assert user.state(SOURCE) == ("success", "3 clusters · 36 points")
    assert not user.window.isWindowModified()


def test_a_dropped_block_lands_on_the_grid_under_the_pointer(user):
    point = BELOW + QPointF(7, -3)
    card = user.card(user.drop_block("To file", point))
    assert card.frame.contains(point)
    assert [coordinate % 20 for coordinate in card.block.entry.position] == [0, 0]


def test_a_block_added_from_the_keyboard_covers_no_other(user):
    blocks = user.window.block_palette.blocks
    for _ in range(2):
        blocks.setCurrentRow(0)
        QTest.keyClick(blocks, Qt.Key.Key_Return)
    frames = user.window.diagram.frames()
    assert [sum(map(frame.intersects, frames)) for frame in frames] == [1, 1, 1, 1]


def test_wires_are_drawn_from_either_end_and_carry_values(user):
    new = user.drop_block("Display", BELOW + QPointF(360, 0))
    user.drag((SOURCE, "y"), (new, "1"))
    assert user.shown(new) == {"y": user.shown()["y"]}
    user.drag((SOURCE, "x"), new)  # anywhere on a block is its next free input
    assert list(user.shown(new).items()) == list(user.shown().items())[::-1]
    user.drag((new, "3"), (SOURCE, "x"))
    assert user.card(new).inputs == ("1", "2", "3", "4")


def test_a_wire_that_leads_nowhere_changes_nothing(user):
    for end in (BELOW, (SOURCE, "y"), SOURCE, "Display", ("Display", "1")):
        user.drag((SOURCE, "x"), end)
    user.click(("Display", "1"))
    assert not user.window.editor.history.count()


def test_a_wire_is_removed_by_pulling_it_off_or_by_delete(user):
    user.drag(("Display", "2"), BELOW)
    assert list(user.shown()) == ["x"]
    user.click(ON_X_WIRE)
    user.press("Del")
    assert (user.shown(), len(user.names())) == ({}, 2)
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    user.wait()
    assert list(user.shown()) == ["x", "y"]


def test_selected_blocks_move_together_in_one_undo_step(user):
    user.drag(QPointF(-20, -20), QPointF(400, 30))
    user.drag(SOURCE, QPointF(100 + 43, 20 + 78))
    assert [block.position for block in user.document.blocks] == [(40, 80), (400, 80)]
    assert [wire.corners[0].x() for wire in user.window.diagram.wires.values()] == [320, 320]
    user.click("Display", Qt.KeyboardModifier.ControlModifier)
    user.press("Left")
    assert [block.position for block in user.document.blocks] == [(20, 80), (400, 80)]
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.card(SOURCE).pos() == QPointF(0, 0)
    assert not user.window.isWindowModified()


@pytest.mark.parametrize(("key", "left"), [("Esc", 2), ("Del", 1)])
def test_a_key_can_interrupt_a_drag(user, key, left):
    user.drag(SOURCE, BELOW, before_release=lambda: user.press(key))
    assert len(user.names()) == left
    user.press("Ctrl+Z")
    assert user.card(SOURCE).pos() == QPointF(0, 0)


def test_renaming_keeps_the_result_and_escape_keeps_the_name(user):
    result = user.block(SOURCE).result
    user.right_click(SOURCE)
    user.click(SOURCE)
    for text, key in (("<b>Pump</b>", "Return"), ("other", "Esc")):
        user.press("F2")
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.press("Up")
        user.press(key)
    assert user.block("<b>Pump</b>").result is result
    assert [w.windowTitle() for w in user.windows(PropertiesDialog)] == ["Properties: <b>Pump</b>"]
    assert user.window.editor.history.count() == 1


def test_deleting_a_source_clears_the_display_and_undo_brings_all_back(user):
    before, values = user.document, user.shown()
    user.click(SOURCE)
    user.press("Del")
    assert (user.names(), user.shown()) == (["Display"], {})
    user.press("Ctrl+Z")
    user.wait()
    assert (user.document, user.shown()) == (before, values)
    user.press("Ctrl+Y")
    assert user.names() == ["Display"]


def test_pasted_blocks_are_wired_alike_and_independent(user):
    for keys in ("Ctrl+A", "Ctrl+C", "Ctrl+V"):
        user.press(keys)
    user.window.editor.configure(user.block(f"{SOURCE} 2").entry.id, {"n_clusters": 2})
    user.wait()
    assert [len(user.shown(name)["x"]) for name in ("Display", "Display 2")] == [3, 2]
    for keys in ("Ctrl+X", "Ctrl+V", "Ctrl+D"):
        user.press(keys)
    assert len(user.names()) == len(user.document.wires) == 6


def test_undo_restores_properties_that_others_imply(user):
    editor, block = user.window.editor, user.block(SOURCE)
    editor.configure(1, {"file_name": "a.txt", "input_mode": "arrays"})
    before = block.properties
    editor.configure(1, {"file_name": "b.txt", "initial_centers": "[1 2; 8 3]"})
    assert (block.properties.input_mode, block.properties.n_clusters) == ("file", 2)
    user.press("Ctrl+Z")
    assert block.properties == before


def test_the_button_on_a_block_and_the_empty_canvas_have_menus(user):
    card = user.card("Display")
    user.click(card.pos() + card.menu_button.center())
    (menu,) = user.windows(QMenu)
    delete = next(action for action in menu.actions() if action.text() == "Delete")
    for step in range(8, -1, -1):  # a menu ignores a click that no movement led to
        QTest.mouseMove(menu, menu.actionGeometry(delete).center() - QPoint(step, 0))
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(delete).center())
    assert user.names() == [SOURCE]
    user.right_click(BELOW)
    (menu,) = user.windows(QMenu)
    assert {"Cluster a log…", "Paste"} <= {action.text() for action in menu.actions()}
    menu.close()


def test_zooming_holds_the_point_under_the_pointer_and_panning_follows_it(user):
    user.press("Ctrl+0")
    before = user.spot(SOURCE)
    at, control = QPointF(before), Qt.KeyboardModifier.ControlModifier
    rest = Qt.MouseButton.NoButton, control, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(user.surface, QWheelEvent(at, at, QPoint(), QPoint(0, 240), *rest))
    assert user.canvas.zoom > 1.5
    assert (user.spot(SOURCE) - before).manhattanLength() <= 2
    assert user.canvas.itemAt(user.spot(SOURCE)) is user.card(SOURCE)
    goal = user.spot(QPointF(130, 60))
    user.drag(SOURCE, QPointF(130, 60), Qt.MouseButton.MiddleButton)
    assert (user.spot(SOURCE) - goal).manhattanLength() <= 2
    user.press("Ctrl+0")
    assert user.spot(SOURCE) == before


def test_a_long_display_opens_all_its_values_in_full(user):
    user.window.editor.configure(1, {"n_clusters": 25})
    user.wait()
    assert "25" in user.state("Display")[1]
    user.double_click("Display")
    (window,) = user.windows(ValuesWindow)
    QTest.mouseClick(window.copy, LEFT)
    copied = QApplication.clipboard().text
    user.qtbot.waitUntil(lambda: copied().count("\n") == 25)
    rows = [row.split("\t") for row in copied().replace(",", ".").splitlines()]
    assert [list(map(float, row)) for row in rows] == user.block(SOURCE).result.centers.tolist()
    user.press("Del")
    assert not user.windows(ValuesWindow)


def test_a_display_tells_timestamps_apart():
    assert column_texts([1.7e9 + 0.25, 1.7e9 + 60]) == ["1700000000.25", "1700000060.00"]
    assert column_texts([-2.5e-9]) == ["−2.50000e−09"]


def test_wires_go_round_a_block_that_is_in_their_way(user):
    far = user.drop_block("Display", QPointF(860, 20))
    for port in "xy":
        user.drag((SOURCE, port), far)
    x, y = (runs(wire.corners) for wire in list(user.window.diagram.wires.values())[2:])
    assert not any(run.intersects(user.card("Display").frame) for run in x + y)


@given(x=st.integers(-30, 30), y=st.integers(-20, 20), above=st.integers(0, 1))
def test_a_wire_has_right_angles_and_keeps_clear_of_its_blocks(x, y, above):
    source, target = QRectF(0, 0, 280, 136), QRectF(20 * x, 20 * y, 280, 106)
    start, end = QPointF(280, 60), target.topLeft() + QPointF(0, 60)
    corners = route(End(start, source, above, 1 - above), End(end, target))
    assert (corners[0], corners[-1]) == (start, end)
    assert corners[1].x() > start.x()
    assert corners[-2].x() < end.x()
    assert all(a.x() == b.x() or a.y() == b.y() for a, b in pairwise(corners))
    if not source.adjusted(-60, -40, 60, 40).intersects(target):
        insides = [frame.adjusted(2, 2, -2, -2) for frame in (source, target)]
        assert not any(run.intersects(inside) for run in runs(corners) for inside in insides)


@pytest.mark.parametrize("place", [(340, 20), (340, -200), (360, 200), (700, -60), (400, 0)])
@pytest.mark.parametrize("inputs", ["12", "21"])
def test_wires_with_a_clear_way_take_no_detour(user, place, inputs):
    display = user.document.block(2).model_copy(update={"position": place})
    wires = [Wire(source=1, output=o, target=2, input=i) for o, i in zip("xy", inputs, strict=True)]
    user.window.editor.commit(Document(blocks=(user.document.block(1), display), wires=wires))
    x, y = (wire.corners for wire in user.window.diagram.wires.values())
    for corners in (x, y):
        length = sum((a - b).manhattanLength() for a, b in pairwise(corners))
        assert length == (corners[-1] - corners[0]).manhattanLength()
    if inputs == "12":
        assert not any(a.intersects(b) for a in runs(x) for b in runs(y))


def test_a_display_grows_only_into_free_room(user):
    below = user.drop_block("Display", QPointF(500, 260))
    user.window.editor.configure(1, {"n_clusters": 18})
    user.wait()
    assert not user.card("Display").frame.intersects(user.card(below).frame)
    assert 5 < len(user.shown()["x"]) < 18
    assert "18" in user.state("Display")[1]
    user.press("Del")
    assert len(user.shown()["x"]) == 18
