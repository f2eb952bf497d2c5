"""The dialog around the form: tabs, help, the state of the run, and the buttons."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.dialog.form import Form
from fuzzy_block.gui.dialog.parameters import ParametersTab
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.runner import runner_for
from fuzzy_block.gui.widgets.status import StatusBanner, explain
from fuzzy_block.gui.widgets.text import Refreshing, Text

type Apply = Callable[[dict[str, Any]], object]

_BUTTONS = {
    "defaults": N_("Restore defaults"),
    "ok": N_("OK"),
    "cancel": N_("Cancel"),
    "apply": N_("Apply"),
}
_EDITOR_WIDTH = 48  # digits
_FRAME = 32  # pixels left for the title bar, and as many below


class PropertiesDialog(QDialog, Refreshing):
    """Edits a block. It changes the block only through `apply(changes)`."""

    def __init__(
        self,
        block: FuzzyClusteringBlock,
        apply: Apply,
        parent: QWidget | None = None,
        title: str | None = None,
    ) -> None:
        super().__init__(parent)
        self._block, self._apply, self._title = block, apply, title
        self._runner = runner_for(block)
        self._explained, self._needed = "", 0
        self.form, self.parameters = Form(block.properties), ParametersTab()
        self.banner, self.help = StatusBanner(self._runner), Text("faint")
        self.buttons = {role: QPushButton() for role in _BUTTONS}
        self.tabs, self._scroll = QTabWidget(), QScrollArea()
        self._laid_out = QTimer(self)
        self._laid_out.setSingleShot(True)
        self._laid_out.timeout.connect(self._make_room)
        self._lay_out()
        self.buttons["ok"].clicked.connect(self.accept)
        self.buttons["cancel"].clicked.connect(self.reject)
        self.buttons["apply"].clicked.connect(self.apply)
        self.buttons["defaults"].clicked.connect(self.form.restore_defaults)
        for field in self.form.fields.values():
            field.focused.connect(self._explain)
        self.form.reviewed.connect(self._update_controls)
        for widget in (self.form, self._scroll):
            widget.installEventFilter(self)
        self._runner.changed.connect(self._follow)
        self._runner.refresh()
        self._follow()
        self.refresh()
        self.resize(self.sizeHint())
        first = next(iter(self.form.fields.values()))
        first.editor.setFocus()
        self._explain(first.name)

    def apply(self) -> bool:
        """Commit every edit, or none of them."""
        changes = self.form.review()
        if changes is None:
            self._point_at_mistake()
            return False
        try:
            if changes:
                self._apply(changes)
        except FuzzyBlockError as error:
            message_box(self, explain(error)).open()
            return False
        self._follow(keep_edits=False)
        return True

    def accept(self) -> None:
        if self.apply():
            super().accept()

    def set_title(self, title: str) -> None:
        self._title = title
        self.refresh()

    def refresh(self) -> None:
        name = self._title or _("Fuzzy clustering")
        self.setWindowTitle(_("Properties: {block}").format(block=name))
        self.tabs.setTabText(0, _("Properties"))
        self.tabs.setTabText(1, _("Parameters"))
        for role, label in _BUTTONS.items():
            self.buttons[role].setText(_(label))
        self._explain(self._explained)
        self.banner.refresh()

    def sizeHint(self) -> QSize:
        labels = max(field.label.sizeHint().width() for field in self.form.fields.values())
        return QSize(labels + self.fontMetrics().horizontalAdvance("0" * _EDITOR_WIDTH) + 80, 400)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._grow()
        super().showEvent(event)  # centres the dialog, so its size must be known by now

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._laid_out.start(0)  # resizing in the midst of a layout would garble it
        return False

    def _make_room(self) -> None:
        window, screen = self.windowHandle(), self.screen()
        if not (window and screen and self.form.isVisible()):
            return
        if not window.isExposed():
            self._laid_out.start(100)  # the window manager has yet to place it
        elif self._grow():
            room = screen.availableGeometry()
            if (overhang := self.geometry().bottom() + _FRAME - room.bottom()) > 0:
                self.move(self.x(), max(room.top(), self.y() - overhang))

    def _grow(self) -> bool:
        """When there is more to show, grow as far as the screen allows rather than scroll."""
        around = self.height() - self._scroll.height()
        needed, before = around + self.form.heightForWidth(self._scroll.width()), self._needed
        self._needed, screen = needed, self.screen()
        height = min(needed, screen.availableGeometry().height() - 2 * _FRAME) if screen else 0
        grows = needed > before and height > self.height()
        if grows:
            self.resize(self.width(), height)
        return grows

    def _follow(self, *, keep_edits: bool = True) -> None:
        result = self._runner.result
        self.form.preview.reread()
        self.form.follow(
            self._block.properties, result.chosen if result else {}, keep_edits=keep_edits
        )
        self.parameters.show_result(result)

    def _update_controls(self) -> None:
        self.buttons["apply"].setEnabled(self.form.is_edited)
        algorithms = (self._block.properties.algorithm, self.form.draft.algorithm)
        self.tabs.setTabVisible(1, all(ALGORITHMS[name].iterative for name in algorithms))

    def _explain(self, name: str) -> None:
        self._explained = name
        self.help.setText(self.form.fields[name].explanation() if name else "")

    def _point_at_mistake(self) -> None:
        if field := self.form.first_wrong():
            self.tabs.setCurrentIndex(0)
            if field.declared.advanced:
                self.form.advanced.setChecked(True)
            field.editor.setFocus()
            self._scroll.ensureWidgetVisible(field)

    def _lay_out(self) -> None:
        self._scroll.setWidget(self.form)
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.help.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 20)
        self.help.setContentsMargins(16, 0, 16, 0)
        rule, page = QFrame(), QWidget()
        rule.setFrameShape(QFrame.Shape.HLine)
        rule.setForegroundRole(self.palette().ColorRole.Mid)
        page.setAutoFillBackground(True)
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self._scroll, rule, self.help):
            column.addWidget(widget)
        self.parameters.setAutoFillBackground(True)
        self.tabs.addTab(page, "")
        self.tabs.addTab(self.parameters, "")
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.banner)
        layout.addLayout(row)
        for button in self.buttons.values():
            button.setAutoDefault(False)
            row.addWidget(button)
        row.insertStretch(1)
        self.buttons["ok"].setDefault(True)
