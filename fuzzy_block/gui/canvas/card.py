"""How a block looks: a card with a title, ports, a body and a line of state."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PyQt6.QtWidgets import QApplication
from pyqtgraph import GraphicsObject

from fuzzy_block.gui.canvas.text import font, shortened, wrap
from fuzzy_block.gui.icons import block_svg
from fuzzy_block.gui.theme import is_dark, status_color

if TYPE_CHECKING:
    from fuzzy_block.gui.canvas.nodes import BlockNode

WIDTH, HEADER, PORT_PITCH = 280, 36, 20
_FIRST_PORT, _BODY_END, _LINE, _MARGIN, _ICON, _CORNER = 60, 106, 16, 12, 56, 8
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

type Tone = Literal["text", "quiet", "busy", "success", "warning", "error"]


@dataclass
class Face:
    """What a block has to say."""

    heading: str = ""
    detail: str = ""
    path: str = ""  # for the tooltip
    table: list[list[str]] = field(default_factory=list)  # by column; replaces heading and detail
    states: list[tuple[Tone, str]] = field(default_factory=list)
    progress: float | None = None


class _Text(NamedTuple):
    box: QRectF
    text: str
    style: QFont
    tone: Tone = "text"
    align: Qt.AlignmentFlag = _LEFT


def color(tone: Tone) -> QColor:
    palette = QApplication.palette()
    if tone == "text":
        return palette.text().color()
    if tone == "quiet":
        return palette.placeholderText().color()
    return palette.accent().color() if tone == "busy" else status_color(tone)


class Card(GraphicsObject):  # type: ignore[misc]
    def __init__(self, node: BlockNode[Any]) -> None:
        self.body = QRectF(0, 0, WIDTH, _BODY_END)
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemIsSelectable)
        self.node = node
        self.face = Face()
        self.lit_port: str | None = None  # where a wire would start or end now
        self._texts: list[_Text] = []
        self._lamps: list[tuple[QPointF, Tone]] = []
        self._footer = float(_BODY_END)

    def updateTerminals(self) -> None:
        """Called by the flowchart. The card paints its ports, so the stock ones are hidden."""
        for terminal in self.node.terminals.values():
            terminal.graphicsItem().hide()

    @property
    def frame(self) -> QRectF:
        """The card's outline on the schematic."""
        return self.body.translated(self.pos())

    @property
    def menu_button(self) -> QRectF:
        return QRectF(self.body.right() - 32, 6, 24, 24)

    def port_point(self, port: str) -> QPointF:
        x = self.body.right() if port in self.node.outputs() else 0
        return QPointF(x, _FIRST_PORT + PORT_PITCH * list(self.node.terminals).index(port))

    def boundingRect(self) -> QRectF:
        return self.body.adjusted(-12, -6, 12, 8)

    def set_face(self, face: Face) -> None:
        self.prepareGeometryChange()
        self.face, self._texts, self._lamps = face, [], []
        left = 32 if self.node.inputs() else _MARGIN
        width, self._footer = self._lay_table(left) if face.table else self._lay_summary(left)
        title = shortened(self.node.entry.name, font(13, bold=True), width - 72)
        self._texts.append(_Text(QRectF(38, 0, width - 68, HEADER), title, font(13, bold=True)))
        y = self._footer + 1
        for tone, state in face.states:
            y += 6
            self._lamps.append((QPointF(_MARGIN + 4, y + _LINE / 2), tone))
            ink: Tone = tone if tone in ("warning", "error") else "quiet"
            for line in wrap(state, font(12), width - 38, 8):
                self._texts.append(_Text(QRectF(28, y, width - 32, _LINE), line, font(12), ink))
                y += _LINE
        self.body = QRectF(0, 0, width, y + 7 if face.states else self._footer)
        for port in self.node.terminals:
            point, is_input = self.port_point(port), port in self.node.inputs()
            box = QRectF(point.x() + (11 if is_input else -31), point.y() - 11, 20, 20)
            self._texts.append(_Text(box, port, font(12), "quiet", _LEFT if is_input else _RIGHT))
        self.update()

    def _lay_summary(self, left: float) -> tuple[float, float]:
        x = left + _ICON + 10
        room = WIDTH - x - (26 if self.node.outputs() else _MARGIN)
        lines: list[tuple[str, Tone]]
        lines = [(line, "text") for line in wrap(self.face.heading, font(12), room, 2)]
        lines += [
            (line, "quiet") for line in wrap(self.face.detail, font(12), room, 3 - len(lines))
        ]
        top = (HEADER + _BODY_END - _LINE * len(lines)) / 2
        for row, (line, tone) in enumerate(lines):
            self._texts.append(
                _Text(QRectF(x, top + row * _LINE, room + 4, _LINE), line, font(12), tone)
            )
        return WIDTH, _BODY_END

    def _lay_table(self, left: float) -> tuple[float, float]:
        """The first row and the first column are headings."""
        measure = QFontMetricsF(font(12)).horizontalAdvance
        columns = self.face.table
        widths = [max(map(measure, column)) + 14 for column in columns]
        width = max(WIDTH, PORT_PITCH * -int(-(left + sum(widths) + 16) // PORT_PITCH))
        spare = (width - 16 - left - sum(widths)) / (len(columns) - 1)
        for index, (column, room) in enumerate(zip(columns, widths, strict=True)):
            box = QRectF(left, HEADER + 6, room + (spare if index else 0), 18)
            for row, cell in enumerate(column):
                tone: Tone = "text" if row and index else "quiet"
                self._texts.append(_Text(box.translated(0, 18 * row), cell, font(12), tone, _RIGHT))
            left = box.right()
        return width, max(_BODY_END, HEADER + 14 + 18 * len(columns[0]))

    def paint(self, painter: QPainter, *unused: object) -> None:
        self._paint_frame(painter)
        kind = self.node.entry.type
        block_svg(kind, "palette").render(painter, QRectF(_MARGIN - 2, 8, 20, 20))
        if not self.face.table:
            corner = QPointF(32 if self.node.inputs() else _MARGIN, HEADER + 7)
            block_svg(kind, "schematic").render(
                painter, QRectF(corner, corner + QPointF(_ICON, _ICON))
            )
        for box, text, style, tone, align in self._texts:
            painter.setFont(style)
            painter.setPen(color(tone))
            painter.drawText(box, align, text)
        painter.setPen(Qt.PenStyle.NoPen)
        for centre, tone in self._lamps:
            painter.setBrush(color(tone))
            painter.drawEllipse(centre, 4, 4)
        painter.setBrush(color("quiet"))
        for dx in (-5, 0, 5):
            painter.drawEllipse(self.menu_button.center() + QPointF(dx, 0), 1.4, 1.4)
        if self.face.progress is not None:
            bar = QRectF(0, self._footer - 1, self.body.width() * self.face.progress, 3)
            painter.fillRect(bar, color("busy"))
        self._paint_ports(painter)

    def _paint_frame(self, painter: QPainter) -> None:
        palette = QApplication.palette()
        outline = QPainterPath()
        outline.addRoundedRect(self.body.adjusted(0.5, 0.5, -0.5, -0.5), _CORNER, _CORNER)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 28 if is_dark() else 8))
        for spread in (1, 2, 3):
            shadow = self.body.adjusted(-spread, 2 - spread, spread, 1 + spread)
            painter.drawRoundedRect(shadow, _CORNER + spread, _CORNER + spread)
        painter.fillPath(outline, palette.window() if is_dark() else palette.base())
        for y in (HEADER, self._footer)[: 2 if self.face.states else 1]:
            painter.fillRect(QRectF(1, y, self.body.width() - 2, 1), palette.midlight())
        pen = QPen(palette.mid(), 1)
        if self.isSelected():
            pen = QPen(color("busy"), 2)
        elif any(tone == "error" for tone, _state in self.face.states):
            pen = QPen(color("error"), 1)
        painter.strokePath(outline, pen)

    def _paint_ports(self, painter: QPainter) -> None:
        for port, terminal in self.node.terminals.items():
            lit = port == self.lit_port
            ink = color("busy" if lit or terminal.value() is not None else "quiet")
            painter.setPen(QPen(ink, 1.5))
            painter.setBrush(ink if terminal.isConnected() else QApplication.palette().base())
            radius = 6.5 if lit else 4.5
            painter.drawEllipse(self.port_point(port), radius, radius)
