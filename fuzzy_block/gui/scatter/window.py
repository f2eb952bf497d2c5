"""The window of a clustering, or of a model that is applied to another log."""

import zlib
from typing import NamedTuple

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QSplitter

from fuzzy_block.common.i18n import N_, _, ngettext
from fuzzy_block.gui.frame.exports import MODEL_EXPORTS
from fuzzy_block.gui.frame.window import BlockWindow
from fuzzy_block.gui.scatter.controls import Controls
from fuzzy_block.gui.scatter.exports import EXPORTS
from fuzzy_block.gui.scatter.panel import Panel
from fuzzy_block.gui.scatter.plot import ScatterPlot
from fuzzy_block.gui.scatter.quality import ValidityTable
from fuzzy_block.gui.scatter.selection import Selection
from fuzzy_block.gui.timeline import Lane, TimelineChart, Tracks, novelty_lane
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.table import for_spreadsheet, set_clipboard
from fuzzy_block.plotting.scene import Scene, View
from fuzzy_block.plotting.timeline import Timeline, has_timeline
from fuzzy_block.plotting.wording import moment, percent, whole
from fuzzy_block.results import Result

# Worked out on first use, which must not be on the GUI thread.
_IN_THE_PANEL = ("summary", "chosen", "lines", "validity", "k_distances")


class _Prepared(NamedTuple):
    scene: Scene
    tracks: Tracks | None
    checksum: int  # of the points


class ScatterWindow(BlockWindow):
    def __init__(self, subject: Subject) -> None:
        self._sides = QSplitter()
        super().__init__(subject, self._sides)
        self._comparison: tuple[object, ValidityTable] | None = None
        self._is_sized_by_user = False
        self._side = self.fontMetrics().horizontalAdvance("0" * 50)  # the panel's width
        self.plot, self.timeline = ScatterPlot(), TimelineChart()
        self.controls, self.panel = Controls(), Panel()
        self.timeline.set_selecting(True)
        self.selection = Selection(self.plot, self.timeline, self.panel)
        self._fill_toolbar()
        charts = QSplitter(Qt.Orientation.Vertical)
        charts.addWidget(self.plot)
        charts.addWidget(self.timeline)
        charts.setSizes([5400, 4600])
        self._sides.addWidget(charts)
        self._sides.addWidget(self.panel)
        self._sides.setStretchFactor(0, 1)
        self._sides.setCollapsible(0, False)
        self._sides.splitterMoved.connect(lambda: setattr(self, "_is_sized_by_user", True))
        self.panel.requested.connect(self.request)
        self.selection.changed.connect(self.report)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.selection.clear)
        self.plot.setFocus()
        self.begin()

    # A script may keep the window after the user has closed it, and Qt has deleted it.
    def isVisible(self) -> bool:
        return not sip.isdeleted(self) and super().isVisible()

    def close(self) -> bool:
        return sip.isdeleted(self) or super().close()

    def heading(self) -> str:
        return _("Scatter diagram: {block}")

    def charts(self) -> list[Chart]:
        return [self.plot, self.timeline]

    def hint(self) -> str:
        scene, rows = self.plot.shown, self.selection.rows
        if scene and rows is not None:
            return _describe(scene.result, len(rows), int(rows[0]), int(rows[-1]))
        if self.timeline.tracks:
            return _(
                "Drag along the timeline, or Ctrl+drag on the scatter, to select · scroll to zoom"
                " · right-drag to pan · double-click to show all"
            )
        return super().hint()

    def view(self) -> View:
        plot, timeline = self.plot, self.timeline
        assert plot.shown is not None
        is_open = timeline.tracks is not None and not timeline.visibleRegion().isEmpty()
        span = timeline.span if is_open else None
        box = plot.visible_box()
        return View(plot.shown.axes, plot.layers, box, plot.equal_aspect, span, is_open)

    def prepare(self, result: Result) -> _Prepared:
        axes = [result.names.index(name) for name in self.controls.picked if name in result.names]
        is_picked = len(set(axes)) == 2 and len(result.names) > 2
        scene = Scene(result, (axes[0], axes[1]) if is_picked else None)
        for name in _IN_THE_PANEL:
            getattr(result, name)
        compared = result.validity_table or self._comparison
        checksum = zlib.crc32(result.data.columns.data) if compared else 0
        return _Prepared(scene, _tracks(scene) if has_timeline(result) else None, checksum)

    def display(self, prepared: _Prepared | None) -> None:
        scene, tracks, _checksum = prepared or (None, None, 0)
        by_count = self._compare(prepared) if prepared else None
        self.controls.show_scene(scene)
        in_time = scene is not None and tracks is not None and scene.result.in_sequence
        self.panel.show_scene(scene, self.subject.properties, by_count, in_time=in_time)
        self.panel.setVisible(scene is not None)
        self.timeline.setVisible(tracks is not None)
        self.timeline.show_tracks(tracks)
        self.plot.y_axis.setWidth(self.timeline.y_axis.fixedWidth if tracks else None)
        self.plot.show_scene(scene)
        self.selection.follow(scene)
        if scene is None:
            return
        commands = self.toolbar.commands
        commands["save_episodes"].setEnabled(scene.result.in_sequence)
        for name in ("export_c", "export_fmu"):
            commands[name].setEnabled("graded" in scene.result.offers)
        if not self._is_sized_by_user:
            self._side = min(max(self.panel.full_width(), self._side), self.width() // 2)
            self._sides.setSizes(
                [self.width() - self._sides.handleWidth() - self._side, self._side]
            )

    def _compare(self, prepared: _Prepared) -> ValidityTable | None:
        """The comparison of counts outlives the choice of one, so that another can be tried."""
        properties = self.subject.properties
        settings = properties.for_stage("method") | properties.for_stage("algorithm")
        basis = (prepared.checksum, settings | {"n_clusters": None, "max_clusters": None})
        if table := prepared.scene.result.validity_table:
            self._comparison = (basis, table)
        elif self._comparison and self._comparison[0] != basis:
            self._comparison = None
        return self._comparison[1] if self._comparison else None

    def _copy_centers(self) -> None:
        set_clipboard(for_spreadsheet(self.subject.result.centers))
        self.report(_("The centres are copied."))

    def _fill_toolbar(self) -> None:
        toolbar, commands = self.toolbar, self.toolbar.commands
        for name in ("equal", "select"):
            toolbar.middle.addWidget(toolbar.button(name))
            commands[name].setCheckable(True)
        toolbar.middle.addWidget(self.controls, 1)
        self.offer(EXPORTS)
        self.offer({key: MODEL_EXPORTS[key] for key in ("save_model", "export_c", "export_fmu")})
        toolbar.offer({"copy_centers": N_("Copy the centres")})
        commands["equal"].toggled.connect(self.plot.set_equal_aspect)
        commands["select"].toggled.connect(self.plot.set_selecting)
        commands["copy_centers"].triggered.connect(self._copy_centers)
        self.controls.axes_picked.connect(self.redraw)
        self.controls.layers_switched.connect(self.plot.set_layers)


def _tracks(scene: Scene) -> Tracks:
    """The signals of the scatter come first, since few lanes are in view at once."""
    result, timeline = scene.result, Timeline(scene.result)
    signals = sorted(timeline.signals, key=lambda column: column not in scene.axes)
    lanes = [Lane(result.names[k], [result.data.columns[k]]) for k in signals]
    if "novelty" in result.offers:
        lanes.insert(2, novelty_lane(result.novelty))
    return Tracks(timeline.axis, lanes, [timeline])


def _describe(result: Result, count: int, first: int, last: int) -> str:
    points = ngettext("{count} point", "{count} points", count).format(count=whole(count))
    parts = [_("Selected: {points}").format(points=points), percent(count / result.data.count)]
    if result.times is not None:
        parts.append(" – ".join(moment(result, row) for row in dict.fromkeys((first, last))))
    return " · ".join([*parts, _("Esc clears the selection")])
