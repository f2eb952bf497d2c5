"""A text file into points."""

from itertools import chain

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading.layout import Columns, Layout, find_layout
from fuzzy_block.data.reading.rows import RowReader
from fuzzy_block.data.reading.table import PointTable
from fuzzy_block.data.reading.text import Source, open_text


def read_table(
    source: Source,
    *,
    columns: Columns = None,
    decimal: str = "auto",
    encoding: str = "auto",
    skip_incomplete: bool = False,
    progress: Progress = no_progress,
    **coming: object,
) -> PointTable:
    """Read a path or a binary stream in one pass. `columns` are 1-based numbers or names."""
    with open_text(source, encoding) as text:
        chunks = text.chunks()
        layout = find_layout(text, chunks, columns, decimal)
        chosen = layout.choose(columns)
        reader = RowReader(layout, chosen, decimal, skip_incomplete)
        for number, chunk in enumerate(chain([layout.first_rows], chunks)):
            reader.feed(chunk)
            share = min(1.0, text.bytes_read / text.size) if text.size else 0.0
            if share and number == 0:
                needed = 8 * (len(chosen) + 1) * reader.count / share
                require_memory(needed, _("Use fewer rows or columns."))
            progress(_("Reading"), share)
        values, lines = reader.finish()
    messages = (*layout.messages(chosen), *reader.messages())
    names = _axis_names(layout, chosen)
    if not columns and layout.shape.width > layout.positions[chosen[1]] + 1:
        messages += _clock_note(values[:, 0], names[0])
    return PointTable(values, names, lines, layout.start, len(reader.incomplete), messages)


def _axis_names(layout: Layout, chosen: list[int]) -> tuple[str, ...]:
    if layout.header is None and chosen == [0, 1]:
        return ("x", "y")
    return tuple(map(layout.name, chosen))


def _clock_note(first_column: Floats, name: str) -> tuple[Message, ...]:
    """Loggers write time first, and its clusters would only be stretches of the log."""
    steps = np.diff(first_column[:1000] / 2)  # halved, so that no difference overflows
    if len(steps) < 20 or steps.min() <= 0:
        return ()
    low, high = np.quantile(steps, [0.1, 0.9])
    text = N_(
        "“{name}” rises in even steps, like time or a row number. "
        "If it is not a coordinate, choose others with columns."
    )
    return (Message(text, name=name),) if low > high / 1.5 else ()
