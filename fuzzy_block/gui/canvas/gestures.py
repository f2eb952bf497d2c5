"""What a drag does, by where it starts. Points are in the schematic's coordinates."""

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter, QPen

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.canvas.card import Card, Port, color
from fuzzy_block.gui.canvas.layout import GRID
from fuzzy_block.gui.canvas.wires import wire_item
from fuzzy_block.gui.messages import message_box
from fuzzy_block.schematic import editing
from fuzzy_block.schematic.document import Wire
from fuzzy_block.schematic.types import MODEL
lazy from fuzzy_block.gui.canvas.view import Canvas


def snapped(distance: float) -> int:
    return GRID * round(distance / GRID)


class Gesture:
    """Only shows what would happen; the document is left alone until `finish`."""

    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        self.canvas, self.diagram, self.editor = canvas, canvas.diagram, canvas.editor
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
        self._kept = [item for item in self.diagram.parts() if item.isSelected()]

    def move(self, point: QPointF) -> None:
        super().move(point)
        band = QRectF(self.start, point).normalized()
        cards = [card for card in self.diagram.cards.values() if band.intersects(card.frame)]
        wires = [wire for wire in self.diagram.wires.values() if wire.shape().intersects(band)]
        self.diagram.select([*self._kept, *cards, *wires])

    def paint(self, painter: QPainter) -> None:
        ink = color("busy")
        painter.setPen(QPen(ink, 0))
        ink.setAlpha(30)
        painter.setBrush(ink)
        painter.drawRect(QRectF(self.start, self.point).normalized())


class MoveBlocks(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        super().__init__(canvas, start)
        self._ids = self.diagram.selected_blocks()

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
        for card in filter(None, map(self.diagram.cards.get, self._ids)):
            x, y = card.block.entry.position
            card.setPos(x + dx, y + dy)
        self.diagram.reroute()


class DrawWire(Gesture):
    """From an output or a free input. At a wired input it picks up the end of that wire."""

    def __init__(self, canvas: Canvas, start: QPointF, port: Port) -> None:
        super().__init__(canvas, start)
        self._lifted = [wire for wire, item in self.diagram.wires.items() if item.target == port]
        self._held = port
        self._other: Port | None = None
        for wire in self._lifted:
            self._held, self._other = (
                Port(self.diagram.cards[wire.source], wire.output, False),
                port,
            )

    def move(self, point: QPointF) -> None:
        super().move(point)
        for wire in self._lifted:
            self.diagram.wires[wire].hide()
        port, card = self.canvas.port_at(point), self.canvas.card_at(point)
        if not (port and self._fits(port)):
            port = self._best_port(card) if card else None
        self._other = port
        self.canvas.light_port(self._other)

    def paint(self, painter: QPainter) -> None:
        ends = [self._held, self._other or self.point]
        item = wire_item(*(reversed(ends) if self._held.is_input else ends))
        item.lay()
        item.paint(painter)

    def clean_up(self) -> None:
        self.canvas.light_port(None)
        for item in self.diagram.wires.values():
            item.show()

    def finish(self) -> None:
        document = editing.removed(self.editor.document, (), self._lifted)
        if self._other is None:
            self.editor.commit(document)
            return
        output, to = sorted((self._held, self._other), key=lambda port: port.is_input)
        source, target = output.card.block.entry.id, to.card.block.entry.id
        wire = Wire(source=source, output=output.name, target=target, input=to.name)
        try:
            if wire not in self._lifted:
                self.editor.commit(editing.connected(document, wire))
        except FuzzyBlockError as error:
            message_box(self.canvas.window(), str(error)).open()

    def _fits(self, port: Port) -> bool:
        return port.is_input != self._held.is_input and port.is_link == self._held.is_link

    def _best_port(self, card: Card) -> Port | None:
        """On a block's body: the input that the wire had or a free one, or the output opposite."""
        held = self._held
        starts = [Port(card, MODEL, False)] if card.block.entry.gives_model else []
        ports = [port for port in (*card.ports(), *starts) if self._fits(port)]
        if card is held.card or not ports:
            return None
        if held.is_input:
            return ports[0 if held.is_link else min(held.place, len(ports) - 1)]
        wires = self.diagram.wires.values()
        own = (port for port in ports if any((w.source, w.target) == (held, port) for w in wires))
        free = (port for port in ports if not card.is_wired(port))
        return next(own, None) or next(free, ports[0])
