"""The small plots beside the diagram, two of which set a property."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPalette

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.theme import status_color
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.plotting.scene import Box, padded
from fuzzy_block.plotting.ticks import number_ticks

_MOST_MARKED = 40  # points of a curve that are drawn as dots
_MOST_DRAWN = 1500


class CurveChart(Chart):
    """One curve over whole numbers."""

    def __init__(self) -> None:
        super().__init__(zoomable=False)
        self.x_axis.find_ticks = partial(number_ticks, whole=True)
        self.ci.setContentsMargins(8, 10, 12, 6)
        self.setMinimumHeight(150)
        self.points: Floats = np.empty((0, 2))
        self._line = pg.PlotCurveItem(antialias=True)
        self._dots = pg.ScatterPlotItem(size=6, pen=None)
        self.view.addItem(self._line)
        self.view.addItem(self._dots)

    def plot(self, x: Floats, y: Floats, heights: tuple[float, float] | None = None) -> None:
        self.points = np.column_stack([x, y])[np.isfinite(y)]
        known = self.points[:, 1] if len(self.points) else np.zeros(1)
        heights = heights or (known.min(), known.max())
        self.set_bounds(Box(*padded(x[0], max(x[-1], x[0] + 1)), *padded(*heights)))
        thinned = np.linspace(0, len(self.points) - 1, min(len(self.points), _MOST_DRAWN))
        across, up = self.bounds.shares(self.points[thinned.round().astype(int)]).T
        self._line.setData(across, up.clip(-1, 50))
        self._dots.setData(across, up)
        self._dots.setVisible(len(across) <= _MOST_MARKED)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        accent = self.colour(QPalette.ColorRole.Accent)
        self._line.setPen(self.pen(accent, 2))
        self._dots.setBrush(accent)


class HistoryChart(CurveChart):
    def show_history(self, history: Floats) -> None:
        self.plot(np.arange(1.0, len(history) + 1), history)

    def refresh(self) -> None:
        super().refresh()
        self.set_names(_("Iteration"), "")  # the caption under the chart names J


class CountChart(CurveChart):
    """A validity index by the number of clusters; a click chooses a number."""

    chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        self._counts = np.empty(0)
        self._current = pg.InfiniteLine(angle=90)
        self._current.setZValue(-1)
        self._pointed = pg.InfiniteLine(angle=90)
        for line in (self._current, self._pointed):
            self.view.addItem(line)
        self._pointed.hide()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_index(self, values: dict[int, float], current: int) -> None:
        self._counts, index = np.array(sorted(values.items()), float).T
        self.plot(self._counts, index)
        self._current.setValue((current - self.bounds.left) / self.bounds.width)

    def refresh(self) -> None:
        super().refresh()
        self.set_names(_("Number of clusters"), "")
        self._current.setPen(self.pen(status_color("warning"), 2))
        faint = self.colour(QPalette.ColorRole.PlaceholderText)
        self._pointed.setPen(self.pen(faint, 1, style=Qt.PenStyle.DashLine))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        count = self._count_under(event)
        self._pointed.setVisible(count is not None)
        self._pointed.setValue(((count or 0) - self.bounds.left) / self.bounds.width)

    def leaveEvent(self, event: Any) -> None:
        self._pointed.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (count := self._count_under(event)):
            self.chosen.emit(count)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _count_under(self, event: QMouseEvent) -> int | None:
        if point := self.point_under(event.position()):
            return int(self._counts[np.abs(self._counts - point[0]).argmin()])
        return None


class RadiusChart(CurveChart):
    """The k-distance curve; a drag or a click moves the radius."""

    chosen = pyqtSignal(float)

    def __init__(self) -> None:
        super().__init__()
        self._radius = 0.0
        self._dragging = False
        self._level = pg.InfiniteLine(angle=0)
        self._level.addMarker("o", position=0.97, size=11)
        self._label = pg.TextItem(anchor=(0, 1))
        self.view.addItem(self._level)
        self.view.addItem(self._label)
        self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)

    def show_distances(self, distances: Floats, radius: float) -> None:
        # A few far outliers would flatten the knee, which is what the user is looking for.
        usual = float(distances[int(0.98 * (len(distances) - 1))])
        top = max(min(float(distances[-1]), 3 * usual), 1.6 * radius)
        self.plot(np.linspace(0, 100, len(distances)), distances, (0.0, top))
        self._place(radius)

    def refresh(self) -> None:
        super().refresh()
        self.set_names(_("Core points, %"), _("Radius"))
        self._level.setPen(self.pen(status_color("warning"), 2))
        self._label.setColor(status_color("warning"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.point_under(event.position()) is not None
        self._dragging = inside and event.button() == Qt.MouseButton.LeftButton
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            share = self.view.mapSceneToView(self.mapToScene(event.position().toPoint())).y()
            radius = self.bounds.bottom + min(share, 1) * self.bounds.height
            self._place(float(f"{max(radius, self.bounds.top / 500):.3g}"))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.chosen.emit(self._radius)

    def _place(self, radius: float) -> None:
        self._radius = radius
        share = (radius - self.bounds.bottom) / self.bounds.height
        self._level.setValue(share)
        self._label.setText(f"{radius:.4g}")
        self._label.setAnchor((0, share < 0.8))
        self._label.setPos(0.02, share)
