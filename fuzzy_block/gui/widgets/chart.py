"""A pair of axes in the colours of the theme.

Items are placed in shares of the chart's bounds, not in data units: Qt's transforms lose
timestamps and nanoseconds alike.
"""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPalette, QPen
from PyQt6.QtWidgets import QApplication, QRubberBand

from fuzzy_block.common.arrays import Floats
from fuzzy_block.plotting.scene import Box
from fuzzy_block.plotting.ticks import Ticks, number_ticks

VEIL = 0.75  # the opacity of what covers the rows that are not selected

_WIDEST_VIEW = 1e4  # times the bounds
_FINEST_VIEW = 1e-11  # of the values in view, which have 16 digits
_CLICK = 3  # pixels by which the pointer may slip


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Its name is followed by what the labels of its ticks leave out."""

    start, span, name = 0.0, 1.0, ""
    find_ticks: Callable[[float, float, float], Ticks] = staticmethod(number_ticks)

    def linkedViewChanged(self, view: Any, newRange: Any = None) -> None:
        upright = self.orientation == "left"
        low, high = (self.start + share * self.span for share in view.viewRange()[upright])
        if upright:
            ticks = self.find_ticks(low, high, min(max(view.height() / 40, 4), 12))
        else:
            ticks = self.find_ticks(low, high, max(view.width() / 56, 2))
            room = max(map(len, ticks.labels), default=0) * 8 + 24
            ticks = self.find_ticks(low, high, min(max(view.width() / room, 2), 14))
        self.setRange(low, high)
        self.setTicks([list(zip(ticks.places, ticks.labels, strict=True))])
        title = html.escape(" · ".join(filter(None, (self.name, ticks.note))))
        if title != self.labelText:
            self.setLabel(title)


class _View(pg.ViewBox):  # type: ignore[misc]
    bounds = Box(0, 1, 0, 1)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            framing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.setMouseMode(self.RectMode if framing else self.PanMode)
        if event.button() == Qt.MouseButton.RightButton:
            event.accept()
            shift = self.mapToView(event.lastPos()) - self.mapToView(event.pos())
            self.translateBy(x=shift.x(), y=shift.y() * self.mouseEnabled()[1])
        else:
            super().mouseDragEvent(event, axis)

    def scaleBy(self, s: Any = None, center: Any = None, x: Any = None, y: Any = None) -> None:
        factors = np.array([factor or 1.0 for factor in (s or (x, y))])
        spans = np.ptp(self.viewRange(), axis=1) * factors
        sizes = np.abs(self.bounds).reshape(2, 2).max(axis=1)
        finest = _FINEST_VIEW * sizes / (self.bounds.width, self.bounds.height)
        too_fine = ((spans < finest) & (factors < 1)).any()
        if not (too_fine or ((spans > _WIDEST_VIEW) & (factors > 1)).any()):
            super().scaleBy(s, center, x, y)


class Chart(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self, *, zoomable: bool) -> None:
        self._is_built = False
        super().__init__()
        self.view = _View(enableMenu=False, enableMouse=zoomable, defaultPadding=0)
        self.view.disableAutoRange()
        self.x_axis, self.y_axis = _Axis("bottom"), _Axis("left")
        self.ci.setContentsMargins(10, 12, 14, 8)
        self.ci.setSpacing(0)
        self.addItem(self.y_axis, 0, 0)
        self.addItem(self.view, 0, 1)
        self.addItem(self.x_axis, 1, 1)
        for axis in (self.x_axis, self.y_axis):
            axis.enableAutoSIPrefix(False)
            axis.linkToView(self.view)
            axis.setGrid(255)
            axis.setZValue(-1000)
            axis.setStyle(tickTextOffset=6, tickAlpha=85, hideOverlappingLabels=12)

    @property
    def busy(self) -> bool:
        """Whether a part of the picture is still being prepared."""
        return False

    @property
    def bounds(self) -> Box:
        bounds: Box = self.view.bounds
        return bounds

    def set_bounds(self, bounds: Box) -> None:
        self.view.bounds = bounds
        self.x_axis.start, self.x_axis.span = bounds.left, bounds.width
        self.y_axis.start, self.y_axis.span = bounds.bottom, bounds.height
        self.fit()
        self.set_names(self.x_axis.name, self.y_axis.name)

    def fit(self) -> None:
        self.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def zoom(self, factor: float) -> None:
        x, y = (1 / factor if moves else 1.0 for moves in self.view.mouseEnabled())
        self.view.scaleBy((x, y))

    def visible_box(self) -> Box:
        corners = self.bounds.at(np.transpose(self.view.viewRange()))
        return Box(*corners.T.ravel().tolist())

    def pixels_of(self, points: Floats) -> Floats:
        """N x 2 points in data units as positions within `view`."""
        width, height = float(self.view.width()), float(self.view.height())
        return self.visible_box().shares(points) * (width, -height) + (0, height)

    def point_under(self, position: QPointF) -> tuple[float, float] | None:
        """A position in the widget as a point in data units, if it is inside the axes."""
        inside = self.view.sceneBoundingRect().contains(self.mapToScene(position.toPoint()))
        return self.point_at(position) if inside else None

    def point_at(self, position: QPointF) -> tuple[float, float]:
        share = self.view.mapSceneToView(self.mapToScene(position.toPoint()))
        x, y = self.bounds.at(np.array([share.x(), share.y()]))
        return x, y

    def set_names(self, x: str, y: str) -> None:
        for axis, name in ((self.x_axis, x), (self.y_axis, y)):
            axis.name = name
            axis.setLabel(color=self.colour(QPalette.ColorRole.Text).name())
            axis.linkedViewChanged(self.view)

    def colour(self, role: QPalette.ColorRole) -> QColor:
        return QApplication.palette().color(role)

    def pen(self, colour: QColor, width: float, **style: object) -> QPen:
        """`width` is in logical pixels; pyqtgraph's own is in the screen's."""
        pen: QPen = pg.mkPen(colour, width=width * self.devicePixelRatioF(), **style)
        return pen

    def refresh(self) -> None:
        """Take up the language and the theme. A subclass calls this once it is built."""
        self._is_built = True
        role = QPalette.ColorRole
        self.setBackground(self.colour(role.Base))
        for axis in (self.x_axis, self.y_axis):
            axis.setPen(self.colour(role.Mid))
            axis.setTextPen(self.colour(role.PlaceholderText))
        accent = self.colour(role.Accent)
        self.view.rbScaleBox.setPen(pg.mkPen(accent))
        accent.setAlpha(36)
        self.view.rbScaleBox.setBrush(accent)
        self.set_names(self.x_axis.name, self.y_axis.name)

    def changeEvent(self, event: QEvent) -> None:
        changes = (QEvent.Type.LanguageChange, QEvent.Type.PaletteChange)
        if self._is_built and event.type() in changes:
            self.refresh()
        super().changeEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self.fit()


class Overlay(pg.GraphicsWidget):  # type: ignore[misc]
    """Covers a chart's view, and paints in its pixels."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart.view)
        self.chart = chart
        self.setZValue(10)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        chart.view.sigResized.connect(self._cover)

    def _cover(self) -> None:
        self.resize(self.chart.view.size())


class SelectingChart(Chart):
    """A drag selects a box after `set_selecting` or while Ctrl is held; otherwise it pans."""

    boxed = pyqtSignal(Box)  # at every step of the drag
    clicked = pyqtSignal(float, float)
    hovered = pyqtSignal(object)  # a row, or None

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self._selects = False
        self._pressed: QPointF | None = None
        self._is_boxing = False
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)

    def set_selecting(self, selects: bool) -> None:
        self._selects = selects
        shape = Qt.CursorShape
        self.viewport().setCursor(shape.CrossCursor if selects else shape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = event.position() if is_left and self.point_under(event.position()) else None
        keys, key = event.modifiers(), Qt.KeyboardModifier
        wanted = keys == key.ControlModifier or (self._selects and keys == key.NoModifier)
        self._is_boxing = wanted and self._pressed is not None
        if not self._is_boxing:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_boxing:
            super().mouseMoveEvent(event)
        elif self._pressed is not None and (self._band.isVisible() or self._has_moved(event)):
            corners = [self.point_at(self._pressed), self.point_at(event.position())]
            frame = QRectF(self._pressed, event.position()).normalized()
            if not self.view.mouseEnabled()[1]:
                frame.setTop(self.view.y())
                frame.setHeight(self.view.height())
            self._band.setGeometry(frame.toRect())
            self._band.show()
            self.boxed.emit(Box(*np.sort(corners, axis=0).T.ravel().tolist()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_boxing:
            super().mouseReleaseEvent(event)
        if self._pressed is not None and not (self._band.isVisible() or self._has_moved(event)):
            self.clicked.emit(*self.point_at(self._pressed))
        self._pressed, self._is_boxing = None, False
        self._band.hide()

    def _has_moved(self, event: QMouseEvent) -> bool:
        assert self._pressed is not None
        return (event.position() - self._pressed).manhattanLength() > _CLICK
