"""Runs a schematic, for the window, the command line and Python alike."""

import os
from collections.abc import Callable, Collection
from typing import Any

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.cache import Cache, file_version
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.schematic.delivery import Delivery, blaming
from fuzzy_block.schematic.document import Document, Wire
from fuzzy_block.schematic.storage import load
from fuzzy_block.schematic.types import MODEL, Block, Clustering, Job


class Engine:
    """Keeps each block's result for as long as all that made it stays the same.

    `run` does the work on the calling thread. The window takes each `task` to another thread
    instead, and puts what it returns in `results`.
    """

    def __init__(self, document: Document) -> None:
        self.blocks: dict[int, Block] = {}  # each after all that feed it
        self.feeds: dict[int, dict[str, Wire]] = {}
        self.results: dict[int, Any] = {}
        self.caches: dict[int, Cache] = {}
        self._versions: dict[int, list[object]] = {}  # of its files, when a block last ran
        self.follow(document)

    def follow(self, document: Document) -> list[int]:
        """Take an edited document, and return the blocks that must run again."""
        old_blocks, old_feeds = self.blocks, self.feeds
        self.document, self.feeds = document, document.feeds()
        self.blocks = {block.id: block for block in document.in_order()}
        for gone in old_blocks.keys() - self.blocks.keys():
            for kept in (self.results, self.caches, self._versions):
                kept.pop(gone, None)
        edited = {
            key
            for key, block in self.blocks.items()
            if type(old_blocks.get(key)) is not type(block)
            or (old_blocks[key].properties, old_feeds[key]) != (block.properties, self.feeds[key])
        }
        return self.forget(edited)

    def forget(self, ids: Collection[int]) -> list[int]:
        """Drop the results of these blocks and of all that they feed; return those, in order."""
        stale: dict[int, None] = {}
        for key in self.blocks:
            if key in ids or any(source in stale for source in self.sources(key)):
                stale[key] = None
                self.results.pop(key, None)
                self._versions.pop(key, None)
        return list(stale)

    def sources(self, block_id: int) -> list[int]:
        return [wire.source for wire in self.feeds[block_id].values()]

    def with_changed_files(self) -> set[int]:
        """The blocks that read a file which has changed since they began to run."""
        return {key for key, seen in self._versions.items() if seen != self._file_versions(key)}

    def task(self, block_id: int) -> Callable[[Progress], Any]:
        """The run of a block whose sources have their results. Later edits do not touch it."""
        block, feeds = self.blocks[block_id], self.feeds[block_id]
        cache = self.caches.setdefault(block_id, Cache())
        sources = {key: (self.blocks[key], self.results[key]) for key in self.sources(block_id)}
        self._versions[block_id] = self._file_versions(block_id)

        def work(progress: Progress) -> Any:
            inputs = {}
            for port in filter(feeds.__contains__, block.inputs):
                source, result = sources[feeds[port].source]
                inputs[port] = source.signal(result, feeds[port].output)
            model = sources[feeds[MODEL].source][1].model if MODEL in feeds else None
            return block.run(Job(inputs, model, progress, cache))

        return work

    def run(self, progress: Progress = no_progress) -> dict[str, Any]:
        """Bring every block up to date. Return, by name, the results that are worth a report."""
        self.forget(self.with_changed_files())
        for key, block in self.blocks.items():
            if key not in self.results:
                with blaming(block):
                    self.results[key] = self.task(key)(progress)
        return {b.name: self.results[b.id] for b in self.document.blocks if b.reported}

    def delivery(self) -> Delivery:
        """The files to be written from the results as they are now."""
        return Delivery(self.document, frozendict(self.results))

    def _file_versions(self, block_id: int) -> list[object]:
        return [file_version(name) for name in self.blocks[block_id].files_read()]


def run_schematic(
    document: Document, progress: Progress = no_progress, *, overwrite: bool = False
) -> dict[str, Any]:
    """The results of the blocks that cluster, or fit or apply a model, by name.

    Then `document.written_files()` are written, all or none. Unless told to `overwrite`, it
    refuses a file outside the schematic's folder, and one that is no earlier output.
    """
    if not document.blocks:
        raise FuzzyBlockError(_("The schematic has no blocks."))
    engine = Engine(document)
    engine.delivery().check(overwrite=overwrite)
    results = engine.run(progress)
    engine.delivery().write(progress, overwrite=overwrite)
    return results


def load_block(path: str | os.PathLike[str], name: str | None = None) -> FuzzyClusteringBlock:
    """A clustering block of a saved schematic. Its only one needs no `name`."""
    sources = [block for block in load(path).blocks if isinstance(block, Clustering)]
    if not sources:
        raise FuzzyBlockError(_("The schematic has no Fuzzy clustering block."))
    matching = [source for source in sources if name in (None, source.name)]
    if len(matching) != 1:
        reason = _("name one of the schematic's clustering blocks: {names}")
        raise FuzzyBlockError(reason.format(names=", ".join(repr(s.name) for s in sources)), "name")
    return FuzzyClusteringBlock(**dict(matching[0].properties))
