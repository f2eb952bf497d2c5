"""The rows of the dialog, and what applying them would change."""

from collections.abc import Mapping

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QToolButton

from fuzzy_block.block import typed_points
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.dialog.field import Field
from fuzzy_block.gui.dialog.preview import FilePreview
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.properties import PROPERTIES, Properties, Property, changed

_TYPING_PAUSE = 400  # ms before a half-typed value is called wrong
_DATA, _CLUSTERING, _ADVANCED = N_("Data"), N_("Clustering"), N_("Advanced")


def _section(declared: Property) -> str:
    if declared.advanced:
        return _ADVANCED
    return _DATA if declared.stage in ("input", "reading") else _CLUSTERING


class Form(Refreshing):
    reviewed = pyqtSignal()

    def __init__(self, properties: Properties) -> None:
        super().__init__()
        self._applied = properties
        self._chosen: Mapping[str, object] = {}
        self.fields = {name: Field(name) for name in PROPERTIES}
        self.preview = FilePreview()
        self.advanced = QToolButton()
        self.advanced.setCheckable(True)
        self.advanced.setAutoRaise(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.setStyleSheet("QToolButton { border: none; padding: 0 }")
        self._headings = {_DATA: Text(bold=True), _CLUSTERING: Text(bold=True)}
        self.advanced.setFont(self._headings[_DATA].font())
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._lay_out()
        for name, field in self.fields.items():
            field.follow(getattr(properties, name), keep_edit=False)
            field.edited.connect(self._note_edit)
        self._pause.timeout.connect(self.review)
        self.advanced.toggled.connect(self._show_rows)
        self.refresh()

    @property
    def draft(self) -> Properties:
        """The properties with every edit that is right by itself; they may disagree."""
        return self._applied.model_copy(update=self._edits())

    @property
    def is_edited(self) -> bool:
        return any(field.is_edited for field in self.fields.values())

    def follow(
        self, properties: Properties, chosen: Mapping[str, object], *, keep_edits: bool = True
    ) -> None:
        self._applied, self._chosen = properties, chosen
        for name, field in self.fields.items():
            field.follow(getattr(properties, name), keep_edit=keep_edits)
        self.review()

    def restore_defaults(self) -> None:
        for name, value in Properties():
            self.fields[name].enter(value)
        self.review()

    def review(self) -> dict[str, object] | None:
        """Mark what is wrong. If nothing is, return the changes to apply."""
        self._pause.stop()
        shown = self.draft.visible()
        values = (self.fields[name].value for name in shown)
        errors = [value for value in values if isinstance(value, FuzzyBlockError)]
        changes = None
        if not errors:
            try:
                changes = self._changes(shown)
            except FuzzyBlockError as error:
                errors.append(error)
        problems = {error.property_name: error.reason for error in errors}
        for name, field in self.fields.items():
            field.annotate(problems.get(name, ""), self._chosen.get(name))
        self._show_rows()
        self.preview.show_file(self.draft)
        self.reviewed.emit()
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

    def _edits(self) -> dict[str, object]:
        return {
            name: field.value
            for name, field in self.fields.items()
            if field.is_edited and not isinstance(field.value, FuzzyBlockError)
        }

    def _changes(self, shown: list[str]) -> dict[str, object]:
        changes, draft = self._edits(), self.draft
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
        if draft.input_mode == "arrays":
            typed_points(draft)
        return changes

    def _note_edit(self) -> None:
        field = self.sender()
        assert isinstance(field, Field)
        if field.problem or field.declared.choices:
            self.review()
        else:
            self._pause.start(_TYPING_PAUSE)
            self._show_rows()
            self.reviewed.emit()

    def _show_rows(self) -> None:
        shown, expanded = self.draft.visible(), self.advanced.isChecked()
        for name, field in self.fields.items():
            visible = name in shown and (expanded or not field.declared.advanced)
            field.label.setVisible(visible)
            field.setVisible(visible)
            if field.declared.editor == "columns":
                self.preview.setVisible(visible)
        self.advanced.setVisible(any(PROPERTIES[name].advanced for name in shown))
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if expanded else Qt.ArrowType.RightArrow)

    def _lay_out(self) -> None:
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(16, 6, 16, 10)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(1, 1)
        for section, heading in (*self._headings.items(), (_ADVANCED, self.advanced)):
            heading.setFixedHeight(self.fontMetrics().height() + 14)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for field in self.fields.values():
                if _section(field.declared) != section:
                    continue
                row = grid.rowCount()
                grid.addWidget(field.label, row, 0, Qt.AlignmentFlag.AlignTop)
                grid.addWidget(field, row, 1)
                if field.declared.editor == "columns":
                    grid.addWidget(self.preview, row + 1, 0, 1, 2)
                    self.preview.picked.connect(field.enter)
                    self.preview.picked.connect(self.review)
        grid.setRowStretch(grid.rowCount(), 1)
