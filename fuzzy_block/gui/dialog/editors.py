"""The widget in which each kind of property is edited."""

from collections.abc import Mapping
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLineEdit, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.messages import ask_for_file
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.status import plain_button
from fuzzy_block.properties import PropertySet, allowed_values, as_text

_LONGEST_LINE = 2**31 - 1  # a QLineEdit cuts its text at 32,767 characters unless told
_LONGEST_PROMPT = 45  # characters that fit a field; the line of help has the longer ones
# The filter's name and patterns; for a file to write, the suffix of a bare name.
FILE_KINDS: Mapping[str, tuple[str, str, str]] = {
    "file": (N_("Tables"), "*.txt *.csv *.tsv *.dat *.lvm *.log *.xlsx *.xls *.ods", ""),
    "model_file": (N_("Saved models"), "*.json", ""),
    "output_file": (N_("Tables"), "*.csv *.txt *.tsv *.dat *.xlsx", "csv"),
}


class Editor(QWidget):
    """Holds one `control`, whose `entry` is whatever `checked` takes."""

    edited = pyqtSignal()

    def __init__(self, name: str, kind: type[PropertySet], control: QWidget) -> None:
        super().__init__()
        self.name, self.kind, self.declared = name, kind, kind.declared()[name]
        self.control = control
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

    def remark(self, value: object) -> str:
        """What to say under a value that is right."""
        return ""


class TextEditor(Editor):
    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        self.line = QLineEdit()
        self.line.setMaxLength(_LONGEST_LINE)
        super().__init__(name, kind, self.line)
        self.line.textChanged.connect(self.edited)

    def entry(self) -> object:
        return self.line.text()

    def load(self, value: object) -> None:
        self.line.setText(as_text(value))
        self.line.setCursorPosition(0)

    def retranslate(self) -> None:
        allowed = allowed_values(self.name, self.kind)
        self.line.setPlaceholderText(allowed if len(allowed) <= _LONGEST_PROMPT else "")


class FileEditor(TextEditor):
    folder = Path()  # where relative names start

    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        super().__init__(name, kind)
        self.browse = plain_button()
        self.browse.clicked.connect(self._browse)
        self._row.addWidget(self.browse)

    def load(self, value: object) -> None:
        self.line.setText(as_text(value))  # the end of a long path says more than its start

    def retranslate(self) -> None:
        super().retranslate()
        self.browse.setText(_("Browse…"))

    def _browse(self) -> None:
        kind, patterns, suffix = FILE_KINDS[self.declared.editor]
        title, start = _(self.declared.label), self.folder / (self.line.text() or "output.csv")
        if path := ask_for_file(self, title, start, f"{_(kind)} ({patterns})", suffix=suffix):
            self.load(path)


class KeywordEditor(Editor):
    """Typed text, with words such as "auto" on offer."""

    def __init__(self, name: str, kind: type[PropertySet], keywords: list[str]) -> None:
        self.box = Picker()
        self.box.setEditable(True)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.addItems(keywords)
        super().__init__(name, kind, self.box)
        self.box.editTextChanged.connect(self.edited)

    def entry(self) -> object:
        return self.box.currentText()

    def load(self, value: object) -> None:
        self.box.setCurrentIndex(-1)
        self.box.setEditText(as_text(value))


class ChoiceEditor(Editor):
    """The declared choices, or those that the data file offers."""

    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        self.box = Picker()
        super().__init__(name, kind, self.box)
        self._offered: Mapping[object, str] = {}
        self._values: list[object] = [kind.default(name)]
        self.box.addItem("")
        self.box.currentIndexChanged.connect(self.edited)

    def entry(self) -> object:
        return self._values[self.box.currentIndex()]

    def load(self, value: object) -> None:
        self._fill(value)
        self.edited.emit()

    def offer(self, labels: Mapping[object, str]) -> None:
        if labels != self._offered:
            self._offered = labels
            self._fill(self.entry())

    def retranslate(self) -> None:
        self._fill(self.entry())

    def _fill(self, current: object) -> None:
        declared = self.declared
        labels: dict[object, str] = {value: _(label) for value, label in declared.choices.items()}
        labels |= self._offered
        labels.setdefault(current, as_text(current))  # a value that the user gave always stays
        self._values = list(labels)
        self.box.blockSignals(True)
        self.box.clear()
        self.box.addItems(labels.values())
        self.box.setCurrentIndex(self._values.index(current))
        self.box.blockSignals(False)
        if helps := declared.choice_help:
            self.box.describe([_(helps[key]) if key in helps else "" for key in map(str, labels)])


class ColumnsEditor(TextEditor):
    """Empty text means the usual columns, so having none ticked is a state of its own."""

    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        super().__init__(name, kind)
        self._none_ticked = False
        self.line.textEdited.connect(self._note_typing)

    def entry(self) -> object:
        if self._none_ticked:
            raise FuzzyBlockError(_("tick at least one signal"), self.name)
        return super().entry()

    def load(self, value: object) -> None:
        self._none_ticked = value == ()
        super().load(value)
        self.edited.emit()

    def _note_typing(self) -> None:
        self._none_ticked = False
        self.edited.emit()


class SwitchEditor(Editor):
    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        self.box = QCheckBox()
        super().__init__(name, kind, self.box)
        self.box.toggled.connect(self.edited)

    def entry(self) -> object:
        return self.box.isChecked()

    def load(self, value: object) -> None:
        self.box.setChecked(bool(value))
