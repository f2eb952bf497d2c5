"""The edits of a schematic. Each takes a document and returns a new, valid one."""

from collections.abc import Callable, Collection, Mapping
from itertools import count

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.properties import changed
from fuzzy_block.schematic.document import MAX_BLOCKS, Document, Wire
from fuzzy_block.schematic.types import Block
from fuzzy_block.schematic.types.base import EXTENT, MAX_NAME


def added(document: Document, part: Document) -> Document:
    """Append the blocks and wires of `part`, under new ids and under names that are free."""
    if len(document.blocks) + len(part.blocks) > MAX_BLOCKS:
        reason = _("A schematic holds at most {limit} blocks.")
        raise FuzzyBlockError(reason.format(limit=MAX_BLOCKS))
    blocks, ids = list(document.blocks), {}
    first = max((block.id for block in blocks), default=0) + 1
    for new_id, block in enumerate(part.blocks, first):
        ids[block.id] = new_id
        name = _free_name(block.name, {other.name for other in blocks})
        blocks.append(block.model_copy(update={"id": new_id, "name": name}))
    wires = (
        wire.model_copy(update={"source": ids[wire.source], "target": ids[wire.target]})
        for wire in part.wires
    )
    return document.model_copy(update={"blocks": tuple(blocks), "wires": (*document.wires, *wires)})


def removed(document: Document, ids: Collection[int], wires: Collection[Wire] = ()) -> Document:
    """Without these blocks and their wires, and without these other wires."""
    blocks = tuple(block for block in document.blocks if block.id not in ids)
    kept = (w for w in document.wires if not (w in wires or w.source in ids or w.target in ids))
    return document.model_copy(update={"blocks": blocks, "wires": tuple(kept)})


def extracted(document: Document, ids: Collection[int]) -> Document:
    """Only these blocks, and the wires between them."""
    return removed(document, {block.id for block in document.blocks} - set(ids))


def connected(document: Document, wire: Wire) -> Document:
    """The wire replaces any other on its input, and a link any model file. A loop is refused."""
    if wire in document.wires:
        return document
    if wire.is_link:
        replaced = document.block(wire.target).model_property
        document = configured(document, wire.target, {replaced: ""})
    kept = (w for w in document.wires if (w.target, w.input) != (wire.target, wire.input))
    document = document.model_copy(update={"wires": (*kept, wire)})
    document.in_order()
    return document


def moved(document: Document, ids: Collection[int], dx: int, dy: int) -> Document:
    def move(block: Block) -> Mapping[str, object]:
        x, y = block.position
        return {"position": (within_extent(x + dx), within_extent(y + dy))}

    return _edited(document, ids, move)


def within_extent(coordinate: int) -> int:
    return max(-EXTENT, min(coordinate, EXTENT))


def renamed(document: Document, block_id: int, name: str) -> Document:
    """A blank name changes nothing; one that is taken gets a number."""
    taken = {block.name for block in document.blocks if block.id != block_id}
    name = " ".join(name.split())[:MAX_NAME] or document.block(block_id).name
    return _edited(document, [block_id], lambda block: {"name": _free_name(name, taken)})


def configured(document: Document, block_id: int, changes: Mapping[str, object]) -> Document:
    """Change some of a block's properties, all or nothing. A model file replaces a link."""
    block = document.block(block_id)
    properties = changed(block.properties, changes)
    if changes.get(block.model_property):
        links = [wire for wire in document.wires if wire.target == block_id and wire.is_link]
        document = removed(document, (), links)
    return _edited(document, [block_id], lambda block: {"properties": properties})


def with_file_names(document: Document, convert: Callable[[str], str]) -> Document:
    def rename(block: Block) -> Mapping[str, object]:
        names = {key: convert(name) for key, name in block.file_properties().items()}
        return {"properties": block.properties.model_copy(update=names)}

    return _edited(document, {block.id for block in document.blocks}, rename)


def _edited(
    document: Document, ids: Collection[int], edit: Callable[[Block], Mapping[str, object]]
) -> Document:
    blocks = (b.model_copy(update=edit(b)) if b.id in ids else b for b in document.blocks)
    return document.model_copy(update={"blocks": tuple(blocks)})


def _free_name(name: str, taken: Collection[str]) -> str:
    if name not in taken:
        return name
    stem, _space, last = name.rpartition(" ")
    # Only a short number is taken for that of a copy: "Log 2024" keeps its year.
    stem = stem if stem and last.isdecimal() and len(last) < 3 else name
    numbered = (f"{stem[: MAX_NAME - 4]} {number}" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)
