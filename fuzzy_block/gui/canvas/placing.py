"""Putting new blocks, pasted blocks and dropped files on the canvas."""

import math
from pathlib import Path

from PyQt6.QtCore import QPointF, QRectF

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.card import Card, Port
from fuzzy_block.gui.canvas.gestures import snapped
from fuzzy_block.gui.canvas.layout import GRID, HEADER, WIDTH
from fuzzy_block.models.storage import FORMAT as MODEL_FORMAT
from fuzzy_block.schematic import Document, editing
from fuzzy_block.schematic.document import Wire
from fuzzy_block.schematic.types import BLOCK_TYPES, MODEL, Block, Clustering, FromFile, Membership
from fuzzy_block.schematic.types.base import MAX_NAME
lazy from fuzzy_block.gui.canvas.view import Canvas

_USUAL_HEIGHT = 160
_TITLE = QPointF(WIDTH / 2, HEADER / 2)


def add_block(canvas: Canvas, block_type: str, point: QPointF) -> None:
    """One that takes a model is linked to the schematic's model, if there is just one."""
    kind = BLOCK_TYPES[block_type]
    document = _placed(canvas, _part(kind, _(kind.label)), point)
    sources = [block.id for block in document.blocks if block.gives_model]
    if kind.model_property and len(sources) == 1:
        link = Wire(source=sources[0], output=MODEL, target=document.blocks[-1].id, input=MODEL)
        document = editing.connected(document, link)
    _commit(canvas, document)


def drop_file(canvas: Canvas, file: Path, point: QPointF) -> None:
    """On a block, a file becomes its input or its file. Elsewhere it gets a block, or is opened."""
    card, is_json = canvas.card_at(point), file.suffix.lower() == ".json"
    files = card.block.entry.file_properties("model_file" if is_json else "file") if card else {}
    if card and card.inputs and not is_json and all(files.values()):
        _feed(canvas, card, file)
    elif card and files:
        card.block.apply({next(iter(files)): file})
        canvas.diagram.select([card])
    elif is_json and _is_model(file):
        place(canvas, _part(Membership, file.stem, model_file=file), point)
    elif is_json:
        canvas.schematic_dropped.emit(file)
    else:
        add_log(canvas, file, point)


def add_log(canvas: Canvas, file: Path, point: QPointF) -> None:
    part = _part(Clustering, file.stem, file_name=file, columns="all", n_clusters="auto")
    place(canvas, part, point)
    canvas.log_dropped.emit()


def place(canvas: Canvas, part: Document, point: QPointF | None = None) -> None:
    if part.blocks:
        _commit(canvas, _placed(canvas, part, point))


def _is_model(file: Path) -> bool:
    """A saved model names its format first."""
    try:
        with file.open("rb") as stream:
            return f'"{MODEL_FORMAT.name}"'.encode() in stream.read(60)
    except OSError:
        return False


def _feed(canvas: Canvas, card: Card, file: Path) -> None:
    beside = card.pos() + _TITLE - QPointF(WIDTH + 3 * GRID, 0)
    document = _placed(canvas, _part(FromFile, file.stem, file_name=file), beside)
    free = (name for name in card.inputs if not card.is_wired(Port(card, name, True)))
    source, target, port = document.blocks[-1].id, card.block.entry.id, next(free, card.inputs[0])
    wire = Wire(source=source, output=FromFile.outputs[0], target=target, input=port)
    _commit(canvas, editing.connected(document, wire))


def _part(kind: type[Block], name: str, **properties: object) -> Document:
    fields = {
        "id": 1,
        "name": name[:MAX_NAME] or _(kind.label),
        "position": (0, 0),
        "properties": properties,
    }
    return Document(blocks=(kind.model_validate(fields),))


def _placed(canvas: Canvas, part: Document, point: QPointF | None) -> Document:
    """With `part` added: its first title under `point`, but lower if it would cover a block."""
    frames = [QRectF(*block.position, WIDTH, _USUAL_HEIGHT) for block in part.blocks]
    shift = QPointF() if point is None else point - frames[0].topLeft() - _TITLE
    dx, dy = snapped(shift.x()), snapped(shift.y())
    taken = [frame.adjusted(0, 0, 0, GRID) for frame in canvas.diagram.frames()]
    while covered := next(
        ((old, new) for new in frames for old in taken if old.intersects(new.translated(dx, dy))),
        None,
    ):
        dy = GRID * math.ceil((covered[0].bottom() - covered[1].top()) / GRID)
    part = editing.moved(part, [block.id for block in part.blocks], dx, dy)
    return editing.added(canvas.editor.document, part)


def _commit(canvas: Canvas, document: Document) -> None:
    """Select the new blocks, and bring the first into sight."""
    added = document.blocks[len(canvas.editor.document.blocks) :]
    canvas.editor.commit(document)
    cards = [canvas.diagram.cards[block.id] for block in added]
    canvas.diagram.select(cards)
    canvas.reveal(cards[0].frame)
