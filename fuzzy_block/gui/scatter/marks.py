"""The numbered centres, the labels of lines and the rings that point things out."""

from functools import cache

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPen, QPixmap

from fuzzy_block.common.arrays import Floats
from fuzzy_block.gui.widgets.chart import Chart, Overlay
from fuzzy_block.plotting.badges import PIN_DIAMETER, place_badges
from fuzzy_block.plotting.colours import HUES, INK_ON_HUES, line_colour
from fuzzy_block.plotting.layers import Outline
from fuzzy_block.plotting.scene import Scene


class Marks(Overlay):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.shown: Scene | None = None
        self.selected: list[int] = []  # clusters
        self.hovered: Floats | None = None  # a point in data units
        self.levels: list[tuple[float, float, Outline]] = []  # where lines have their labels

    def paint(self, painter: QPainter, *options: object) -> None:
        if (scene := self.shown) is None:
            return
        chart = self.chart
        ink, paper = chart.colour(QPalette.ColorRole.Text), chart.colour(QPalette.ColorRole.Base)
        centers = chart.pixels_of(scene.centers)
        badges = place_badges(centers, scene.result.sizes, self.width(), self.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._label_levels(painter, scene, ink, paper)
        painter.setPen(QPen(ink, 1))
        for cluster in badges.pinned:
            if cluster in badges.numbered:
                painter.drawLine(QPointF(*centers[cluster]), QPointF(*badges.numbered[cluster]))
            painter.drawPixmap(
                QPointF(*centers[cluster] - PIN_DIAMETER),
                _pin(HUES[scene.hues[cluster]], ink.name(), chart.devicePixelRatioF()),
            )
        font = QFont(chart.font())
        font.setBold(True)
        for cluster, (x, y) in badges.numbered.items():
            hue, radius = scene.hues[cluster], badges.diameter / 2
            _disc(painter, x, y, radius + 2, QPen(Qt.PenStyle.NoPen), paper)
            _disc(painter, x, y, radius, QPen(ink, 1.2), QColor(HUES[hue]))
            font.setPixelSize(round(badges.font_size(cluster)))
            painter.setFont(font)
            painter.setPen(QColor(INK_ON_HUES[hue]))
            painter.drawText(
                QRectF(x - 20, y - 20, 40, 40), Qt.AlignmentFlag.AlignCenter, str(cluster + 1)
            )
        rings = [(centers[cluster], badges.diameter / 2 + 6) for cluster in self.selected]
        if self.hovered is not None:
            rings.append((chart.pixels_of(self.hovered), 7.0))
        for (x, y), radius in rings:
            if np.abs([x, y]).max() < 1e5:
                for pen in (QPen(paper, 4.5), QPen(ink, 2)):
                    _disc(painter, x, y, radius, pen, QColor(0, 0, 0, 0))

    def _label_levels(self, painter: QPainter, scene: Scene, ink: QColor, paper: QColor) -> None:
        font = QFont(self.chart.font())
        font.setPixelSize(11)
        painter.setFont(font)
        for x, y, outline in self.levels:
            place = QRectF(0, 0, 24, 13)
            place.moveCenter(QPointF(*self.chart.pixels_of(np.array([x, y]))))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paper)
            painter.drawRoundedRect(place, 4, 4)
            painter.setPen(QColor(line_colour(scene.hues[outline.cluster], ink.name())))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, outline.label)


@cache
def swatch(colour: str) -> QIcon:
    return QIcon(_pin(colour, colour, 8.0))


@cache
def _pin(colour: str, ink: str, density: float) -> QPixmap:
    side = round(2 * PIN_DIAMETER * density)
    picture = QPixmap(side, side)
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        middle = PIN_DIAMETER
        _disc(painter, middle, middle, middle / 2, QPen(QColor(ink), 1.2), QColor(colour))
    return picture


def _disc(painter: QPainter, x: float, y: float, radius: float, pen: QPen, fill: QColor) -> None:
    painter.setPen(pen)
    painter.setBrush(fill)
    painter.drawEllipse(QPointF(x, y), radius, radius)
