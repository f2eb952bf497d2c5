"""Running a schematic with no window, and what a To file block does in any run."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from fuzzy_block.block import FuzzyClusteringBlock, port_values
from fuzzy_block.clustering import Result
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing import write_matrix
from fuzzy_block.schematic.document import Block, Clustering, Document, ToFile
from fuzzy_block.schematic.storage import load


def run_schematic(document: Document, progress: Progress = no_progress) -> dict[str, Result]:
    """Each clustering block's result, by name. Files are written only if all of them succeed."""
    sinks = [block for block in document.blocks if isinstance(block, ToFile)]
    for sink in sinks:
        with _blaming(sink):
            check_to_file(document, sink)
    results = {}
    for source in _sources(document):
        with _blaming(source):
            results[source.name] = make_block(source).run(progress)
    for sink in sinks:
        inputs = {
            wire.input: port_values(results[document.block(wire.source).name])[wire.output]
            for wire in document.wires
            if wire.target == sink.id
        }
        with _blaming(sink):
            write_to_file(document, sink, inputs)
    return results


def load_block(path: str | os.PathLike[str], name: str | None = None) -> FuzzyClusteringBlock:
    """A clustering block of a saved schematic. Its only one needs no `name`."""
    sources = _sources(load(path))
    matching = [source for source in sources if name in (None, source.name)]
    if len(matching) != 1:
        reason = _("name one of the schematic's clustering blocks: {names}")
        raise FuzzyBlockError(reason.format(names=", ".join(repr(s.name) for s in sources)), "name")
    return make_block(matching[0])


def make_block(source: Clustering) -> FuzzyClusteringBlock:
    return FuzzyClusteringBlock(**dict(source.properties))


def check_to_file(document: Document, sink: ToFile) -> None:
    """Refuse a To file block that could not write, whatever its inputs turn out to be."""
    if not sink.properties.file_name:
        raise FuzzyBlockError(_("Choose the file to write."))
    if not any(wire.target == sink.id for wire in document.wires):
        raise FuzzyBlockError(_("Connect a wire to an input."))
    refuse_shared_file((b for b in document.blocks if b.id != sink.id), sink.properties.file_name)


def refuse_shared_file(blocks: Iterable[Block], file_name: str) -> None:
    """Refuse to write a file that one of these blocks writes too."""
    for block in blocks:
        if isinstance(block, ToFile) and _file(block.properties.file_name) == _file(file_name):
            raise FuzzyBlockError(_("“{name}” writes to the same file.").format(name=block.name))


def write_to_file(document: Document, sink: ToFile, inputs: Mapping[str, Floats | None]) -> int:
    """Write a column for each wired input, and return the number of rows."""
    check_to_file(document, sink)
    columns = []
    for port in filter(inputs.__contains__, sink.inputs):
        if (values := inputs[port]) is None:
            reason = _("Input {port} has no values, so nothing was written.")
            raise FuzzyBlockError(reason.format(port=port))
        columns.append(values)
    lengths = [len(column) for column in columns]
    if len(set(lengths)) > 1:
        reason = _("The inputs differ in length ({lengths}), so nothing was written.")
        raise FuzzyBlockError(reason.format(lengths=", ".join(map(str, lengths))))
    matrix = np.column_stack(columns)
    write_matrix(matrix, sink.properties.file_name, protect=document.protected_files())
    return len(matrix)


def _file(name: str) -> str:
    # Letter case is ignored on every system, since a schematic travels between them.
    return os.path.realpath(name).casefold()


def _sources(document: Document) -> list[Clustering]:
    sources = [block for block in document.blocks if isinstance(block, Clustering)]
    if not sources:
        raise FuzzyBlockError(_("The schematic has no Fuzzy clustering block."))
    return sources


@contextmanager
def _blaming(block: Block) -> Iterator[None]:
    try:
        yield
    except FuzzyBlockError as error:
        reason = _("Block “{name}”: {reason}")
        raise FuzzyBlockError(reason.format(name=block.name, reason=error)) from None
