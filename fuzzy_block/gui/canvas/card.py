"""How a block looks: a card with a title, ports, a body and a line of state."""

from collections.abc import Set
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from PyQt6.QtWidgets import QApplication, QGraphicsItem

from fuzzy_block.gui.canvas.face import Tone, face_of
from fuzzy_block.gui.canvas.layout import HEADER, LARGEST, MARGIN, WIDTH, Layout, port_height
from fuzzy_block.gui.icons import block_svg
from fuzzy_block.gui.runner import RunningBlock
from fuzzy_block.gui.theme import is_dark, status_color
from fuzzy_block.schematic.types import MODEL
from fuzzy_block.schematic.types.base import NUMBERED

_CORNER = 8


def color(tone: Tone) -> QColor:
    palette = QApplication.palette()
    if tone == "text":
        return palette.text().color()
    if tone == "quiet":
        return palette.placeholderText().color()
    return palette.accent().color() if tone == "busy" else status_color(tone)


def link_color() -> QColor:
    return QColor("#e88bb0" if is_dark() else "#c2527f")


class Port(NamedTuple):
    """An input or an output of a card, or the place of its link."""

    card: Card
    name: str
    is_input: bool

    @property
    def is_link(self) -> bool:
        return self.name == MODEL

    @property
    def place(self) -> int:
        entry = self.card.block.entry
        return (entry.inputs if self.is_input else entry.outputs).index(self.name)

    @property
    def offset(self) -> QPointF:
        body = self.card.layout.body
        if self.is_link:
            return QPointF(WIDTH / 2, 0 if self.is_input else body.bottom())
        return QPointF(0 if self.is_input else body.right(), port_height(self.place))

    @property
    def point(self) -> QPointF:
        return self.card.pos() + self.offset


class Card(QGraphicsItem):
    def __init__(self, block: RunningBlock) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemIsSelectable)
        self.setZValue(1)
        self.block = block
        self.lit_port: Port | None = None  # where a wire would start or end now
        self._wired: Set[tuple[str, bool]] = frozenset()  # the name, and whether it is an input
        self._room = LARGEST
        self._lay_out()

    @property
    def frame(self) -> QRectF:
        """The card's outline on the schematic."""
        return self.layout.body.translated(self.pos())

    @property
    def menu_button(self) -> QRectF:
        return QRectF(self.layout.body.right() - 32, 6, 24, 24)

    @property
    def inputs(self) -> tuple[str, ...]:
        """Of numbered inputs, those up to the last one in use, and one more."""
        inputs = self.block.entry.inputs
        if inputs != NUMBERED:
            return inputs
        used = (place for place, name in enumerate(inputs) if (name, True) in self._wired)
        return inputs[: max(used, default=0) + 2]

    def ports(self) -> list[Port]:
        """Those that are drawn. A link has no port where it starts."""
        entry = self.block.entry
        ends = (*self.inputs, MODEL) if entry.model_property else self.inputs
        return [
            *(Port(self, n, True) for n in ends),
            *(Port(self, n, False) for n in entry.outputs),
        ]

    def is_wired(self, port: Port) -> bool:
        return (port.name, port.is_input) in self._wired

    def follow(self, wired: Set[tuple[str, bool]], room: QSizeF) -> None:
        self.setPos(*self.block.entry.position)
        if (wired, room) != (self._wired, self._room):
            self._wired, self._room = wired, room
            self.redraw()

    def redraw(self) -> None:
        self.prepareGeometryChange()
        self._lay_out()
        self.update()

    def boundingRect(self) -> QRectF:
        return self.layout.body.adjusted(-12, -12, 12, 8)

    def paint(self, painter: QPainter | None, *unused: object) -> None:
        assert painter is not None
        layout, kind = self.layout, self.block.entry.type
        self._paint_frame(painter)
        block_svg(kind, "palette").render(painter, QRectF(MARGIN - 2, 8, 20, 20))
        if layout.icon:
            block_svg(kind, "schematic").render(painter, layout.icon)
        for box, text, style, tone, align in layout.texts:
            painter.setFont(style)
            painter.setPen(color(tone))
            painter.drawText(box, align, text)
        painter.setPen(Qt.PenStyle.NoPen)
        for centre, tone in layout.lamps:
            painter.setBrush(color(tone))
            painter.drawEllipse(centre, 4, 4)
        painter.setBrush(color("quiet"))
        for dx in (-5, 0, 5):
            painter.drawEllipse(self.menu_button.center() + QPointF(dx, 0), 1.4, 1.4)
        if self.face.progress is not None:
            bar = QRectF(0, layout.footer - 1, layout.width * self.face.progress, 3)
            painter.fillRect(bar, color("busy"))
        for port in self.ports():
            self._paint_port(painter, port)

    def _lay_out(self) -> None:
        entry, self.face = self.block.entry, face_of(self.block)
        self.layout = Layout(entry.name, self.face, self.inputs, entry.outputs, self._room)

    def _paint_frame(self, painter: QPainter) -> None:
        palette, body = QApplication.palette(), self.layout.body
        outline = QPainterPath()
        outline.addRoundedRect(body.adjusted(0.5, 0.5, -0.5, -0.5), _CORNER, _CORNER)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 28 if is_dark() else 8))
        for spread in (1, 2, 3):
            shadow = body.adjusted(-spread, 2 - spread, spread, 1 + spread)
            painter.drawRoundedRect(shadow, _CORNER + spread, _CORNER + spread)
        painter.fillPath(outline, palette.window() if is_dark() else palette.base())
        for y in (HEADER, self.layout.footer)[: 2 if self.layout.states else 1]:
            painter.fillRect(QRectF(1, y, body.width() - 2, 1), palette.midlight())
        pen = QPen(palette.mid(), 1)
        if self.isSelected():
            pen = QPen(color("busy"), 2)
        elif any(tone == "error" for tone, _state in self.face.states):
            pen = QPen(color("error"), 1)
        painter.strokePath(outline, pen)

    def _paint_port(self, painter: QPainter, port: Port) -> None:
        lit, wired = port == self.lit_port, self.is_wired(port)
        givers = self.block.sources if port.is_input else [self.block]
        live = all(giver.result is not None for giver in givers) and (wired or not port.is_input)
        ink = link_color() if port.is_link else color("busy" if lit or live else "quiet")
        painter.setPen(QPen(ink, 1.5))
        painter.setBrush(ink if wired else QApplication.palette().base())
        radius = 6.5 if lit else 4.5
        if port.is_link:
            tips = ((1, 0), (0, 1), (-1, 0), (0, -1))
            painter.drawPolygon(QPolygonF([port.offset + QPointF(*t) * (radius + 2) for t in tips]))
        else:
            painter.drawEllipse(port.offset, radius, radius)
