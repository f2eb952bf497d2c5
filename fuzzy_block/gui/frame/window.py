"""The frame of a window that follows a block's every result."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PyQt6.QtCore import QEvent, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PyQt6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.frame.exports import Export, Exporter
from fuzzy_block.gui.frame.toolbar import Toolbar
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.gui.widgets.status import (
    Banner,
    RunState,
    plain_button,
    progress_bar,
    show_progress,
)
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.gui.widgets.wording import explain

_ZOOM_STEP = 1.5
_REPORT_TIME = 8000  # ms for which the footer keeps a report


class BlockWindow(Refreshing):
    """A subclass fills `body`, says how a result is prepared and shown, and calls `begin`."""

    closed = pyqtSignal()

    def __init__(self, subject: Subject, body: QWidget) -> None:
        super().__init__()
        self.subject, self.body = subject, body
        self.dialog: PropertiesDialog | None = None
        self.toolbar, self.banner = Toolbar(), Banner(subject, self)
        self.footer, self.run_state = Text("faint", wrap=False), RunState(subject)
        self.exporter, self.stop_export = Exporter(self, subject), plain_button()
        self._export_bar, self._report_time = progress_bar(), QTimer(self)
        self._preparing = Background(self)
        self._taken: Any = None  # the result that is shown, or being prepared
        self._is_closed = False
        self._lay_out()
        self._connect()

    def prepare(self, result: Any) -> Any:
        """Work out what is shown. This runs off the GUI thread, and touches no widget."""
        raise NotImplementedError

    def display(self, prepared: Any) -> None:
        """Show what `prepare` gave, or nothing for None."""
        raise NotImplementedError

    def heading(self) -> str:
        """The window's title, with {block} for the name of its block."""
        return "{block}"

    def hint(self) -> str:
        """What the footer says while there is nothing to report."""
        return _("Drag to pan · scroll to zoom · Shift+drag to frame · double-click to show all")

    def charts(self) -> list[Chart]:
        """Those that the toolbar zooms."""
        raise NotImplementedError

    def view(self) -> object:
        """How the result is shown, for a saved figure."""
        return None

    def offer(self, exports: Mapping[str, Export]) -> None:
        """Add a group of commands to the Export menu."""
        self.toolbar.offer({name: export.label for name, export in exports.items()})
        for name, export in exports.items():
            self.toolbar.commands[name].triggered.connect(
                lambda _checked, export=export: self.exporter.ask(export, self.view())
            )

    @property
    def result(self) -> Any:
        """The result on the screen, once it is fully drawn and while it is current."""
        busy = self._preparing.busy or any(chart.busy for chart in self.charts())
        return None if busy or self._taken is not self.subject.result else self._taken

    def begin(self) -> None:
        self._show(None)
        self.toolbar.refresh()
        self.refresh()
        self._follow()

    def present(self) -> None:
        self._is_closed = False
        self.subject.refresh()
        self._follow()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def redraw(self) -> None:
        """Prepare the current result afresh."""
        self._preparing.forget()
        if self._taken is not None and self._taken is self.subject.result:
            self._preparing.queue(partial(self.prepare, self._taken), self._show)

    def request(self, changes: Mapping[str, object]) -> None:
        try:
            self.subject.apply(changes)
        except FuzzyBlockError as error:
            message_box(self, explain(error, self.subject.properties)).open()

    def report(self, text: str = "") -> None:
        """Say something in the footer for a while, unless a file is being written."""
        writing = self.exporter.writer.busy
        self.stop_export.setVisible(writing)
        self._export_bar.setVisible(writing)
        self._report_time.stop()
        if not writing:
            self.footer.say(text or self.hint(), "plain" if text else "faint")
        if text:
            self._report_time.start(_REPORT_TIME)

    def refresh(self) -> None:
        self.setWindowTitle(self.heading().format(block=self.subject.title))
        self.stop_export.setText(_("Cancel"))
        self.redraw()
        self.report()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._is_closed = True
        self._follow()
        if self.dialog:
            self.dialog.close()
        self.closed.emit()

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.subject.refresh()
        super().changeEvent(event)

    def _follow(self) -> None:
        """A quick run replaces the picture without a flicker; a slow one dims the old one."""
        subject = self.subject
        self.setWindowTitle(self.heading().format(block=subject.title))
        result = None if self._is_closed else subject.result
        if result is not None and result is self._taken:
            return
        self._taken = result
        self.toolbar.set_usable(False)
        self.banner.setEnabled(False)
        self.redraw()
        if self._is_closed or not (result is not None or subject.running):
            self._show(None)

    def _show(self, prepared: Any) -> None:
        refusal = prepared if isinstance(prepared, FuzzyBlockError) else self.subject.error
        prepared = None if refusal else prepared
        notes = () if prepared is None else self.subject.messages
        self.banner.say([refusal] if refusal else notes)
        self.toolbar.set_usable(prepared is not None)
        self.display(prepared)
        self._set_current(True)
        if not self._report_time.isActive():
            self.report()

    def _set_current(self, current: bool) -> None:
        for chart in self.body.findChildren(Chart):
            chart.ci.setOpacity(1.0 if current else 0.3)
        self.body.setEnabled(current)
        self.banner.setEnabled(current)

    def _edit(self) -> None:
        if self.dialog is None:
            self.dialog = PropertiesDialog(self.subject, self)
            self.dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.dialog.closed.connect(lambda: setattr(self, "dialog", None))
        self.dialog.present()

    def _zoom(self, factor: float) -> None:
        """The chart with the focus, or else the first."""
        charts = self.charts()
        next((chart for chart in charts if chart.hasFocus()), charts[0]).zoom(factor)

    def _fit(self) -> None:
        for chart in self.charts():
            chart.fit()

    def _show_export(self, stage: str, fraction: float) -> None:
        self.footer.say(stage, "plain")
        show_progress(self._export_bar, fraction)
        self._export_bar.show()
        self.stop_export.show()

    def _connect(self) -> None:
        commands, keys = self.toolbar.commands, QKeySequence.StandardKey
        commands["zoom_in"].triggered.connect(lambda: self._zoom(_ZOOM_STEP))
        commands["zoom_out"].triggered.connect(lambda: self._zoom(1 / _ZOOM_STEP))
        commands["fit"].triggered.connect(self._fit)
        commands["properties"].triggered.connect(self._edit)
        commands["properties"].setVisible(bool(self.subject.properties.declared()))
        QShortcut(keys.Close, self).activated.connect(self.close)
        QShortcut(keys.Undo, self).activated.connect(self.subject.undo)
        QShortcut(keys.Redo, self).activated.connect(self.subject.redo)
        self.banner.fixed.connect(self.request)
        self.run_state.slowed.connect(lambda: self._set_current(False))
        self.exporter.progressed.connect(self._show_export)
        self.exporter.ended.connect(self.report)
        self.exporter.writer.failed.connect(self.report)
        self.stop_export.clicked.connect(self.exporter.stop)
        self._report_time.timeout.connect(self.report)
        self.subject.changed.connect(self._follow)

    def _lay_out(self) -> None:
        self.footer.setMinimumWidth(1)
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        row.setContentsMargins(12, 2, 8, 2)
        row.setSpacing(10)
        row.addWidget(self.footer, 1)
        for widget in (self._export_bar, self.stop_export, self.run_state):
            row.addWidget(widget)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.toolbar)
        layout.addWidget(self.banner)
        layout.addWidget(self.body, 1)
        layout.addLayout(row)
        self.setWindowIcon(self.subject.icon)
        if screen := self.screen():
            room = screen.availableGeometry()
            self.resize(min(1280, room.width() - 40), min(820, room.height() - 60))
