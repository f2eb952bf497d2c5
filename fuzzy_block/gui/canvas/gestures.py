"""What a drag does, by where it starts. Points are in the schematic's coordinates."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QPainter, QPen
from pyqtgraph.flowchart.Terminal import Terminal

from fuzzy_block.gui.canvas.card import color
from fuzzy_block.gui.canvas.wires import corners_between, path_through
from fuzzy_block.schematic import editing
from fuzzy_block.schematic.document import Wire

if TYPE_CHECKING:
    from fuzzy_block.gui.canvas.view import Canvas

GRID = 20


def snapped(distance: float) -> int:
    return GRID * round(distance / GRID)


class Gesture:
    """Only shows what would happen; the document is left alone until `finish`."""

    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        self.canvas, self.chart, self.editor = canvas, canvas.chart, canvas.editor
        self.start = self.point = start

    def move(self, point: QPointF) -> None:
        self.point = point

    def paint(self, painter: QPainter) -> None:
        pass

    def clean_up(self) -> None:
        """Called first, whether the gesture is finished or abandoned."""

    def finish(self) -> None:
        pass


class Pan(Gesture):
    def move(self, point: QPointF) -> None:
        self.canvas.look_at(self.canvas.centre + self.start - point, self.canvas.zoom)


class RubberBand(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        super().__init__(canvas, start)
        self._kept = [item for item in self.chart.items() if item.isSelected()]

    def move(self, point: QPointF) -> None:
        super().move(point)
        band = QRectF(self.start, point).normalized()
        cards = [card for card in self.chart.cards() if band.intersects(card.frame)]
        wires = [wire for wire in self.chart.wires.values() if wire.shape().intersects(band)]
        self.chart.select([*self._kept, *cards, *wires])

    def paint(self, painter: QPainter) -> None:
        ink = color("busy")
        painter.setPen(QPen(ink, 0))
        ink.setAlpha(30)
        painter.setBrush(ink)
        painter.drawRect(QRectF(self.start, self.point).normalized())


class MoveBlocks(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        super().__init__(canvas, start)
        self._ids = self.chart.selected_blocks()

    def move(self, point: QPointF) -> None:
        super().move(point)
        self._show_shifted(*self._shift())

    def clean_up(self) -> None:
        self._show_shifted(0, 0)

    def finish(self) -> None:
        self.editor.commit(editing.moved(self.editor.document, self._ids, *self._shift()))

    def _shift(self) -> tuple[int, int]:
        return snapped(self.point.x() - self.start.x()), snapped(self.point.y() - self.start.y())

    def _show_shifted(self, dx: int, dy: int) -> None:
        for node in filter(None, map(self.chart.blocks.get, self._ids)):
            x, y = node.entry.position
            node.card.setPos(x + dx, y + dy)
        self.chart.reroute()


class DrawWire(Gesture):
    """From an output or a free input. At a wired input it picks up the end of that wire."""

    def __init__(self, canvas: Canvas, start: QPointF, port: Terminal) -> None:
        super().__init__(canvas, start)
        self._lifted = [wire for wire, item in self.chart.wires.items() if item.target.term is port]
        self._held = port.inputTerminals()[0] if self._lifted else port
        self._other: Terminal | None = port if self._lifted else None

    def move(self, point: QPointF) -> None:
        super().move(point)
        for wire in self._lifted:
            self.chart.wires[wire].hide()
        port = self.canvas.port_at(point)
        if port is None and (card := self.canvas.card_at(point)):
            port = self._best_port(list(card.node.terminals.values()))
        self._other = port if port and port.isInput() != self._held.isInput() else None
        self.canvas.light_port(self._other)

    def paint(self, painter: QPainter) -> None:
        ends = [self._held, self._other or self.point]
        corners = corners_between(*(reversed(ends) if self._held.isInput() else ends))
        style = Qt.PenStyle.SolidLine if self._other else Qt.PenStyle.DashLine
        painter.strokePath(path_through(corners), QPen(color("busy"), 2, style))

    def clean_up(self) -> None:
        self.canvas.light_port(None)
        for item in self.chart.wires.values():
            item.show()

    def finish(self) -> None:
        document = editing.removed(self.editor.document, (), self._lifted)
        if self._other is None:
            self.editor.commit(document)
            return
        output, to = sorted((self._held, self._other), key=Terminal.isInput)
        source, target = output.node().entry.id, to.node().entry.id
        wire = Wire(source=source, output=output.name(), target=target, input=to.name())
        if wire not in self._lifted:
            self.editor.commit(editing.connected(document, wire))

    def _best_port(self, ports: list[Terminal]) -> Terminal:
        """On a block's body, x joins x and y joins y."""
        return next((port for port in ports if port.name() == self._held.name()), ports[0])
