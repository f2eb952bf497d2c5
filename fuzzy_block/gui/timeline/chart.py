"""The timeline as a widget: zoom, pan and hover along time, and as many lanes as there is room."""

from functools import partial

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QScrollBar

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.timeline.painting import Lanes
from fuzzy_block.gui.timeline.tracks import Picture, Tracks, picture_of
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.chart import SelectingChart
from fuzzy_block.plotting.scene import Box, padded

_LANE = 3.2  # the least height of a lane, in lines of text
_FEW = 50  # samples, whose dots at the two ends need a margin


class TimelineChart(SelectingChart):
    """The picture is prepared off the GUI thread; until then the last one moves."""

    def __init__(self) -> None:
        super().__init__()
        self.tracks: Tracks | None = None
        self._selected: Ints | None = None
        self._tracing = Background(self)
        self.lanes, self.scroll_bar = Lanes(self), QScrollBar(self)
        self.scroll_bar.hide()
        self.ci.setContentsMargins(10, 8, 18, 4)
        self.setMinimumHeight(round((_LANE + 4.5) * self.lanes.line_height))
        self.view.setMouseEnabled(x=True, y=False)
        self.view.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minYRange=1)
        self.y_axis.setWidth(self.fontMetrics().horizontalAdvance("0" * 9))
        self.y_axis.setOpacity(0)  # it only keeps the room for each lane's own numbers
        self.x_axis.setGrid(False)
        self.x_axis.setStyle(tickLength=4, tickAlpha=255, hideOverlappingLabels=30)
        self.view.sigRangeChanged.connect(self._trace)
        self.view.sigResized.connect(self._trace)
        self.scroll_bar.valueChanged.connect(self._trace)
        self.refresh()

    @property
    def busy(self) -> bool:
        return self._tracing.busy

    @property
    def span(self) -> tuple[float, float]:
        return self.visible_box()[:2]

    def show_tracks(self, tracks: Tracks | None) -> None:
        """The zoom is kept if the time is the same."""
        self._tracing.forget()
        self.tracks, self._selected = tracks, None
        self.lanes.axis, self.lanes.row = tracks and tracks.axis, None
        self.ci.setVisible(tracks is not None)
        if tracks is None:
            self._draw(Picture())
        else:
            axis = tracks.axis
            bounds = Box(*(padded(*axis.bounds) if len(axis.x) <= _FEW else axis.bounds), 0.0, 1.0)
            self.x_axis.find_ticks = axis.ticks
            if bounds != self.bounds:
                self._draw(Picture())
                self.set_bounds(bounds)
            self.set_names(axis.label, "")
        self._trace()

    def highlight(self, rows: Ints | None) -> None:
        self._selected = rows
        self._trace()

    def point_out(self, row: int | None) -> None:
        if row != self.lanes.row:
            self.lanes.row = row
            self.lanes.update()

    def reveal(self, rows: range) -> None:
        """Bring some rows into view, and zoom in if they are too few to see."""
        assert self.tracks is not None
        x, (left, right) = self.tracks.axis.x, self.span
        start, end = sorted((x[rows.start], x[min(rows.stop, len(x) - 1)]))
        if end > start and (start < left or end > right or end - start < (right - left) / 100):
            shares = [(place - self.bounds.left) / self.bounds.width for place in (start, end)]
            self.view.setXRange(*shares, padding=2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.point_under(event.position())
        is_idle = event.buttons() == Qt.MouseButton.NoButton
        self._hover(
            self.tracks.axis.row_at(point[0]) if self.tracks and point and is_idle else None
        )

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._hover(None)

    def _hover(self, row: int | None) -> None:
        self.point_out(row)
        self.hovered.emit(row)

    def _trace(self) -> None:
        tracks, line, bar = self.tracks, self.lanes.line_height, self.scroll_bar
        if tracks is None:
            bar.hide()
            return
        room = max(1, int((self.view.height() / line - len(tracks.regimes)) / _LANE))
        bar.setRange(0, max(len(tracks.lanes) - room, 0))
        bar.setPageStep(room)
        bar.setGeometry(self.width() - 15, round(self.view.y()), 14, round(self.view.height()))
        bar.setVisible(bar.maximum() > 0)
        lanes = slice(bar.value(), bar.value() + room)
        pixels = max(1, round(self.view.width() * self.devicePixelRatioF()))
        self._tracing.skip_waiting()
        work = partial(picture_of, tracks, lanes, *self.span, pixels, self._selected)
        self._tracing.queue(work, self._draw)
        self.lanes.update()

    def _draw(self, picture: Picture | FuzzyBlockError) -> None:
        assert isinstance(picture, Picture)
        self.lanes.picture = picture
        self.lanes.update()
