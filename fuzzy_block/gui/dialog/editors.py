"""The widget in which each kind of property is edited."""

from pathlib import Path

from PyQt6.QtCore import QMimeData, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.messages import ask_for_file
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.properties import PROPERTIES, Properties, allowed_values, as_text, checked

_LONGEST_LINE = 2**31 - 1  # a QLineEdit cuts its text at 32,767 characters unless told
_LONGEST_EDITABLE = 50_000  # characters; Qt takes seconds to lay out much more


class Editor(QWidget):
    """Holds one `control`, whose `entry` is whatever `checked` takes."""

    edited = pyqtSignal()

    def __init__(self, name: str, control: QWidget) -> None:
        super().__init__()
        self.name = name
        control.setObjectName(name)
        self.setFocusProxy(control)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.addWidget(control, 1)

    def entry(self) -> object:
        raise NotImplementedError

    def load(self, value: object) -> None:
        raise NotImplementedError

    def retranslate(self) -> None:
        """Most editors have no words of their own."""


class TextEditor(Editor):
    def __init__(self, name: str) -> None:
        self.line = QLineEdit()
        self.line.setMaxLength(_LONGEST_LINE)
        super().__init__(name, self.line)
        self.line.textChanged.connect(self.edited)

    def entry(self) -> object:
        return self.line.text()

    def load(self, value: object) -> None:
        self.line.setText(as_text(value))
        self.line.setCursorPosition(0)

    def retranslate(self) -> None:
        self.line.setPlaceholderText(allowed_values(self.name))


class FileEditor(TextEditor):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.browse = QPushButton()
        self.browse.setAutoDefault(False)
        self.browse.clicked.connect(self._browse)
        self._row.addWidget(self.browse)

    def load(self, value: object) -> None:
        self.line.setText(as_text(value))  # the end of a long path says more than its start

    def retranslate(self) -> None:
        super().retranslate()
        self.browse.setText(_("Browse…"))

    def _browse(self) -> None:
        kind = _("Text files") + " (*.txt *.csv *.tsv *.dat *.lvm)"
        title = _(PROPERTIES[self.name].label)
        if path := ask_for_file(self, title, Path(self.line.text()), kind):
            self.load(path)


class AutoEditor(Editor):
    """Typed text, with "auto" on offer."""

    def __init__(self, name: str) -> None:
        self.box = Picker()
        self.box.setEditable(True)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.addItem("auto")
        super().__init__(name, self.box)
        self.box.editTextChanged.connect(self.edited)

    def entry(self) -> object:
        return self.box.currentText()

    def load(self, value: object) -> None:
        self.box.setCurrentIndex(-1)
        self.box.setEditText(as_text(value))


class ChoiceEditor(Editor):
    def __init__(self, name: str) -> None:
        self.box = Picker()
        for value in PROPERTIES[name].choices:
            self.box.addItem("", value)
        super().__init__(name, self.box)
        self.box.currentIndexChanged.connect(self.edited)

    def entry(self) -> object:
        return self.box.currentData()

    def load(self, value: object) -> None:
        self.box.setCurrentIndex(self.box.findData(value))

    def retranslate(self) -> None:
        for index, label in enumerate(PROPERTIES[self.name].choices.values()):
            self.box.setItemText(index, _(label))


class SwitchEditor(Editor):
    def __init__(self, name: str) -> None:
        self.box = QCheckBox()
        super().__init__(name, self.box)
        self.box.toggled.connect(self.edited)

    def entry(self) -> object:
        return self.box.isChecked()

    def load(self, value: object) -> None:
        self.box.setChecked(bool(value))


class _NumbersBox(QPlainTextEdit):
    """An array too long to lay out is kept whole in `held`, and only its start is shown.

    Copying gives all of it; pasting or deleting replaces all of it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.held: str | tuple[float, ...] | None = None
        self._excerpt = ""
        self.textChanged.connect(self._drop_if_cut)

    def put(self, content: str | tuple[float, ...]) -> None:
        start = as_text(content[: _LONGEST_EDITABLE + 1])
        self.held = content if len(start) > _LONGEST_EDITABLE else None
        self._excerpt = " ".join(start[:300].split()[:8]) + " …"
        self.setPlainText(self._excerpt if self.held else start)

    def _drop_if_cut(self) -> None:
        if self.held and self.toPlainText() != self._excerpt:
            self.put("")

    def insertFromMimeData(self, source: QMimeData | None) -> None:
        text = source.text() if source else ""
        if self.held:
            self.put(text or self.held)
        elif len(text) > _LONGEST_EDITABLE:
            marker = "\N{OBJECT REPLACEMENT CHARACTER}"
            self.insertPlainText(marker)
            self.put(self.toPlainText().replace(marker, text))
        else:
            self.insertPlainText(text)

    def createMimeDataFromSelection(self) -> QMimeData | None:
        if not self.held:
            return super().createMimeDataFromSelection()
        whole = QMimeData()
        whole.setText(as_text(self.held))
        return whole

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event is not None
        types = event.text() and event.modifiers() != Qt.KeyboardModifier.ControlModifier
        if self.held and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.put("")
        elif self.held and types:
            event.ignore()
        else:
            super().keyPressEvent(event)


class NumbersEditor(Editor):
    def __init__(self, name: str) -> None:
        self.box = _NumbersBox()
        self.box.setTabChangesFocus(True)
        self.box.setFixedHeight(3 * self.box.fontMetrics().lineSpacing() + 12)
        super().__init__(name, self.box)
        self.box.textChanged.connect(self.edited)

    def entry(self) -> object:
        return self.box.held or self.box.toPlainText()

    def load(self, value: object) -> None:
        assert isinstance(value, tuple)
        self.box.put(value)

    def retranslate(self) -> None:
        self.box.setPlaceholderText(allowed_values(self.name))


def editor_for(name: str) -> Editor:
    declared = PROPERTIES[name]
    if declared.choices:
        return ChoiceEditor(name)
    if isinstance(Properties.model_fields[name].default, bool):
        return SwitchEditor(name)
    if special := {"numbers": NumbersEditor, "file": FileEditor}.get(declared.editor):
        return special(name)
    try:
        checked(name, "auto")
    except FuzzyBlockError:
        return TextEditor(name)
    return AutoEditor(name)
