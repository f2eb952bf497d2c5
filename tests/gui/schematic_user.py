"""Drives the schematic window through its mouse, key and drop events."""

from PyQt6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PyQt6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLineEdit, QMessageBox

from fuzzy_block.gui.window import SchematicWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
BELOW = QPointF(140, 220)  # free space under the example's first block


class User:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = SchematicWindow()
        self.canvas = self.window.canvas
        self.surface = self.canvas.viewport()
        self.window.resize(1280, 680)  # the offscreen platform's screen is small
        self.window.show()
        self.come_back()
        self.wait()

    def leave(self):
        for box in self.windows(QMessageBox):
            box.close()
        self.window.editor.history.setClean()
        self.window.close()
        self.window.deleteLater()

    @property
    def document(self):
        return self.window.editor.document

    def names(self):
        return [block.name for block in self.document.blocks]

    def card(self, name):
        return next(c for c in self.window.diagram.cards.values() if c.block.title == name)

    def block(self, name):
        return self.card(name).block

    def port(self, name, port):
        return next(each for each in self.card(name).ports() if each.name == port)

    def state(self, name):
        return self.card(name).layout.states[0]

    def shown(self, name="Display"):
        """The numbers on a Display, by column."""
        columns = self.card(name).layout.table[1:]
        return {title: [float(c.replace("−", "-")) for c in cells] for title, *cells in columns}

    def windows(self, kind):
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()]

    def wait(self):
        runner, writer = self.window.runner, self.window.writer
        self.qtbot.waitUntil(lambda: not (runner.running or writer.worker.busy), timeout=60_000)

    def come_back(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def spot(self, place):
        """A point of the schematic, the title of a block, or (block, port), on the screen."""
        if isinstance(place, str):
            place = self.card(place).pos() + QPointF(100, 20)
        elif isinstance(place, tuple):
            place = self.port(*place).point
        return self.canvas.to_screen(place).toPoint()

    def click(self, place, modifier=PLAIN):
        QTest.mouseClick(self.surface, LEFT, modifier, self.spot(place))

    def double_click(self, place):
        self.click(place)
        QTest.mouseDClick(self.surface, LEFT, PLAIN, self.spot(place))

    def right_click(self, place):
        spot = self.spot(place)
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, spot, self.surface.mapToGlobal(spot)
        )
        QApplication.sendEvent(self.surface, event)

    def drag(self, start, end, button=LEFT, before_release=lambda: None):
        start, end = self.spot(start), self.spot(end)
        QTest.mousePress(self.surface, button, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(self.surface, point)
            self.surface.repaint()
        before_release()
        QTest.mouseRelease(self.surface, button, PLAIN, end)
        self.wait()

    def press(self, keys):
        self.come_back()
        QTest.keySequence(QApplication.focusWidget() or self.canvas, QKeySequence(keys))

    def drop_block(self, label, place=BELOW):
        blocks = self.window.block_palette.blocks
        blocks.setCurrentItem(blocks.findItems(label, Qt.MatchFlag.MatchExactly)[0])
        self._drop(blocks.dragged(), place)
        return self.names()[-1]

    def drop_file(self, path, place=BELOW):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(path))])
        return self._drop(mime, place)

    def _drop(self, mime, place):
        spot, allowed = self.spot(place), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        QApplication.sendEvent(self.surface, QDragEnterEvent(spot, allowed, mime, LEFT, PLAIN))
        drop = QDropEvent(QPointF(spot), allowed, mime, LEFT, PLAIN)
        QApplication.sendEvent(self.surface, drop)
        return drop.dropAction()

    def will_answer(self, *answers):
        """For each modal dialog to come, a button to press or a path to type."""
        answers, timer = list(answers), QTimer(self.window)

        def answer():
            if dialog := QApplication.activeModalWidget():
                reply = answers.pop(0)
                if not answers:
                    timer.stop()
                if isinstance(dialog, QMessageBox):
                    dialog.button(reply).click()
                else:
                    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
                    dialog.accept()

        timer.timeout.connect(answer)
        timer.start(5)
        return answers

    def answer(self, button):
        """Press a button of the question that is open, and return its text."""
        (box,) = self.windows(QMessageBox)
        text = box.text()
        box.button(button).click()
        self.wait()
        return text

    def choose(self, submenu, text):
        menu = self.window.menus.actions[submenu].menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        self.wait()

    def read_message(self):
        self.qtbot.waitUntil(lambda: bool(self.windows(QMessageBox)))
        (box,) = self.windows(QMessageBox)
        assert box.textFormat() == Qt.TextFormat.PlainText
        text = box.text()
        box.accept()
        return text
