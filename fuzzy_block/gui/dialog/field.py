"""One row of the dialog: a property's label, its editor, and what is said about its value."""

from contextlib import suppress

from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.dialog.editors import (
    FILE_KINDS,
    ChoiceEditor,
    ColumnsEditor,
    Editor,
    FileEditor,
    KeywordEditor,
    SwitchEditor,
    TextEditor,
)
from fuzzy_block.gui.dialog.numbers import NumbersEditor
from fuzzy_block.gui.messages import plain_tooltip
from fuzzy_block.gui.widgets.text import Text
from fuzzy_block.properties import PropertySet, allowed_values, checked

_EDITORS = {
    "numbers": NumbersEditor,
    "columns": ColumnsEditor,
    **dict.fromkeys(FILE_KINDS, FileEditor),
    **dict.fromkeys(("target", "time_column", "sheet"), ChoiceEditor),
}
_ARROW = 28  # pixels at the right end of a combo box


def _editor_for(name: str, kind: type[PropertySet]) -> Editor:
    declared = kind.declared()[name]
    if declared.choices:
        return ChoiceEditor(name, kind)
    if isinstance(kind.default(name), bool):
        return SwitchEditor(name, kind)
    if declared.editor in _EDITORS:
        return _EDITORS[declared.editor](name, kind)
    keywords = []
    for word in ("auto", "none"):
        with suppress(FuzzyBlockError):
            keywords += [word] * (checked(name, word, kind) == word)
    return KeywordEditor(name, kind, keywords) if keywords else TextEditor(name, kind)


class Field(QWidget):
    edited = pyqtSignal()
    focused = pyqtSignal(str)

    def __init__(self, name: str, kind: type[PropertySet]) -> None:
        super().__init__()
        self.name, self.declared, self._kind = name, kind.declared()[name], kind
        self.label, self.editor, self.remark = Text(wrap=False), _editor_for(name, kind), Text()
        self.label.setBuddy(self.editor)
        self.label.setFixedHeight(self.fontMetrics().height() + 9)  # level with a line edit
        self.problem = ""
        self._loaded: object = None
        self._verdict: object = None  # the value or its refusal, once `_is_checked`
        self._is_checked = False
        # These two lie over the editor: a style sheet would cut it off from the theme, and a line
        # of its own for what "auto" chose would move the rows at every run.
        self._outline, self.choice = QFrame(self.editor), Text("faint", wrap=False)
        self._outline.setStyleSheet("border: 2px solid #e5484d; border-radius: 3px")
        self._outline.hide()
        for widget in (self._outline, self.choice):
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._overlay = QHBoxLayout(self.editor.control)
        self._overlay.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self._overlay.addStretch()
        self._overlay.addWidget(self.choice)
        self.choice.setMinimumWidth(1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.editor)
        layout.addWidget(self.remark)
        self.remark.hide()
        self.editor.setMinimumHeight(self.label.height())
        self.editor.edited.connect(self._note_edit)
        self.editor.control.installEventFilter(self)

    @property
    def value(self) -> object:
        """What is typed, as a value; or the FuzzyBlockError that refuses it."""
        if not self._is_checked:
            self._is_checked = True
            try:
                self._verdict = checked(self.name, self.editor.entry(), self._kind)
            except FuzzyBlockError as error:
                self._verdict = error
        return self._verdict

    @property
    def is_edited(self) -> bool:
        return self.value is not self._loaded and self.value != self._loaded

    def enter(self, value: object) -> None:
        """As if the user had typed it."""
        self.editor.load(value)

    def follow(self, value: object, *, keep_edit: bool) -> None:
        """Take the block's value as the one that edits are measured from."""
        if not (keep_edit and self.is_edited) and value != self.value:
            self.editor.blockSignals(True)
            self.editor.load(value)
            self.editor.blockSignals(False)
            self._verdict = value
        self._loaded = value

    def annotate(self, problem: str, chosen: str = "") -> None:
        """Mark the row with its `problem`, and say what "auto" has `chosen`, if anything."""
        self.problem = problem
        self._outline.setVisible(bool(problem))
        self._outline.raise_()
        self.remark.say(problem or self.editor.remark(self.value), "error" if problem else "faint")
        self.choice.say(f"→ {chosen}" if chosen else "")
        typed = self.editor.control.property("currentText") or ""
        self._overlay.setContentsMargins(
            self.fontMetrics().horizontalAdvance(typed) + 16, 0, _ARROW, 0
        )

    def explanation(self) -> str:
        text = _(self.declared.help)
        if isinstance(self.editor, ChoiceEditor | SwitchEditor):
            advice = self.declared.choice_help.get(str(self.value))
            return _(advice) if advice else text
        allowed = _("Allowed: {values}.").format(values=allowed_values(self.name, self._kind))
        return f"{text} {allowed}"

    def retranslate(self) -> None:
        self._is_checked &= not isinstance(self._verdict, FuzzyBlockError)
        self.label.setText(_(self.declared.label))
        self.label.setToolTip(plain_tooltip(f"{_(self.declared.help)}\n({self.name})"))
        self.editor.retranslate()

    def eventFilter(self, control: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.FocusIn:
            self.focused.emit(self.name)
        elif event and event.type() == QEvent.Type.Resize and isinstance(control, QWidget):
            self._outline.setGeometry(control.geometry())
        return False

    def _note_edit(self) -> None:
        self._is_checked = False
        self.edited.emit()
