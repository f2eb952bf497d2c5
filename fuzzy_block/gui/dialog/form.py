"""The rows of the dialog, and what applying them would change."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QToolButton

from fuzzy_block.cache import typed_points
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.dialog.editors import ChoiceEditor, FileEditor
from fuzzy_block.gui.dialog.field import Field
from fuzzy_block.gui.dialog.numbers import NumbersEditor, pasted_arrays
from fuzzy_block.gui.dialog.offers import column_of, file_choice, offer_choices
from fuzzy_block.gui.dialog.preview import FilePreview
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.gui.widgets.wording import choice_text, with_labels
from fuzzy_block.plotting.wording import short_name
from fuzzy_block.properties import Properties, PropertySet, changed

_TYPING_PAUSE = 400  # ms before a half-typed value is called wrong
_DATA, _METHOD, _ADVANCED = N_("Data"), N_("Method"), N_("Advanced")


class Form(Refreshing):
    """`preview` belongs to it, but is laid out by the dialog, which does not scroll it."""

    reviewed = pyqtSignal()
    rows_changed = pyqtSignal()

    def __init__(self, properties: PropertySet) -> None:
        super().__init__()
        self._applied, kind = properties, type(properties)
        self._chosen: Mapping[str, object] = {}
        self._errors: list[FuzzyBlockError] = []
        self._folder = Path()
        self._rows: list[str] = []
        self.fields = {name: Field(name, kind) for name in kind.declared()}
        self._by_editor = {field.declared.editor: field for field in self.fields.values()}
        self.preview = FilePreview(has_ports=isinstance(properties, Properties))
        self.pasting = Background(self)
        self.advanced = QToolButton()
        self.advanced.setCheckable(True)
        self.advanced.setAutoRaise(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.setStyleSheet("QToolButton { border: none; padding: 0 }")
        self._headings = {_DATA: Text(bold=True), _METHOD: Text(bold=True)}
        self.advanced.setFont(self._headings[_DATA].font())
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._lay_out()
        for name, field in self.fields.items():
            field.follow(getattr(properties, name), keep_edit=False)
            field.edited.connect(self._note_edit)
            if isinstance(field.editor, NumbersEditor):
                field.editor.box.pasted.connect(partial(self._paste, name))
        self._pause.timeout.connect(self.review)
        self.advanced.toggled.connect(self._show_state)
        self.preview.picked.connect(self._tick)
        self.preview.read.connect(self._show_state)
        self.refresh()

    @property
    def draft(self) -> PropertySet:
        """The properties with every edit that is right by itself; they may disagree."""
        return self._applied.model_copy(update=self._edits())

    @property
    def is_edited(self) -> bool:
        return any(field.is_edited for field in self.fields.values())

    @property
    def reads_file(self) -> bool:
        columns = self._by_editor.get("columns")
        return columns is not None and self.draft.shows(columns.name)

    def follow(
        self,
        properties: PropertySet,
        chosen: Mapping[str, object],
        folder: Path,
        *,
        keep_edits: bool = True,
    ) -> None:
        self._applied, self._chosen, self._folder = properties, chosen, folder
        for name, field in self.fields.items():
            field.follow(getattr(properties, name), keep_edit=keep_edits)
            if isinstance(field.editor, FileEditor):
                field.editor.folder = folder
        self.review()

    def enter(self, values: Mapping[str, object]) -> None:
        """As if the user had typed them."""
        for name, value in values.items():
            self.fields[name].enter(value)
        self.review()

    def restore_defaults(self) -> None:
        self.enter({name: self._applied.default(name) for name in self.fields})

    def review(self) -> dict[str, object] | None:
        """Mark what is wrong. If nothing is, return the changes to apply."""
        self._pause.stop()
        draft, changes = self.draft, None
        values = (self.fields[name].value for name in draft.visible())
        self._errors = [value for value in values if isinstance(value, FuzzyBlockError)]
        if not self._errors and not self.pasting.busy:
            try:
                changes = self._changes(draft)
            except FuzzyBlockError as error:
                self._errors.append(error)
        self._read_file(draft)
        self._show_state()
        return changes

    def first_wrong(self) -> Field | None:
        return next((field for field in self.fields.values() if field.problem), None)

    def refresh(self) -> None:
        for section, heading in self._headings.items():
            heading.setText(_(section))
        self.advanced.setText(_(_ADVANCED))
        for field in self.fields.values():
            field.retranslate()
        # The widest of all, so that the editors stay put as rows come and go.
        widest = max(field.label.sizeHint().width() for field in self.fields.values())
        self._grid.setColumnMinimumWidth(0, widest)
        self.review()

    def _read_file(self, draft: PropertySet) -> None:
        name = getattr(draft, self._by_editor["file"].name) if self.reads_file else ""
        ticks = not (name and isinstance(self._by_editor["columns"].value, FuzzyBlockError))
        self.preview.show_file(name, self._folder, draft.for_stage("reading"), ticks=ticks)

    def _edits(self) -> dict[str, object]:
        return {
            name: field.value
            for name, field in self.fields.items()
            if field.is_edited and not isinstance(field.value, FuzzyBlockError)
        }

    def _changes(self, draft: PropertySet) -> dict[str, object]:
        changes, shown = self._edits(), draft.visible()
        try:
            draft.check_agreement()
        except FuzzyBlockError as error:
            if error.property_name in shown:
                raise
            changes = {name: value for name, value in changes.items() if name in shown}
        # Setting one property can imply another; here the one on the screen holds.
        outcome = changed(self._applied, changes)
        changes |= {
            name: getattr(draft, name)
            for name in shown
            if getattr(outcome, name) != getattr(draft, name)
        }
        if isinstance(draft, Properties) and draft.input_mode == "arrays":
            typed_points(draft)
        return changes

    def _note_edit(self) -> None:
        field = self.sender()
        assert isinstance(field, Field)
        if field.problem or isinstance(field.editor, ChoiceEditor):
            self.review()
        else:
            self._pause.start(_TYPING_PAUSE)
            self._show_state()

    def _tick(self, columns: tuple[int | str, ...]) -> None:
        self.enter({self._by_editor["columns"].name: columns})

    def _paste(self, name: str, text: str) -> None:
        def take(arrays: list[tuple[float, ...]] | FuzzyBlockError) -> None:
            self.unsetCursor()
            if isinstance(arrays, FuzzyBlockError):
                self._errors.append(FuzzyBlockError(arrays.reason, name))
                self._show_state()
            else:
                both = [key for key, row in self.fields.items() if row.declared.editor == "numbers"]
                self.enter(dict(zip(both if len(arrays) > 1 else [name], arrays, strict=False)))

        self.setCursor(Qt.CursorShape.BusyCursor)
        self.pasting.queue(partial(pasted_arrays, text), take)

    def _show_state(self) -> None:
        draft, expanded, preview = self.draft, self.advanced.isChecked(), self.preview
        problems = {error.property_name: with_labels(error.reason, draft) for error in self._errors}
        # Any edit may change what "auto" would choose.
        chosen = {} if self.is_edited else self._chosen
        shown = [name for name in draft.visible() if self._applies(self.fields[name])]
        rows = [name for name in shown if expanded or _section(self.fields[name]) != _ADVANCED]
        for name, field in self.fields.items():
            offer_choices(field, preview)
            automatic = name in chosen and field.value == "auto"
            choice = choice_text(name, chosen[name]) if automatic else file_choice(field, preview)
            field.annotate(problems.get(name, ""), short_name(choice))
            field.label.setVisible(name in rows)
            field.setVisible(name in rows)
        if target := self._by_editor.get("target"):
            last = preview.ticked[-1] if preview.ticked else None
            preview.mark_target(column_of(target.value, preview) if target.value else last)
        sections = {_section(self.fields[name]) for name in shown}
        for section, heading in self._headings.items():
            heading.setVisible(self._headings.keys() <= sections and section in sections)
        self.advanced.setVisible(_ADVANCED in sections)
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if expanded else Qt.ArrowType.RightArrow)
        if rows != self._rows:
            self._rows = rows
            self.rows_changed.emit()
        self.reviewed.emit()

    def _applies(self, field: Field) -> bool:
        return field.declared.editor != "sheet" or bool(self.preview.seen.sheets or field.value)

    def _lay_out(self) -> None:
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(16, 8, 16, 10)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(1, 1)
        for section, heading in (*self._headings.items(), (_ADVANCED, self.advanced)):
            heading.setFixedHeight(self.fontMetrics().height() + 10)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for field in self.fields.values():
                if _section(field) == section:
                    row = grid.rowCount()
                    grid.addWidget(field.label, row, 0, Qt.AlignmentFlag.AlignTop)
                    grid.addWidget(field, row, 1)
        grid.setRowStretch(grid.rowCount(), 1)


def _section(field: Field) -> str:
    declared = field.declared
    # The sheet shows only for a workbook, and then it is the first thing to choose.
    if declared.advanced and declared.editor != "sheet":
        return _ADVANCED
    is_data = declared.stage in ("input", "reading") or declared.editor == "target"
    return _DATA if is_data else _METHOD
