"""The part of the schematic that is in sight: the grid, panning and zooming."""

from functools import reduce
from itertools import product

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QPainter, QPen, QPolygonF, QResizeEvent, QTransform, QWheelEvent
from PyQt6.QtWidgets import QFrame, QGraphicsView, QWidget

from fuzzy_block.gui.canvas.gestures import snapped
from fuzzy_block.gui.canvas.layout import GRID
from fuzzy_block.gui.theme import is_dark
from fuzzy_block.schematic.types.base import EXTENT

ZOOM_STEP = 1.25
_LEAST_ZOOM, _MOST_ZOOM = 0.1, 4.0
_FIT_MARGIN = 30


class Viewport(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.centre, self.zoom = QPointF(), 1.0
        self.setSceneRect(-2 * EXTENT, -2 * EXTENT, 4 * EXTENT, 4 * EXTENT)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.surface.setMouseTracking(True)

    @property
    def surface(self) -> QWidget:
        viewport = self.viewport()
        assert viewport is not None
        return viewport

    def to_screen(self, point: QPointF) -> QPointF:
        return self.viewportTransform().map(point)

    def to_schematic(self, position: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(position)

    def in_sight(self) -> QRectF:
        return self.mapToScene(self.rect()).boundingRect()

    def look_at(self, centre: QPointF, zoom: float) -> None:
        self.centre, self.zoom = centre, zoom
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(centre)

    def reveal(self, frame: QRectF) -> None:
        """Scroll no further than it takes to show this."""
        sight, frame = self.in_sight(), frame.adjusted(-GRID, -GRID, GRID, GRID)
        dx = min(frame.left() - sight.left(), max(0, frame.right() - sight.right()))
        dy = min(frame.top() - sight.top(), max(0, frame.bottom() - sight.bottom()))
        self.look_at(self.centre + QPointF(dx, dy), self.zoom)

    def zoom_by(self, factor: float, fixed: QPointF | None = None) -> None:
        zoom = min(_MOST_ZOOM, max(_LEAST_ZOOM, self.zoom * factor))
        fixed = self.centre if fixed is None else fixed
        self.look_at(fixed + (self.centre - fixed) * (self.zoom / zoom), zoom)

    def show_all(self, frames: list[QRectF]) -> None:
        """Centre on these, zooming out if they need it."""
        whole = reduce(QRectF.united, frames, QRectF())
        room = 2 * _FIT_MARGIN
        zoom = min(
            1, self.width() / (whole.width() + room), self.height() / (whole.height() + room)
        )
        self.look_at(whole.center(), max(_LEAST_ZOOM, zoom))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.look_at(self.centre, self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:  # type: ignore[override]
        turn = QPointF(event.angleDelta())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (turn.y() / 120), self.to_schematic(event.position()))
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not turn.x():
            turn = QPointF(turn.y(), 0)
        self.look_at(self.centre - turn / (2 * self.zoom), self.zoom)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:  # type: ignore[override]
        palette, sight = self.palette(), self.in_sight()
        painter.fillRect(exposed, palette.base() if is_dark() else palette.alternateBase())
        if self.zoom < 0.6:
            return
        xs = range(snapped(sight.left()), snapped(sight.right()) + 1, GRID)
        ys = range(snapped(sight.top()), snapped(sight.bottom()) + 1, GRID)
        dots = QPolygonF([QPointF(x, y) for x, y in product(xs, ys)])
        ink = palette.midlight() if is_dark() else palette.mid()
        painter.setPen(QPen(ink, 2 / self.zoom, cap=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(dots)
