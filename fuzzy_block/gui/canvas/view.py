"""The canvas: turns the mouse, the keys and drops into gestures, edits and requests."""

# Qt never passes None for an event.
# mypy: disable-error-code="override"

from pathlib import Path

from PyQt6.QtCore import QEvent, QMimeData, QPoint, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QContextMenuEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
)
from PyQt6.QtWidgets import QToolTip

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.card import Card, Port, color
from fuzzy_block.gui.canvas.face import tooltip
from fuzzy_block.gui.canvas.gestures import DrawWire, Gesture, MoveBlocks, Pan, RubberBand
from fuzzy_block.gui.canvas.layout import GRID, WIDTH
from fuzzy_block.gui.canvas.placing import add_block, drop_file
from fuzzy_block.gui.canvas.scene import Item, Scene
from fuzzy_block.gui.canvas.viewport import Viewport
from fuzzy_block.gui.messages import plain_tooltip
from fuzzy_block.gui.palette import BLOCK_MIME_TYPE
from fuzzy_block.gui.runner import Runner
from fuzzy_block.schematic import editing

_PORT_REACH = 10
_ARROWS = {
    Qt.Key.Key_Left: (-GRID, 0),
    Qt.Key.Key_Right: (GRID, 0),
    Qt.Key.Key_Up: (0, -GRID),
    Qt.Key.Key_Down: (0, GRID),
}
_ADD_TO_SELECTION = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class Canvas(Viewport):
    """The scene gets no input: its stock handlers would change it behind the editor."""

    # The first three are about the one selected block.
    open_requested = pyqtSignal()
    properties_requested = pyqtSignal()
    log_dropped = pyqtSignal()
    menu_requested = pyqtSignal(QPoint)
    schematic_dropped = pyqtSignal(Path)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.editor = editor = runner.editor
        self.diagram = Scene(runner, self)
        self.setScene(self.diagram)
        self._gesture: Gesture | None = None
        self.setAcceptDrops(True)
        self.setInteractive(False)
        editor.changed.connect(self._end_gesture)
        editor.replaced.connect(self.fit)

    def fit(self) -> None:
        self.show_all(self.diagram.frames())

    def card_at(self, point: QPointF) -> Card | None:
        cards = (
            card for card in reversed(self.diagram.cards.values()) if card.frame.contains(point)
        )
        return max(cards, key=Card.zValue, default=None)

    def item_at(self, point: QPointF) -> Item | None:
        wires = (wire for wire in self.diagram.wires.values() if wire.shape().contains(point))
        return self.card_at(point) or next(wires, None)

    def port_at(self, point: QPointF) -> Port | None:
        cards = [card] if (card := self.card_at(point)) else self.diagram.cards.values()
        near = (card for card in cards if card.sceneBoundingRect().contains(point))
        for port in (port for card in near for port in card.ports()):
            offset = port.point - point
            if max(abs(offset.x()), abs(offset.y())) <= _PORT_REACH:
                return port
        return None

    def light_port(self, port: Port | None) -> None:
        for card in self.diagram.cards.values():
            lit = port if port and port.card is card else None
            if lit != card.lit_port:
                card.lit_port = lit
                card.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, button = self.to_schematic(event.position()), event.button()
        port, item = self.port_at(point), self.item_at(point)
        if self._end_gesture():
            return  # a second button abandons a drag
        if button == Qt.MouseButton.MiddleButton:
            self._gesture = Pan(self, point)
        elif button == Qt.MouseButton.LeftButton and port:
            self._gesture = DrawWire(self, point, port)
        elif button == Qt.MouseButton.LeftButton:
            self._pick(item, toggle=bool(event.modifiers() & _ADD_TO_SELECTION))
            if isinstance(item, Card) and item.menu_button.contains(point - item.pos()):
                self.menu_requested.emit(event.globalPosition().toPoint())
            elif isinstance(item, Card):
                self._gesture = MoveBlocks(self, point)
            elif item is None:
                self._gesture = RubberBand(self, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_schematic(event.position())
        if self._gesture:
            self._gesture.move(point)
            self.surface.update()
            return
        port = self.port_at(point)
        self.light_port(port)
        self.surface.setCursor(Qt.CursorShape.CrossCursor if port else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._end_gesture():
            gesture.finish()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        card = self.card_at(self.to_schematic(event.position()))
        if card and event.button() == Qt.MouseButton.LeftButton:
            self.diagram.select([card])
            self.open_requested.emit()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            item = self.item_at(self.to_schematic(QPointF(event.pos())))
            self._pick(item, toggle=False)
            alone = len(self.diagram.selected_blocks()) == 1
            if isinstance(item, Card) and alone and item.block.properties.declared():
                self.properties_requested.emit()
                return
        self.menu_requested.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape:
            if not self._end_gesture():
                self.diagram.select([])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_requested.emit()
        elif key in _ARROWS:
            ids = self.diagram.selected_blocks()
            self.editor.commit(editing.moved(self.editor.document, ids, *_ARROWS[Qt.Key(key)]))
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            card = self.card_at(self.to_schematic(QPointF(event.pos())))
            QToolTip.showText(
                event.globalPos(), plain_tooltip(tooltip(card.block) if card else ""), self
            )
            return True
        return bool(super().viewportEvent(event))

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        mime = event.mimeData()
        if mime and (mime.hasFormat(BLOCK_MIME_TYPE) or _files(mime)):
            # Never a move, after which a file manager would delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
        else:
            event.ignore()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.dragEnterEvent(event)

    def dragLeaveEvent(self, event: QEvent) -> None:
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        mime, point = event.mimeData(), self.to_schematic(event.position())
        assert mime is not None
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.setFocus()
        if mime.hasFormat(BLOCK_MIME_TYPE):
            add_block(self, mime.data(BLOCK_MIME_TYPE).data().decode(), point)
        for file in _files(mime):
            drop_file(self, file, point)
            if file.suffix.lower() == ".json":
                return
            if card := self.diagram.cards.get(max(self.diagram.cards, default=0)):
                point = card.frame.bottomLeft() + QPointF(WIDTH / 2, 2 * GRID)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self._gesture:
            self._gesture.paint(painter)
        if not self.diagram.cards:
            painter.resetTransform()
            painter.setPen(color("quiet"))
            hint = _("Drop a log here, or drag a block from the palette.")
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(40, 0, -40, 0), flags, hint)

    def _pick(self, item: Item | None, *, toggle: bool) -> None:
        selected = {other for other in self.diagram.parts() if other.isSelected()}
        picked = {item} if item else set()
        if toggle:
            self.diagram.select(selected ^ picked)
        elif item not in selected:
            self.diagram.select(picked)

    def _end_gesture(self) -> Gesture | None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.clean_up()
            self.surface.update()
        return gesture


def _files(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
