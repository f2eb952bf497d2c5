"""The window of one block, which follows its every result."""

import signal
import zlib
from functools import partial
from typing import Any

from PyQt6.QtCore import QEvent, QEventLoop, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PyQt6.QtWidgets import QSplitter, QVBoxLayout

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.dialog import Apply, PropertiesDialog
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.runner import runner_for
from fuzzy_block.gui.scatter.exports import Exports
from fuzzy_block.gui.scatter.panel import Panel, ValidityTable
from fuzzy_block.gui.scatter.plot import ScatterPlot
from fuzzy_block.gui.scatter.toolbar import EXPORTS, Toolbar
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.status import PATIENCE, StatusBanner, explain
from fuzzy_block.gui.widgets.table import for_spreadsheet, set_clipboard
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.scene import Scene, View

_ZOOM_STEP = 1.5


class ScatterWindow(Refreshing):
    closed = pyqtSignal()

    def __init__(self, block: FuzzyClusteringBlock) -> None:
        super().__init__()
        self.block, self._runner = block, runner_for(block)
        self._title: str | None = None
        self._apply: Apply = lambda changes: block.update(**changes)
        self._comparison: tuple[object, ValidityTable] | None = None
        self._is_closed = False
        self.dialog: PropertiesDialog | None = None
        self.toolbar, self.banner = Toolbar(), StatusBanner(self._runner)
        self.plot, self.panel, self.footer = ScatterPlot(), Panel(), Text("faint", wrap=False)
        self.exports, self._preparing = Exports(self, block), Background(self)
        self._patience, self._footer_time = QTimer(self), QTimer(self)
        self._lay_out()
        self._connect()
        self._show(None)
        self._follow()
        self.refresh()

    @property
    def result(self) -> Result | None:
        """The result on the screen, once it is fully drawn and while it is current."""
        scene = self.plot.shown
        drawn = scene and not (self._preparing.busy or self.plot.busy)
        return scene.result if scene and drawn and scene.result is self._runner.result else None

    def present(self, title: str | None = None, apply: Apply | None = None) -> None:
        self._apply = apply or self._apply
        self.set_title(title or self._title)
        self._runner.refresh()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def set_title(self, title: str | None) -> None:
        self._title = title
        self.refresh()

    def wait(self) -> None:
        """Return when the window is closed, which Ctrl+C in the terminal also does."""
        loop, pulse = QEventLoop(), QTimer()
        self.closed.connect(loop.quit)
        pulse.timeout.connect(lambda: None)  # Python sees a signal only while it runs
        pulse.start(200)
        previous = signal.signal(signal.SIGINT, lambda *_signal: self.close())
        try:
            loop.exec()
        finally:
            signal.signal(signal.SIGINT, previous)

    def refresh(self) -> None:
        name = self._title or _("Fuzzy clustering")
        self.setWindowTitle(_("Scatter diagram: {block}").format(block=name))
        self.banner.refresh()
        self._report("")

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._is_closed = True
        self._comparison = None
        self._follow()
        if self.dialog:
            self.dialog.close()
        self.closed.emit()

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._runner.refresh()
        super().changeEvent(event)

    def _follow(self) -> None:
        """A quick run replaces the picture without a flicker; a slow one dims the old one."""
        self._preparing.forget()
        self._patience.stop()
        result = self._runner.result
        if self._is_closed or not (result or self._runner.running):
            self._show(None)
        elif result:
            axes = self.toolbar.axes if max(self.toolbar.axes) < result.data.dimensions else (0, 1)
            self._preparing.queue(partial(self._prepare, result, axes), self._arrive)
        else:
            self.toolbar.set_usable(False)
            self._patience.start(PATIENCE)

    def _prepare(self, result: Result, axes: tuple[int, int]) -> tuple[Scene, int]:
        compared = result.validity_table or self._comparison
        return Scene(result, axes), zlib.crc32(result.data.columns.data) if compared else 0

    def _arrive(self, prepared: tuple[Scene, int] | FuzzyBlockError) -> None:
        assert isinstance(prepared, tuple)
        scene, checksum = prepared
        # The comparison of counts outlives the choice of one, so that another can be tried.
        properties = self.block.properties
        settings = properties.for_stage("method") | properties.for_stage("algorithm")
        basis = (checksum, settings | {"n_clusters": None, "max_clusters": None})
        if table := scene.result.validity_table:
            self._comparison = (basis, table)
        elif self._comparison and self._comparison[0] != basis:
            self._comparison = None
        self._show(scene)

    def _show(self, scene: Scene | None) -> None:
        self.toolbar.show_scene(scene)
        self.panel.show_scene(scene, self._comparison[1] if self._comparison else None)
        self.panel.setVisible(scene is not None)
        self.plot.show_scene(scene)
        self._set_current(True)

    def _set_current(self, current: bool) -> None:
        self.plot.ci.setOpacity(1.0 if current else 0.3)
        self.panel.setEnabled(current)

    def _request(self, changes: dict[str, Any]) -> None:
        try:
            self._apply(changes)
        except FuzzyBlockError as error:
            message_box(self, explain(error)).open()

    def _edit(self) -> None:
        if self.dialog is None:
            self.dialog = PropertiesDialog(self.block, self._apply, self, self._title)
            self.dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.dialog.finished.connect(lambda: setattr(self, "dialog", None))
        self.dialog.show()
        self.dialog.activateWindow()

    def _export(self, what: str) -> None:
        plot = self.plot
        assert plot.shown is not None
        result = plot.shown.result
        if what == "save_figure":
            view = View(plot.shown.axes, plot.layers, plot.visible_box(), plot.equal_aspect)
            self.exports.save_figure(result, view)
        elif what == "save_points":
            self.exports.save_points(result)
        elif what == "save_centers":
            self.exports.save_centers(result)
        else:
            set_clipboard(for_spreadsheet(result.centers))
            self._report(_("The centres are copied."))

    def _report(self, text: str) -> None:
        gestures = _(
            "Drag to pan · scroll to zoom · Shift+drag to frame · double-click to show all"
        )
        self.footer.say(text or gestures, "plain" if text else "faint")
        if text:
            self._footer_time.start(8000)

    def _connect(self) -> None:
        commands = self.toolbar.commands
        commands["zoom_in"].triggered.connect(lambda: self.plot.zoom(_ZOOM_STEP))
        commands["zoom_out"].triggered.connect(lambda: self.plot.zoom(1 / _ZOOM_STEP))
        commands["fit"].triggered.connect(self.plot.fit)
        commands["equal"].toggled.connect(self.plot.set_equal_aspect)
        commands["properties"].triggered.connect(self._edit)
        for what in EXPORTS:
            commands[what].triggered.connect(lambda _checked, what=what: self._export(what))
        self.toolbar.axes_picked.connect(self._follow)
        self.toolbar.layers_switched.connect(self.plot.set_layers)
        self.panel.requested.connect(self._request)
        self.panel.selected.connect(self.plot.select)
        self.exports.reported.connect(self._report)
        for timer in (self._patience, self._footer_time):
            timer.setSingleShot(True)
        self._patience.timeout.connect(lambda: self._set_current(False))
        self._footer_time.timeout.connect(lambda: self._report(""))
        self._runner.changed.connect(self._follow)
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)

    def _lay_out(self) -> None:
        splitter = QSplitter()
        splitter.addWidget(self.plot)
        splitter.addWidget(self.panel)
        splitter.setStretchFactor(0, 1)
        splitter.setCollapsible(0, False)
        side = self.fontMetrics().horizontalAdvance("0" * 48)
        splitter.setSizes([1120 - side, side])
        self.footer.setContentsMargins(12, 5, 12, 6)
        self.footer.setMinimumWidth(1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.toolbar)
        layout.addWidget(self.banner)
        layout.addWidget(splitter, 1)
        layout.addWidget(self.footer)
        self.plot.setFocus()
        if screen := self.screen():
            room = screen.availableGeometry()
            self.resize(min(1120, room.width() - 40), min(720, room.height() - 60))
