"""The dialog around the form: tabs, help, the state of the run, and the buttons."""

from collections.abc import Mapping

from PyQt6.QtCore import QEvent, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.dialog.form import Form
from fuzzy_block.gui.dialog.parameters import ParametersTab
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.widgets.status import Banner, RunState, plain_button
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.gui.widgets.wording import Remark, explain
from fuzzy_block.properties import Properties

_BUTTONS = {
    "defaults": N_("Restore defaults"),
    "ok": N_("OK"),
    "cancel": N_("Cancel"),
    "apply": N_("Apply"),
}
_EDITOR_WIDTH, _PREVIEW_WIDTH = 46, 68  # digits
_SPARE = 3  # lines left for the banner
_FRAME = 32  # pixels left for the title bar, and as many below


class PropertiesDialog(QDialog, Refreshing):
    """Edits the properties of any block.

    Its size follows the rows that the user calls up, and never the run, so that no button moves
    from under the pointer.
    """

    closed = pyqtSignal()

    def __init__(self, subject: Subject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.subject = subject
        self._explained = next(iter(subject.properties.declared()))
        self.form, self.parameters = Form(subject.properties), ParametersTab()
        self.banner, self.run_state = Banner(subject, self), RunState(subject)
        self.help = Text("faint")
        self.buttons = {role: plain_button() for role in _BUTTONS}
        self.tabs, self._scroll, self._laid_out = QTabWidget(), QScrollArea(), QTimer(self)
        self._laid_out.setSingleShot(True)
        self._lay_out()
        self._connect()
        subject.refresh()
        self._follow()
        self.refresh()
        if self.form.reads_file and subject.properties.file_name:
            self._explain("columns")
            self.form.preview.signals.setFocus()
        else:
            self.form.fields[self._explained].editor.setFocus()

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def apply(self) -> bool:
        """Commit every edit, or none of them."""
        changes = self.form.review()
        if changes is None:
            self._point_at_mistake()
            return False
        try:
            if changes:
                self.subject.apply(changes)
        except FuzzyBlockError as error:
            message_box(self, explain(error, self.subject.properties)).open()
            return False
        self._follow(keep_edits=False)
        return True

    def accept(self) -> None:
        if self.apply():
            super().accept()

    def refresh(self) -> None:
        self.tabs.setTabText(0, _("Properties"))
        self.tabs.setTabText(1, _("Parameters"))
        for role, label in _BUTTONS.items():
            self.buttons[role].setText(_(label))
        self._update_controls()
        self._laid_out.start(0)

    def showEvent(self, event: QShowEvent | None) -> None:
        if event and not event.spontaneous():
            self.resize(self.minimumSizeHint())
            self._grow()
        super().showEvent(event)  # centres the dialog, so its size must be known by now

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.subject.refresh()
        Refreshing.changeEvent(self, event)

    def _grow(self) -> None:
        """Make room for the rows as far as the screen allows, rather than scroll."""
        form, metrics, screen = self.form, self.fontMetrics(), self.screen()
        assert screen is not None
        room = screen.availableGeometry().adjusted(8, _FRAME, -8, -_FRAME)
        labels = max(field.label.sizeHint().width() for field in form.fields.values())
        width = labels + metrics.horizontalAdvance("0" * _EDITOR_WIDTH) + 48
        rows = form.heightForWidth(width) + _SPARE * metrics.lineSpacing()
        rows = max(rows, 32 * metrics.lineSpacing() * form.reads_file)  # for the list of signals
        bar = self.tabs.tabBar()
        around = self.help.height() + self.run_state.height() + 40
        around += bar.sizeHint().height() if bar and bar.isVisibleTo(self) else 0
        pane = metrics.horizontalAdvance("0" * _PREVIEW_WIDTH)
        form.preview.setFixedWidth(min(pane, room.width() * 2 // 5))
        width += 32 + form.preview.width() * form.reads_file
        size = self.size().expandedTo(QSize(width, rows + around))
        if size != self.size():
            self.resize(size.boundedTo(room.size()))
            if self.isVisible() and (window := self.windowHandle()) and window.isExposed():
                past = self.geometry().bottomRight() - room.bottomRight()
                self.move(self.x() - max(past.x(), 0), self.y() - max(past.y(), 0))

    def _follow(self, *, keep_edits: bool = True) -> None:
        subject = self.subject
        self.form.preview.reread()
        self.form.follow(subject.properties, subject.chosen, subject.folder, keep_edits=keep_edits)
        if isinstance(subject.properties, Properties):
            self.parameters.show_result(subject.result)

    def _update_controls(self) -> None:
        form, applied = self.form, self.subject.properties
        self.setWindowTitle(_("Properties: {block}").format(block=self.subject.title))
        self.buttons["apply"].setEnabled(form.is_edited)
        iterative = all(
            isinstance(properties, Properties) and ALGORITHMS[properties.algorithm].iterative
            for properties in (applied, form.draft)
        )
        self.tabs.setTabVisible(1, iterative)
        form.preview.setVisible(form.reads_file)
        self.banner.say(self._remarks())
        self._explain(self._explained)

    def _remarks(self) -> list[Remark]:
        """One account of what is wrong: a field's, else the preview's, else the run's."""
        form, subject = self.form, self.subject
        if form.first_wrong():
            return []
        if problem := form.preview.seen.problem:
            return [problem]
        stages = ("input", "reading")
        if any(field.is_edited for field in form.fields.values() if field.declared.stage in stages):
            return []  # the run was on other data
        return [subject.error] if subject.error else list(subject.messages)

    def _fix(self, changes: Mapping[str, object]) -> None:
        self.form.enter(changes)
        self.apply()

    def _explain(self, name: str) -> None:
        self._explained = name
        self.help.setText(self.form.fields[name].explanation())

    def _point_at_mistake(self) -> None:
        if field := self.form.first_wrong():
            self.tabs.setCurrentIndex(0)
            if not field.isVisible():
                self.form.advanced.setChecked(True)
            field.editor.setFocus()
            self._scroll.ensureWidgetVisible(field)

    def _connect(self) -> None:
        self.buttons["ok"].clicked.connect(self.accept)
        self.buttons["cancel"].clicked.connect(self.reject)
        self.buttons["apply"].clicked.connect(self.apply)
        self.buttons["defaults"].clicked.connect(self.form.restore_defaults)
        for field in self.form.fields.values():
            field.focused.connect(self._explain)
        self.form.reviewed.connect(self._update_controls)
        # Resizing in the midst of a layout would garble it.
        self.form.rows_changed.connect(lambda: self._laid_out.start(0))
        self._laid_out.timeout.connect(self._grow)
        self.banner.fixed.connect(self._fix)
        self.finished.connect(self.closed)
        self.subject.changed.connect(self._follow)

    def _lay_out(self) -> None:
        self._scroll.setWidget(self.form)
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setMinimumHeight(self.fontMetrics().lineSpacing() * 2)
        self.help.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 16)
        self.help.setContentsMargins(16, 0, 16, 0)
        rule, page, sides, left = QFrame(), QWidget(), QHBoxLayout(), QVBoxLayout()
        rule.setFrameShape(QFrame.Shape.HLine)
        rule.setForegroundRole(self.palette().ColorRole.Mid)
        left.addWidget(self._scroll, 1)
        left.addWidget(self.banner)
        sides.addLayout(left, 1)
        sides.addWidget(self.form.preview)
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(sides, 1)
        column.addWidget(rule)
        column.addWidget(self.help)
        has_parameters = isinstance(self.subject.properties, Properties)
        for tab in (page, self.parameters) if has_parameters else (page,):
            tab.setAutoFillBackground(True)
            self.tabs.addTab(tab, "")
        if bar := self.tabs.tabBar():
            bar.setVisible(has_parameters)
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addLayout(row)
        for button in self.buttons.values():
            row.addWidget(button)
        self.run_state.setMinimumWidth(1)
        row.insertWidget(1, self.run_state, 1)
        self.buttons["ok"].setDefault(True)
        self.setWindowIcon(self.subject.icon)
