"""The scene that draws the document: a card for each block, and an item for each wire."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from PyQt6.QtCore import QObject, QRectF, QSizeF, QTimer, pyqtSignal
from PyQt6.QtWidgets import QGraphicsScene

from fuzzy_block.gui.canvas.card import Card, Port
from fuzzy_block.gui.canvas.layout import GRID, LARGEST, WIDTH
from fuzzy_block.gui.canvas.routing import runs
from fuzzy_block.gui.canvas.wires import WireItem, wire_item
from fuzzy_block.gui.runner import Runner
from fuzzy_block.schematic.document import Wire
from fuzzy_block.schematic.types import Block

type Item = Card | WireItem

_USUAL_HEIGHT = 140


class Scene(QGraphicsScene):
    selection_changed = pyqtSignal()

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(self.ItemIndexMethod.NoIndex)
        self.cards: dict[int, Card] = {}
        self.wires: dict[Wire, WireItem] = {}
        self._runner = runner
        self._routed: object = None
        self._when_idle = QTimer(self)  # so that many redrawn blocks cost one rerouting
        self._when_idle.setSingleShot(True)
        self._when_idle.timeout.connect(self.reroute)
        runner.followed.connect(self._follow)

    def parts(self) -> list[Item]:
        return [*self.cards.values(), *self.wires.values()]

    def frames(self) -> list[QRectF]:
        return [card.frame for card in self.cards.values()]

    def selected_blocks(self) -> list[int]:
        return [block_id for block_id, card in self.cards.items() if card.isSelected()]

    def selected_wires(self) -> list[Wire]:
        return [wire for wire, item in self.wires.items() if item.isSelected()]

    def select(self, items: Iterable[Item]) -> None:
        chosen = set(items)
        for item in self.parts():
            item.setSelected(item in chosen)
        for card in self.cards.values():
            card.setZValue(2 if card in chosen else 1)
        self.selection_changed.emit()

    def reroute(self) -> None:
        """Lay the wires again, if a block has moved or grown or the wiring has changed."""
        frames = self.frames()
        if self._routed == (layout := (frames, list(self.wires.values()))):
            return
        self._routed = layout
        outputs: defaultdict[object, list[WireItem]] = defaultdict(list)
        for item in self.wires.values():
            outputs[item.source].append(item)
        laid: list[QRectF] = []
        for branches in outputs.values():  # these may run together
            for item in branches:
                item.branches = branches
                item.lay(frames, laid)
            laid += [run for item in branches for run in runs(item.corners)]

    def _redraw(self) -> None:
        block = self.sender()
        if card := next((card for card in self.cards.values() if card.block is block), None):
            card.redraw()
            self._when_idle.start()

    def _follow(self) -> None:
        document, blocks = self._runner.editor.document, self._runner.blocks
        for wire in self.wires.keys() - set(document.wires):
            self.removeItem(self.wires.pop(wire))
        for key in self.cards.keys() - blocks.keys():
            self.removeItem(self.cards.pop(key))
        wired: defaultdict[int, set[tuple[str, bool]]] = defaultdict(set)
        for wire in document.wires:
            wired[wire.source].add((wire.output, False))
            wired[wire.target].add((wire.input, True))
        for entry, room in zip(document.blocks, _rooms(document.blocks), strict=True):
            if entry.id not in self.cards:
                block = blocks[entry.id]
                self.cards[entry.id] = Card(block)
                self.addItem(self.cards[entry.id])
                block.changed.connect(self._redraw)
                block.progressed.connect(self._redraw)
            self.cards[entry.id].follow(wired[entry.id], room)
        for wire in document.wires:
            if wire not in self.wires:
                source = Port(self.cards[wire.source], wire.output, False)
                self.wires[wire] = wire_item(
                    source, Port(self.cards[wire.target], wire.input, True)
                )
                self.addItem(self.wires[wire])
        self.reroute()
        self.selection_changed.emit()


def _rooms(blocks: Sequence[Block]) -> list[QSizeF]:
    """How far each card may grow: down to the next block, and right to the next at that depth."""
    x, y = np.array([block.position for block in blocks], float).reshape(-1, 2).T
    dx, dy = x - x[:, None], y - y[:, None]
    under = (abs(dx) < WIDTH) & (dy > 0)
    heights = np.min(dy - GRID / 2, axis=1, where=under, initial=LARGEST.height())
    beside = (dx >= WIDTH) & (dy < heights[:, None]) & (-dy < np.maximum(heights, _USUAL_HEIGHT))
    widths = np.min(dx - 3 * GRID, axis=1, where=beside, initial=LARGEST.width())
    return [
        QSizeF(max(WIDTH, width), height) for width, height in zip(widths, heights, strict=True)
    ]
