"""The flowchart that mirrors the document and carries values along its wires."""

from collections.abc import Iterable
from typing import Any

from PyQt6.QtCore import QRectF, QTimer, pyqtSignal
from pyqtgraph import ViewBox
from pyqtgraph.flowchart import Flowchart
from pyqtgraph.flowchart.NodeLibrary import NodeLibrary

from fuzzy_block.gui.canvas.card import Card
from fuzzy_block.gui.canvas.nodes import NODE_TYPES, BlockNode, ClusteringNode, ToFileNode
from fuzzy_block.gui.canvas.routing import runs
from fuzzy_block.gui.canvas.wires import WireItem
from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.runner import BlockRunner
from fuzzy_block.schematic import Document
from fuzzy_block.schematic.document import Wire

type Item = Card | WireItem


class _NoPanel:
    """Takes the place of the stock control panel, with its loader that calls `eval`."""

    def addNode(self, node: object) -> None:
        pass

    removeNode = addNode


class Chart(Flowchart):  # type: ignore[misc]
    selection_changed = pyqtSignal()
    state_changed = pyqtSignal()  # a block has started, advanced or finished
    removing = pyqtSignal(object)  # the node

    def __init__(self, view_box: ViewBox, editor: Editor) -> None:
        self.viewBox = view_box
        super().__init__(library=NodeLibrary())  # the stock library can execute code
        self.inputNode.graphicsItem().hide()
        self.outputNode.graphicsItem().hide()
        self.blocks: dict[int, BlockNode[Any]] = {}
        self.wires: dict[Wire, WireItem] = {}
        self._editor = editor
        self._to_write: object = None  # the job for which Run was pressed
        self._routed: object = None
        self._when_idle = QTimer(self)  # so that many redrawn blocks cost one rerouting
        self._when_idle.setSingleShot(True)
        self._when_idle.timeout.connect(self.reroute)
        editor.changed.connect(self._follow)

    def widget(self) -> _NoPanel:
        return _NoPanel()

    def cards(self) -> list[Card]:
        return [node.card for node in self.blocks.values()]

    def items(self) -> list[Item]:
        return [*self.cards(), *self.wires.values()]

    def runners(self) -> list[BlockRunner]:
        return [node.runner for node in self.blocks.values() if isinstance(node, ClusteringNode)]

    def selected_blocks(self) -> list[int]:
        return [block_id for block_id, node in self.blocks.items() if node.card.isSelected()]

    def selected_wires(self) -> list[Wire]:
        return [wire for wire, item in self.wires.items() if item.isSelected()]

    def select(self, items: Iterable[Item]) -> None:
        chosen = set(items)
        for item in self.items():
            item.setSelected(item in chosen)
        for card in self.cards():
            card.setZValue(2 if card in chosen else 1)
        self.selection_changed.emit()

    def reroute(self) -> None:
        """Lay the wires again, if a block has moved or grown or the wiring has changed."""
        frames = [card.frame for card in self.cards()]
        if self._routed == (layout := (frames, list(self.wires.values()))):
            return
        self._routed = layout
        laid: list[QRectF] = []
        for node in self.blocks.values():
            for output in node.outputs().values():
                branches = output.connections().values()  # these may run together
                for item in branches:
                    item.updateLine(frames, laid)
                laid += [run for item in branches for run in runs(item.corners)]

    def run(self) -> None:
        """Bring every block up to date, then write the To file blocks. Nothing else writes them."""
        self._to_write = None
        for runner in self.runners():
            if not runner.running or runner.file_changed():
                runner.start()
        self._to_write = _job(self._editor.document)
        self._advance()

    def cancel(self) -> None:
        self._to_write = None
        for runner in self.runners():
            runner.cancel()

    def _advance(self) -> None:
        if self._to_write is not None and not any(runner.running for runner in self.runners()):
            self._to_write = None
            for node in self.blocks.values():
                if isinstance(node, ToFileNode):
                    node.write(self._editor.document)
        self.state_changed.emit()

    def _follow(self) -> None:
        document = self._editor.document
        if self._to_write != _job(document):
            self._to_write = None  # this is no longer what the user asked to be written
        for wire in self.wires.keys() - set(document.wires):
            item = self.wires.pop(wire)
            self.viewBox.removeItem(item)
            item.source.term.disconnectFrom(item.target.term)
        for block_id in self.blocks.keys() - {entry.id for entry in document.blocks}:
            node = self.blocks.pop(block_id)
            self.removing.emit(node)
            self.viewBox.removeItem(node.card)
            self.removeNode(node)
        for entry in document.blocks:
            if entry.id not in self.blocks:
                node = self.blocks[entry.id] = NODE_TYPES[type(entry)](entry)
                self.addNode(node, node.name())
                node.card.setZValue(1)
                node.redrawn.connect(self._when_idle.start)
                if isinstance(node, ClusteringNode):
                    node.runner.changed.connect(self._advance)
                    node.runner.progressed.connect(self.state_changed)
                node.follow(entry)
            elif entry != self.blocks[entry.id].entry:
                self.blocks[entry.id].follow(entry)
        for wire in document.wires:
            if wire not in self.wires:
                output, to = (
                    self.blocks[wire.source][wire.output],
                    self.blocks[wire.target][wire.input],
                )
                self.wires[wire] = output.connectTo(to, WireItem(output, to))
        self.reroute()
        self.selection_changed.emit()
        self.state_changed.emit()


def _job(document: Document) -> object:
    """All that a run depends on, which leaves out names and positions."""
    return {
        block.id: getattr(block, "properties", None) for block in document.blocks
    }, document.wires
