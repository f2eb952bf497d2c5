"""Drives the windows of a block through their mouse and key events."""

import numpy as np
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QFileDialog, QLineEdit

from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.runner import Runner
from fuzzy_block.schematic import Document
from fuzzy_block.schematic.document import Wire

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier


def running(blocks, wires=()):
    """The blocks of a schematic, by id, as their windows see them."""
    editor = Editor()
    runner = Runner(editor)
    document = {
        "blocks": [
            {"id": k, "name": kind, "type": kind, "position": (0, 0), "properties": properties}
            for k, (kind, properties) in enumerate(blocks, 1)
        ],
        "wires": [dict(zip(Wire.model_fields, wire, strict=True)) for wire in wires],
    }
    editor.open(Document.model_validate(document))
    return dict(runner.blocks)


def settled(qtbot, window):
    qtbot.waitUntil(lambda: window.result is not None, timeout=120_000)
    return window


def spot(chart, point):
    """Where a point in data units is in the chart's widget."""
    x, y = chart.pixels_of(np.asarray(point, float))
    return chart.mapFromScene(chart.view.mapToScene(QPointF(x, y)))


def colour_at(chart, point):
    return chart.viewport().grab().toImage().pixelColor(spot(chart, point))


def drag(chart, start, end, modifier=PLAIN, button=LEFT):
    QTest.mousePress(chart.viewport(), button, modifier, start)
    for share in (0.3, 0.6, 1.0):
        QTest.qWait(15)  # pyqtgraph drops moves that come faster
        QTest.mouseMove(chart.viewport(), start + (end - start) * share)
    QTest.mouseRelease(chart.viewport(), button, modifier, end)


def column(table, number):
    model = table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def click_cell(table, row, number=0):
    place = table.visualRect(table.model().index(row, number)).center()
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, place)


def press(qtbot, window, key, modifier=PLAIN):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(QApplication.focusWidget() or window, key, modifier)


def choose_file(window, command, path, kind=0):
    window.toolbar.commands[command].trigger()
    dialog = next(box for box in window.findChildren(QFileDialog) if box.isVisible())
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectNameFilter(dialog.nameFilters()[kind])
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def save_as(qtbot, window, command, path, kind=0):
    choose_file(window, command, path, kind)
    qtbot.waitUntil(lambda: not window.exporter.writer.busy, timeout=60_000)
