"""Putting new and pasted blocks on the canvas."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, QRectF

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.card import HEADER, WIDTH
from fuzzy_block.gui.canvas.gestures import GRID, snapped
from fuzzy_block.schematic import Document, editing
from fuzzy_block.schematic.document import BLOCK_TYPES, MAX_NAME

if TYPE_CHECKING:
    from fuzzy_block.gui.canvas.view import Canvas

_USUAL_HEIGHT = 140


def new_block(block_type: str, data_file: Path | None = None) -> Document:
    kind = BLOCK_TYPES[block_type]
    fields: dict[str, object] = {"id": 1, "name": _(kind.label), "position": (0, 0)}
    if data_file:
        fields["name"] = data_file.stem[:MAX_NAME] or fields["name"]
        fields["properties"] = {"file_name": data_file}
    return Document(blocks=(kind.model_validate(fields),))


def place(canvas: Canvas, part: Document, point: QPointF | None = None) -> None:
    """Add and select `part`: its first title under `point`, but lower if it would cover a block."""
    if not part.blocks:
        return
    frames = [QRectF(*block.position, WIDTH, _USUAL_HEIGHT) for block in part.blocks]
    shift = (
        QPointF() if point is None else point - frames[0].topLeft() - QPointF(WIDTH / 2, HEADER / 2)
    )
    dx, dy = snapped(shift.x()), snapped(shift.y())
    taken = [card.frame.adjusted(0, 0, 0, GRID) for card in canvas.chart.cards()]
    while covered := next(
        ((old, new) for new in frames for old in taken if old.intersects(new.translated(dx, dy))),
        None,
    ):
        dy = GRID * math.ceil((covered[0].bottom() - covered[1].top()) / GRID)
    part = editing.moved(part, [block.id for block in part.blocks], dx, dy)
    canvas.editor.commit(editing.added(canvas.editor.document, part))
    added = canvas.editor.document.blocks[-len(part.blocks) :]
    cards = [canvas.chart.blocks[block.id].card for block in added]
    canvas.chart.select(cards)
    if not canvas.in_sight().contains(cards[0].frame.center()):
        canvas.look_at(cards[0].frame.center(), canvas.zoom)
