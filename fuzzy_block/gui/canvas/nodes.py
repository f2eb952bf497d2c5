"""The three blocks as flowchart nodes: what each does with its ports, and what it shows."""

from pathlib import PureWindowsPath
from typing import Any, TypeVar

from PyQt6.QtCore import pyqtSignal
from pyqtgraph.flowchart import Node

from fuzzy_block.block import port_values
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _, ngettext
from fuzzy_block.gui.canvas.card import Card, Face
from fuzzy_block.gui.canvas.text import column_texts
from fuzzy_block.gui.runner import runner_for
from fuzzy_block.gui.widgets.status import explain
from fuzzy_block.plotting.wording import counts
from fuzzy_block.schematic import Document
from fuzzy_block.schematic.document import Block, Clustering, Display, ToFile
from fuzzy_block.schematic.running import make_block, write_to_file

_ROWS_SHOWN = 20

Entry = TypeVar("Entry", bound=Block)


class BlockNode[Entry: Block](Node):  # type: ignore[misc]
    """Mirrors `entry`, one block of the document."""

    redrawn = pyqtSignal()

    def __init__(self, entry: Entry) -> None:
        super().__init__(str(entry.id))
        self.entry = entry
        self.card = self._graphicsItem = Card(self)
        for port in entry.inputs:
            self.addInput(port)
        for port in entry.outputs:
            self.addOutput(port)

    def follow(self, entry: Entry) -> None:
        self.entry = entry
        self.card.setPos(*entry.position)
        self.redraw()

    def face(self) -> Face:
        raise NotImplementedError

    def redraw(self) -> None:
        self.card.set_face(self.face())
        self.redrawn.emit()

    def retranslate(self) -> None:
        self.redraw()

    def tooltip(self) -> str:
        """In full, what the card may have had to shorten."""
        face = self.card.face
        return "\n".join(
            filter(None, [self.entry.name, face.path, *(text for _tone, text in face.states)])
        )

    def wired_values(self) -> dict[str, Floats | None]:
        return {port: end.value() for port, end in self.inputs().items() if end.isConnected()}

    def update(self, signal: bool = True) -> None:
        """An input has changed. The stock method would swallow any exception."""
        self.redraw()

    def connected(self, *terminals: object) -> None:
        self.update()

    disconnected = connected


class ClusteringNode(BlockNode[Clustering]):
    def __init__(self, entry: Clustering) -> None:
        super().__init__(entry)
        self.block = make_block(entry)
        self.runner = runner_for(self.block)
        self.runner.changed.connect(self._publish)
        self.runner.progressed.connect(self.redraw)

    def follow(self, entry: Clustering) -> None:
        old, new = dict(self.block.properties), dict(entry.properties)
        changes = {name: value for name, value in new.items() if value != old[name]}
        super().follow(entry)
        if changes:
            # These two are named so that `update` does not infer them from the others.
            self.block.update(
                **{name: new[name] for name in ("input_mode", "n_clusters")} | changes
            )

    def retranslate(self) -> None:
        if self.runner.error:
            self.runner.start()  # a refusal is worded when it is raised
        self.redraw()

    def close(self) -> None:
        self.runner.changed.disconnect(self._publish)
        self.runner.close()
        super().close()

    def _publish(self) -> None:
        values = port_values(self.runner.result) if self.runner.result else {}
        self.setOutput(**{port: values.get(port) for port in self.outputs()})
        self.redraw()

    def face(self) -> Face:
        properties, runner = self.entry.properties, self.runner
        face = Face(_(ALGORITHMS[properties.algorithm].label), _("Typed points"))
        if properties.input_mode == "file":
            face.detail, face.path = _base_name(properties.file_name), properties.file_name
        if runner.running:
            stage, face.progress = runner.progress
            state = f"{stage}: {face.progress:.0%}" if stage else _("Running…")
            face.states.append(("busy", state))
        elif runner.error:
            face.states.append(("error", explain(runner.error)))
        elif result := runner.result:
            face.states.append(("success", counts(result)))
            face.states += [("warning", note) for note in result.notes]
        else:
            face.states.append(("quiet", _("Cancelled. Press Run to start again.")))
        return face


class DisplayNode(BlockNode[Display]):
    def columns(self) -> dict[str, Floats]:
        return {port: values for port, values in self.wired_values().items() if values is not None}

    def face(self) -> Face:
        columns = self.columns()
        rows = max(map(len, columns.values()), default=0)
        if not rows:
            return Face(
                _("No values"), "" if self.wired_values() else _("Connect a wire to an input.")
            )
        numbers = ["", *map(str, range(1, min(rows, _ROWS_SHOWN) + 1))]
        texts = ([port, *column_texts(values)[:_ROWS_SHOWN]] for port, values in columns.items())
        face = Face(table=[numbers, *texts])
        if rows > _ROWS_SHOWN:
            face.states.append(("quiet", _("Double-click to see all {count}").format(count=rows)))
        return face


class ToFileNode(BlockNode[ToFile]):
    _outcome: int | FuzzyBlockError | None = None  # the rows written, or why none were

    def follow(self, entry: ToFile) -> None:
        if entry.properties != self.entry.properties:
            self._outcome = None
        super().follow(entry)

    def update(self, signal: bool = True) -> None:
        self._outcome = None  # the file no longer holds what is on the wires
        self.redraw()

    def retranslate(self) -> None:
        if isinstance(self._outcome, FuzzyBlockError):
            self._outcome = None
        self.redraw()

    def write(self, document: Document) -> None:
        try:
            self._outcome = write_to_file(document, self.entry, self.wired_values())
        except FuzzyBlockError as error:
            self._outcome = error
        self.redraw()

    def face(self) -> Face:
        name, outcome = self.entry.properties.file_name, self._outcome
        face = Face(_base_name(name), "" if name else _("Double-click to choose one"), name)
        if isinstance(outcome, FuzzyBlockError):
            face.states.append(("error", str(outcome)))
        elif outcome is None:
            face.states.append(("quiet", _("Press Run to write the file")))
        else:
            written = ngettext("Wrote {count} row", "Wrote {count} rows", outcome)
            face.states.append(("success", written.format(count=outcome)))
        return face


NODE_TYPES: dict[type[Block], type[BlockNode[Any]]] = {
    Clustering: ClusteringNode,
    Display: DisplayNode,
    ToFile: ToFileNode,
}


def _base_name(file_name: str) -> str:
    # A Windows path knows both kinds of slash, and the name may come from either system.
    return PureWindowsPath(file_name).name or _("No file")
