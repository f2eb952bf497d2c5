"""Drives the engine from the window: each block runs on a worker as soon as it can."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from PyQt6.QtCore import QObject, pyqtSignal, pyqtSlot
from PyQt6.QtGui import QIcon

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import Message, _
from fuzzy_block.common.progress import Progress
from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.icons import block_icon
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.worker import Worker
from fuzzy_block.schematic import Document, Engine
from fuzzy_block.schematic.types import Block, Clustering, Unready

# By id, so that the table keeps neither a block nor its runner alive.
_scripted: WeakValueDictionary[int, _Scripted] = WeakValueDictionary()


class Runner(QObject):
    followed = pyqtSignal()  # `blocks` mirror the document again
    outdated = pyqtSignal()  # an edit has dropped some results
    state_changed = pyqtSignal()  # a block has started, advanced or finished
    removing = pyqtSignal(object)  # the RunningBlock

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.engine = editor, Engine(Document())
        self.blocks: dict[int, RunningBlock] = {}
        editor.changed.connect(self._follow)

    @property
    def running(self) -> list[RunningBlock]:
        return [block for block in self.blocks.values() if block.running]

    def restart(self, ids: Collection[int]) -> None:
        if ids:
            self._start(self.engine.forget(ids))

    def refresh(self) -> None:
        """Run again what read a file that has changed, unless it is running or was stopped."""
        ids = (key for key in self.engine.with_changed_files() if self.blocks[key].finished)
        self.restart(set(ids))

    def bring_up_to_date(self) -> None:
        """Also try again what was refused or stopped."""
        idle = {key for key, b in self.blocks.items() if not b.running and b.result is None}
        self.restart(idle | self.engine.with_changed_files())

    def cancel(self) -> None:
        for block in reversed(self.running):
            block.settle()

    def advance(self, blocks: Iterable[RunningBlock]) -> None:
        for block in blocks:
            block.start_if_fed()
        self.state_changed.emit()

    def _start(self, ids: Sequence[int]) -> None:
        blocks = [self.blocks[key] for key in ids]
        for block in blocks:
            block.reset()
        self.advance(blocks)
        for block in blocks:
            block.changed.emit()

    def _follow(self) -> None:
        stale = self.engine.follow(self.editor.document)
        old, self.blocks = self.blocks, {}
        renamed = []
        for key, entry in self.engine.blocks.items():
            block = self.blocks[key] = old.pop(key) if key in old else RunningBlock(self, entry)
            if entry.name != block.entry.name:
                renamed.append(block)
            block.entry = entry
        for block in old.values():
            block.worker.stop()
            self.removing.emit(block)
        if stale:
            self.outdated.emit()
        self._start(stale)
        for block in renamed:
            block.changed.emit()
        self.followed.emit()


class RunningBlock(Subject):
    """A block of the open schematic. It counts as running while it waits for one that is."""

    def __init__(self, runner: Runner, entry: Block) -> None:
        super().__init__()
        self._runner, self.entry = runner, entry
        self.written = ""  # what it says that it wrote from this result
        self.worker = Worker()
        self.worker.progressed.connect(self._report)
        self.worker.ended.connect(self.settle)

    @property
    def properties(self) -> Any:
        return self.entry.properties

    @property
    def title(self) -> str:
        return self.entry.name

    @property
    def icon(self) -> QIcon:
        return block_icon(self.entry.type)

    @property
    def folder(self) -> Path:
        return self._runner.editor.folder

    @property
    def protected(self) -> Sequence[Path]:
        return self._runner.editor.document.protected_files()

    @property
    def messages(self) -> Sequence[Message]:
        return () if self.result is None else self.entry.messages(self.result)

    @property
    def finished(self) -> bool:
        return self.result is not None or self.error is not None

    @property
    def sources(self) -> list[RunningBlock]:
        return [self._runner.blocks[key] for key in self._runner.engine.sources(self.entry.id)]

    def apply(self, changes: Mapping[str, object]) -> None:
        self._runner.editor.configure(self.entry.id, changes)

    def undo(self) -> None:
        self._runner.editor.history.undo()

    def redo(self) -> None:
        self._runner.editor.history.redo()

    def start(self) -> None:
        for source in self.sources:
            if not source.running and source.result is None:
                source.start()
        self._runner.restart([self.entry.id])

    def cancel(self) -> None:
        if self.running:
            self.settle()

    def refresh(self) -> None:
        self._runner.refresh()

    def reset(self) -> None:
        self.worker.stop()
        self.running, self.result, self.error = True, None, None
        self.progress, self.written = ("", 0.0), ""

    def start_if_fed(self) -> None:
        if not self.running or self.worker.busy:
            return
        lacking = [source for source in self.sources if source.result is None]
        if failed := [source.title for source in lacking if not source.running]:
            self._set_outcome(Unready(_("“{name}” has no result.").format(name=failed[0])))
        elif not lacking:
            task, entry = self._runner.engine.task(self.entry.id), self.entry

            def work(progress: Progress) -> object:
                result = task(progress)
                progress("", 1.0)
                # These may read every row, the first time that they are asked for.
                entry.status(result), entry.messages(result), getattr(result, "chosen", None)
                return result

            self.worker.start(work)

    @pyqtSlot(object)
    def settle(self, outcome: object = None) -> None:
        """End the run with a result, with a refusal, or as cancelled."""
        self._set_outcome(outcome)
        self._runner.advance(self._runner.running)

    def _set_outcome(self, outcome: object) -> None:
        self.worker.stop()
        self.running = False
        if isinstance(outcome, FuzzyBlockError):
            self.error = outcome
        elif outcome is not None:
            self.result = self._runner.engine.results[self.entry.id] = outcome
        self.changed.emit()

    @pyqtSlot(str, float)
    def _report(self, stage: str, fraction: float) -> None:
        self.progress = (stage, fraction)
        self.progressed.emit(stage, fraction)
        self._runner.state_changed.emit()


def runner_for(block: FuzzyClusteringBlock) -> RunningBlock:
    """A script's block as its windows see it. A new one starts at once."""
    scripted = _scripted.get(id(block))
    if scripted is None:
        scripted = _scripted[id(block)] = _Scripted(block)
    return scripted.runner.blocks[1]


class _Scripted(QObject):
    """A schematic of one block, kept in step with a script's block and sharing its results."""

    _updated = pyqtSignal()

    def __init__(self, block: FuzzyClusteringBlock) -> None:
        super().__init__()
        self._block, self._editor = block, Editor()
        self._editor.history.setUndoLimit(100)  # a script may update its block without end
        self.runner = Runner(self._editor)
        self.runner.engine.caches[1] = block.cache
        self._editor.show(self._document())
        self._editor.changed.connect(self._give)
        self._updated.connect(self._take)
        block.observers.append(self._observe)

    def _observe(self) -> None:
        self._updated.emit()  # a script may update the block from any thread

    def _document(self) -> Document:
        name, properties = _(Clustering.label), self._block.properties
        return Document(
            blocks=(Clustering(id=1, name=name, position=(0, 0), properties=properties),)
        )

    @pyqtSlot()
    def _take(self) -> None:
        if self._block.properties != self._editor.document.block(1).properties:
            self._editor.commit(self._document())

    def _give(self) -> None:
        old, new = self._block.properties, self._editor.document.block(1).properties
        if old != new:
            changes = {name: value for name, value in new if value != getattr(old, name)}
            self._block.update(
                **{name: getattr(new, name) for name in new.implied(changes)} | changes
            )
