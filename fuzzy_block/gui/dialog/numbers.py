"""Arrays of numbers, typed or pasted from a spreadsheet."""

from contextlib import suppress

from PyQt6.QtCore import QMimeData, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QPlainTextEdit

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _, ngettext
from fuzzy_block.data.reading import parse_matrix, parse_number, parse_numbers
from fuzzy_block.gui.dialog.editors import Editor
from fuzzy_block.plotting.wording import whole
from fuzzy_block.properties import PropertySet, allowed_values, as_text

_LONGEST_EDITABLE = 50_000  # characters; Qt takes seconds to lay out much more


def pasted_arrays(text: str) -> list[tuple[float, ...]]:
    """One array; or two, from two columns of a spreadsheet, with or without their headings."""
    if not _is_table(text):
        return [tuple(parse_numbers(text).tolist())]
    first, _newline, rest = text.lstrip("\r\n").partition("\n")
    values = parse_matrix(text if any(map(_is_number, first.split("\t"))) else rest + "\n")
    if 2 not in values.shape:
        raise FuzzyBlockError(_("paste one column, or two side by side for x and y"))
    return [tuple(array) for array in (values.T if values.shape[1] == 2 else values).tolist()]


def _is_table(text: str) -> bool:
    return sum("\t" in line for line in text.split("\n", 2)) > 1


def _is_number(cell: str) -> bool:
    with suppress(FuzzyBlockError):
        parse_number(cell)
        return True
    return False


class _NumbersBox(QPlainTextEdit):
    """An array too long to lay out is kept whole in `held`, and only its start is shown.

    Copying gives all of it; pasting or deleting replaces all of it.
    """

    pasted = pyqtSignal(str)  # a table, or too much to lay out

    def __init__(self) -> None:
        super().__init__()
        self.held: tuple[float, ...] | None = None
        self._excerpt = ""
        self.textChanged.connect(self._drop_if_cut)

    def put(self, content: tuple[float, ...]) -> None:
        start = as_text(content[: _LONGEST_EDITABLE + 1])
        self.held = content if len(start) > _LONGEST_EDITABLE else None
        self._excerpt = " ".join(start[:300].split()[:8]) + " …"
        self.setPlainText(self._excerpt if self.held else start)

    def _drop_if_cut(self) -> None:
        if self.held and self.toPlainText() != self._excerpt:
            self.put(())

    def insertFromMimeData(self, source: QMimeData | None) -> None:
        text = source.text() if source else ""
        if text and (self.held or _is_table(text)):
            self.pasted.emit(text)
        elif len(text) > _LONGEST_EDITABLE:
            marker = "\N{OBJECT REPLACEMENT CHARACTER}"
            self.insertPlainText(marker)
            everything = self.toPlainText().replace(marker, text)
            self.undo()
            self.pasted.emit(everything)
        else:
            self.insertPlainText(text)

    def createMimeDataFromSelection(self) -> QMimeData | None:
        if not self.held:
            return super().createMimeDataFromSelection()
        everything = QMimeData()
        everything.setText(as_text(self.held))
        return everything

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event is not None
        types = event.text() and event.modifiers() != Qt.KeyboardModifier.ControlModifier
        if self.held and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.put(())
        elif self.held and types:
            event.ignore()
        else:
            super().keyPressEvent(event)


class NumbersEditor(Editor):
    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        self.box = _NumbersBox()
        self.box.setTabChangesFocus(True)
        self.box.setFixedHeight(3 * self.box.fontMetrics().lineSpacing() + 12)
        super().__init__(name, kind, self.box)
        self.box.textChanged.connect(self.edited)

    def entry(self) -> object:
        return self.box.held or self.box.toPlainText()

    def load(self, value: object) -> None:
        assert isinstance(value, tuple)
        self.box.put(value)

    def retranslate(self) -> None:
        self.box.setPlaceholderText(allowed_values(self.name, self.kind))

    def remark(self, value: object) -> str:
        if not isinstance(value, tuple):
            return ""
        count = ngettext("{count} value", "{count} values", len(value))
        held = _("Too many to edit here: paste to replace them, or press Delete.")
        return count.format(count=whole(len(value))) + f". {held}" * bool(self.box.held)
