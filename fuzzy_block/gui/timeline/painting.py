"""Draws a timeline's picture, moved to wherever the view is now."""

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QPainter, QPalette, QPen

from fuzzy_block.common.arrays import Floats
from fuzzy_block.gui.timeline.tracks import Picture, Traced
from fuzzy_block.gui.widgets.chart import VEIL, Chart, Overlay
from fuzzy_block.plotting.colours import HUES, INK_ON_HUES, NOISE_COLOUR
from fuzzy_block.plotting.ticks import number_ticks
from fuzzy_block.plotting.timeline import Band, Timeline
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.plotting.wording import cluster_title, no_episodes, short_name

_Role = QPalette.ColorRole
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_DOTTED = 14  # pixels between samples from which each is marked
_MOST_IN_LEGEND = 8


class Lanes(Overlay):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        # The numbers of each lane stand outside the view, where its y axis would be.
        self.setParentItem(chart.ci)
        chart.view.geometryChanged.connect(lambda: self.setGeometry(chart.view.geometry()))
        self.picture = Picture()
        self.axis: TimeAxis | None = None
        self.row: int | None = None  # the one that is pointed at
        self.line_height = chart.fontMetrics().height() + 3

    def boundingRect(self) -> QRectF:
        area: QRectF = self.rect().adjusted(-self.x(), 0, 0, 0)
        return area

    def paint(self, painter: QPainter, *options: object) -> None:
        picture, chart, line = self.picture, self.chart, self.line_height
        width, height, top = self.width(), self.height(), len(picture.ribbons) * line
        painter.setFont(chart.font())
        painter.save()
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        titled = []
        for index, (regimes, bands) in enumerate(picture.ribbons):
            if not regimes.result.in_sequence:
                painter.setPen(chart.colour(_Role.PlaceholderText))
                painter.drawText(QRectF(4, index * line, width, line), _MIDDLE, no_episodes())
            for band in bands:
                ribbon = self._ribbon(band, index * line)
                self._band(painter, regimes, band, ribbon, top if index == 0 else height)
                if ribbon.width() > line:
                    titled.append((regimes, band, ribbon))
        step = (height - top) / max(len(picture.lanes), 1)
        rooms = [
            QRectF(0, top + index * step + line, width, step - line - 2)
            for index in range(len(picture.lanes))
        ]
        for traced, room in zip(picture.lanes, rooms, strict=True):
            self._curves(painter, traced, room)
        veil = chart.colour(_Role.Base)
        veil.setAlphaF(VEIL)
        veiled = self._across(np.reshape(picture.veiled, (-1, 2)))
        for start, end in veiled:
            painter.fillRect(QRectF(start, 0, end - start, height), veil)
        # One clear pixel is easily missed, so what is selected is underlined too.
        for start, end in np.r_[0, veiled.ravel(), width].reshape(-1, 2) if len(veiled) else ():
            if end - start > 0.1:
                place = QRectF(start - 0.5, height - 4, end - start + 1, 4)
                painter.fillRect(place, chart.colour(_Role.Accent))
        for regimes, band, ribbon in titled:
            self._title(painter, regimes, band, ribbon)
        if self.axis and self.row is not None:
            x = float(self._across(self.axis.x[self.row]))
            painter.setPen(QPen(chart.colour(_Role.Accent), 1))
            painter.drawLine(QLineF(x, top, x, height))
        painter.restore()
        for traced, room in zip(picture.lanes, rooms, strict=True):
            self._words(painter, traced, room)
        if self.axis and self.row is not None:
            text, corner = f" {self.axis.text(self.axis.x[self.row])} ", QRectF(0, top, width, line)
            place = painter.boundingRect(corner, Qt.AlignmentFlag.AlignRight | _MIDDLE, text)
            painter.fillRect(place, chart.colour(_Role.Base))
            painter.setPen(chart.colour(_Role.Link))
            painter.drawText(place, _MIDDLE, text)

    def _across(self, x: Floats) -> Floats:
        box = self.chart.visible_box()
        width: float = self.width()
        # Qt cannot draw to a place that is billions of pixels away.
        return np.clip((x - box.left) / box.width, -100, 100) * width

    def _ribbon(self, band: Band, y: float) -> QRectF:
        start, end = self._across(np.array(band[:2])).clip(0, self.width()).round()
        return QRectF(start, y, max(end - start, 1), self.line_height - 1)

    def _band(
        self, painter: QPainter, regimes: Timeline, band: Band, ribbon: QRectF, shaded_from: float
    ) -> None:
        known = band.cluster >= 0
        colour = QColor(HUES[regimes.hues[band.cluster]] if known else NOISE_COLOUR)
        shade = QRectF(ribbon.x(), shaded_from, ribbon.width(), self.height() - shaded_from)
        painter.fillRect(ribbon, colour)
        colour.setAlphaF(0.16 if known else 0.45)
        painter.fillRect(shade, colour if known else QBrush(colour, Qt.BrushStyle.BDiagPattern))

    def _title(self, painter: QPainter, regimes: Timeline, band: Band, ribbon: QRectF) -> None:
        known, middle = band.cluster >= 0, (band.left + band.right) / 2
        titles = (cluster_title(regimes.result, band.cluster), str(band.cluster + 1) * known)
        advance = painter.fontMetrics().horizontalAdvance
        title = next((text for text in titles if advance(text) + 6 < ribbon.width()), "")
        if any(start <= middle <= end for start, end in self.picture.veiled):
            painter.setPen(self.chart.colour(_Role.Text))
        else:
            painter.setPen(QColor(INK_ON_HUES[regimes.hues[band.cluster]] if known else "#000000"))
        painter.drawText(ribbon, Qt.AlignmentFlag.AlignCenter, title)

    def _curves(self, painter: QPainter, traced: Traced, room: QRectF) -> None:
        chart, lane = self.chart, traced.lane
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(chart.colour(_Role.Mid), 1))
        painter.drawLine(QLineF(0, room.bottom() + 2, room.width(), room.bottom() + 2))
        if lane.limit is not None:
            limit = float(_up(traced, room, np.array(lane.limit)))
            painter.setPen(QPen(chart.colour(_Role.PlaceholderText), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(0, limit, room.width(), limit))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, (times, values) in enumerate(traced.lines):
            colour = self._colour(traced, index)
            x, y = self._across(times), _up(traced, room, values)
            is_sparse = len(x) * _DOTTED < room.width()
            # Only a pen of one device pixel is quick on thousands of strokes.
            painter.setPen(QPen(colour, 1.3 if is_sparse else 0))
            painter.drawPath(pg.arrayToQPath(x, y, "finite"))
            if is_sparse:
                painter.setPen(QPen(colour, 5, cap=Qt.PenCapStyle.RoundCap))
                for dot in np.column_stack([x, y])[np.isfinite(y)]:
                    painter.drawPoint(QPointF(*dot))

    def _words(self, painter: QPainter, traced: Traced, room: QRectF) -> None:
        chart, lane, line = self.chart, traced.lane, self.line_height
        ticks = number_ticks(traced.low, traced.high, min(max(room.height() / (1.4 * line), 4), 8))
        heights = _up(traced, room, ticks.places)
        crowded = len(heights) > 1 and heights[0] - heights[1] < line - 3
        painter.setPen(chart.colour(_Role.PlaceholderText))
        for index in (0, -1) if crowded else range(len(heights)):
            place = QRectF(-self.x(), heights[index] - line / 2, self.x() - 6, line)
            painter.drawText(place, Qt.AlignmentFlag.AlignRight | _MIDDLE, ticks.labels[index])
        values = [
            "" if self.row is None else f"{curve[self.row]:.6g}".replace("-", "−")
            for curve in lane.curves[:_MOST_IN_LEGEND]
        ]
        name = " · ".join(filter(None, (short_name(lane.name), ticks.note)))
        words = [(name, chart.colour(_Role.Text))]
        for index, value in enumerate(values):
            if lane.legend:
                words.append(("━", self._colour(traced, index)))
                value = f"{short_name(lane.legend[index])} {value}"
            words.append((value, chart.colour(_Role.Text if lane.legend else _Role.Link)))
        place = QRectF(4, room.top() - line, room.width() - 4, line)
        for text, colour in words:
            painter.setPen(colour)
            used = painter.drawText(place, _MIDDLE, text)
            place.setLeft(min(used.right() + (4 if text == "━" else 14), place.right()))

    def _colour(self, traced: Traced, index: int) -> QColor:
        colours = traced.lane.colours
        return QColor(colours[index]) if colours else self.chart.colour(_Role.Text)


def _up(traced: Traced, room: QRectF, values: Floats) -> Floats:
    return room.bottom() - (values - traced.low) / (traced.high - traced.low) * room.height()
