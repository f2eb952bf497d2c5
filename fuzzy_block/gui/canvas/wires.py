"""How a wire looks, and how a link does."""

from collections.abc import Sequence
from itertools import pairwise

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF
from PyQt6.QtWidgets import QGraphicsItem

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.card import Port, color, link_color
from fuzzy_block.gui.canvas.routing import End, route
from fuzzy_block.gui.canvas.text import font
from fuzzy_block.schematic.types import MODEL

_ARCH = 60  # how far a link runs straight out of a block


class WireItem(QGraphicsItem):
    """Solid while it carries values, and dashed while it does not.

    Either end may be loose, while the wire is being drawn.
    """

    def __init__(self, source: Port | QPointF, target: Port | QPointF) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemIsSelectable)
        self.source, self.target = source, target
        self.corners: list[QPointF] = []
        self.branches: Sequence[WireItem] = ()  # all that leave the same output
        self._path = self._outline = QPainterPath()

    def lay(self, frames: Sequence[QRectF] = (), wires: Sequence[QRectF] = ()) -> None:
        self.prepareGeometryChange()
        self._path = self._route(frames, wires)
        self._outline = QPainterPathStroker(QPen(Qt.GlobalColor.black, 10)).createStroke(self._path)

    def shape(self) -> QPainterPath:
        return self._outline

    def boundingRect(self) -> QRectF:
        return self._outline.boundingRect().adjusted(0, -30, 80, 0)  # a link's label lies there

    def paint(self, painter: QPainter | None, *unused: object) -> None:
        assert painter is not None
        if self.isSelected():
            halo = color("busy")
            halo.setAlpha(70)
            painter.strokePath(self._path, QPen(halo, 8, join=Qt.PenJoinStyle.RoundJoin))
        source, target = self.source, self.target
        has_values = isinstance(source, Port) and source.card.block.result is not None
        self._stroke(painter, live=has_values and isinstance(target, Port))

    def _route(self, frames: Sequence[QRectF], wires: Sequence[QRectF]) -> QPainterPath:
        start = _end(self.source)
        if self.branches and (first := self.branches[0]) is not self and first.corners[2:]:
            start = start._replace(turn=first.corners[1].x() - start.point.x())
        self.corners = route(start, _end(self.target), frames, wires)
        path = QPainterPath()
        path.addPolygon(QPolygonF(self.corners))
        return path

    def _stroke(self, painter: QPainter, *, live: bool) -> None:
        ink = color("busy" if live else "quiet")
        style = Qt.PenStyle.SolidLine if live else Qt.PenStyle.DashLine
        pen = QPen(ink, 2, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(self._path, pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        for corner in self.corners[1:-1]:
            if len(set().union(*(wire._ways_from(corner) for wire in self.branches))) > 2:
                painter.drawEllipse(corner, 3.5, 3.5)  # a branch, as against a crossing

    def _ways_from(self, point: QPointF) -> set[tuple[bool, ...]]:
        """The directions in which the wire leaves `point`, if it goes through it."""
        ways: set[tuple[bool, ...]] = set()
        for a, b in pairwise(corner - point for corner in self.corners):
            if a.manhattanLength() + b.manhattanLength() <= (b - a).manhattanLength() + 0.01:
                ends = (end for end in (a, b) if not end.isNull())
                ways |= {(end.x() > 0, end.x() < 0, end.y() > 0) for end in ends}
        return ways


class LinkItem(WireItem):
    """A dotted curve from a block to the top of one that uses its model."""

    def _route(self, frames: Sequence[QRectF], wires: Sequence[QRectF]) -> QPainterPath:
        end, frame = _end(self.target).point, _end(self.source).frame
        if end.y() > frame.bottom():
            start = QPointF(frame.center().x(), frame.bottom())
            reach = max(_ARCH / 2, (end.y() - start.y()) / 2)
            handles = start + QPointF(0, reach), end - QPointF(0, reach)
        else:
            start = QPointF(frame.center().x(), frame.top())
            top = min(start.y(), end.y()) - _ARCH
            handles = QPointF(start.x(), top), QPointF(end.x(), top)
        path = QPainterPath(start)
        path.cubicTo(*handles, end)
        return path

    def _stroke(self, painter: QPainter, *, live: bool) -> None:
        pen = QPen(link_color() if live else color("quiet"), 3, cap=Qt.PenCapStyle.RoundCap)
        pen.setDashPattern([0.01, 2.3])
        painter.strokePath(self._path, pen)
        painter.setPen(pen.color())
        painter.setFont(font(12))
        # On the side that the curve does not come from.
        end, label = self._path.pointAtPercent(1), _(MODEL)
        from_right = self._path.pointAtPercent(0).x() > end.x()
        shift = -12 - painter.fontMetrics().horizontalAdvance(label) if from_right else 12
        painter.drawText(end + QPointF(shift, -9), label)


def wire_item(source: Port | QPointF, target: Port | QPointF) -> WireItem:
    is_link = any(isinstance(end, Port) and end.is_link for end in (source, target))
    return (LinkItem if is_link else WireItem)(source, target)


def _end(end: Port | QPointF) -> End:
    if isinstance(end, QPointF):
        return End(end, QRectF(end, end))
    if end.is_link:
        return End(end.point, end.card.frame)
    card = end.card
    side = [port for port in card.ports() if port.is_input == end.is_input and not port.is_link]
    passed = [port.place for port in side if card.is_wired(port)]
    above, below = sum(p < end.place for p in passed), sum(p > end.place for p in passed)
    return End(end.point, card.frame, above, below)
