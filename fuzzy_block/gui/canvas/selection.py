"""The commands that act on what is selected."""

from PyQt6.QtCore import QMimeData, QPointF, QRectF, Qt
from PyQt6.QtGui import QClipboard, QFocusEvent, QKeyEvent
from PyQt6.QtWidgets import QApplication, QLineEdit

from fuzzy_block.gui.canvas.layout import HEADER
from fuzzy_block.gui.canvas.placing import place
from fuzzy_block.gui.canvas.view import Canvas
from fuzzy_block.gui.runner import RunningBlock
from fuzzy_block.gui.worker import waited_for
from fuzzy_block.schematic import Document, editing
from fuzzy_block.schematic.storage import dump, parse
from fuzzy_block.schematic.types.base import MAX_NAME

_MIME_TYPE = "application/x-fuzzy-block-schematic"


def delete(canvas: Canvas) -> None:
    diagram, editor = canvas.diagram, canvas.editor
    rest = editing.removed(editor.document, diagram.selected_blocks(), diagram.selected_wires())
    editor.commit(rest)


def copy(canvas: Canvas) -> None:
    mime = QMimeData()
    mime.setData(_MIME_TYPE, dump(_selected_part(canvas)))
    _clipboard().setMimeData(mime)


def cut(canvas: Canvas) -> None:
    copy(canvas)
    delete(canvas)


def paste(canvas: Canvas) -> None:
    mime = _clipboard().mimeData()
    if mime and mime.hasFormat(_MIME_TYPE):
        content = mime.data(_MIME_TYPE).data()
        place(canvas, waited_for(lambda: parse(content)))


def duplicate(canvas: Canvas) -> None:
    place(canvas, _selected_part(canvas))


class NameEditor(QLineEdit):
    """Lies over a block's title. Enter or a click elsewhere renames it; Escape does not."""

    def __init__(self, canvas: Canvas, block: RunningBlock) -> None:
        super().__init__(block.entry.name, canvas)
        self._canvas, self._id, self._open = canvas, block.entry.id, True
        frame = canvas.diagram.cards[self._id].frame
        left = canvas.to_screen(frame.topLeft() + QPointF(34, HEADER / 2))
        width, height = max(120.0, (frame.width() - 40) * canvas.zoom), self.sizeHint().height()
        self.setGeometry(QRectF(left.x(), left.y() - height / 2, width, height).toRect())
        self.setMaxLength(MAX_NAME)
        self.selectAll()
        self.show()
        self.setFocus()
        canvas.editor.changed.connect(self._dismiss)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._rename()
        elif event:
            super().keyPressEvent(event)
            event.accept()  # or an arrow key would go on to move the block

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        super().focusOutEvent(event)
        if event and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._rename()

    def _rename(self) -> None:
        if self._open:
            self._dismiss()
            editor = self._canvas.editor
            editor.commit(editing.renamed(editor.document, self._id, self.text()))

    def _dismiss(self) -> None:
        self._open = False
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()
        self.deleteLater()


def _selected_part(canvas: Canvas) -> Document:
    return editing.extracted(canvas.editor.document, canvas.diagram.selected_blocks())


def _clipboard() -> QClipboard:
    clipboard = QApplication.clipboard()
    assert clipboard is not None
    return clipboard
