"""One row of the dialog: a property's label, its editor, and what is said beneath it."""

from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QVBoxLayout, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _, ngettext
from fuzzy_block.gui.dialog.editors import NumbersEditor, editor_for
from fuzzy_block.gui.messages import plain_tooltip
from fuzzy_block.gui.widgets.text import Text
from fuzzy_block.plotting.wording import whole
from fuzzy_block.properties import PROPERTIES, allowed_values, checked


class Field(QWidget):
    edited = pyqtSignal()
    focused = pyqtSignal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.declared = name, PROPERTIES[name]
        self.label, self.editor, self.remark = Text(wrap=False), editor_for(name), Text()
        self.label.setBuddy(self.editor)
        self.label.setFixedHeight(self.fontMetrics().height() + 9)  # level with a line edit
        self.problem = ""
        self._loaded: object = None
        self._verdict: object = None  # the value or its refusal, unless `_unchecked`
        self._unchecked = False
        # Drawn over the editor, since a style sheet would cut the editor off from the theme.
        self._outline = QFrame(self.editor)
        self._outline.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._outline.setStyleSheet("border: 2px solid #e5484d; border-radius: 3px")
        self._outline.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.editor)
        layout.addWidget(self.remark)
        self.remark.hide()
        self.editor.setMinimumHeight(self.label.height())
        self.editor.edited.connect(self._note_edit)
        if control := self.editor.focusProxy():
            control.installEventFilter(self)

    @property
    def value(self) -> object:
        """What is typed, as a value; or the FuzzyBlockError that refuses it."""
        if self._unchecked:
            self._unchecked = False
            try:
                self._verdict = checked(self.name, self.editor.entry())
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

    def annotate(self, problem: str, chosen: object) -> None:
        """Mark the row with its `problem`, or else say what "auto" has `chosen`, if anything."""
        self.problem = problem
        self._outline.setVisible(bool(problem))
        self._outline.raise_()
        self.remark.say(problem or self._hint(chosen), "error" if problem else "faint")

    def explanation(self) -> str:
        if self.declared.choices or isinstance(self._loaded, bool):
            return _(self.declared.help)
        allowed = _("Allowed: {values}.").format(values=allowed_values(self.name))
        return f"{_(self.declared.help)} {allowed}"

    def retranslate(self) -> None:
        self._unchecked |= isinstance(self._verdict, FuzzyBlockError)
        self.label.setText(_(self.declared.label))
        self.label.setToolTip(plain_tooltip(f"{self.explanation()}\n({self.name})"))
        self.editor.retranslate()

    def eventFilter(self, control: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.FocusIn:
            self.focused.emit(self.name)
        elif event and event.type() == QEvent.Type.Resize and isinstance(control, QWidget):
            self._outline.setGeometry(control.geometry())
        return False

    def _hint(self, chosen: object) -> str:
        value = self.value
        if chosen is not None and value == "auto":
            shown = f"{chosen:.6g}" if isinstance(chosen, float) else chosen
            return _("auto chose {value}").format(value=shown)
        if isinstance(self.editor, NumbersEditor) and isinstance(value, tuple):
            count = ngettext("{count} value", "{count} values", len(value))
            held = _("Too many to edit here: paste to replace them, or press Delete.")
            return count.format(count=whole(len(value))) + f". {held}" * bool(self.editor.box.held)
        return ""

    def _note_edit(self) -> None:
        self._unchecked = True
        self.edited.emit()
