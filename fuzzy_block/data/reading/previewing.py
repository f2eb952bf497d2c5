"""A quick look at a file as it was understood, for a user who is choosing its columns."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.data.reading.files import finish
from fuzzy_block.data.reading.layout.cells import is_content
from fuzzy_block.data.reading.layout.columns import Columns
from fuzzy_block.data.reading.layout.layout import Layout
from fuzzy_block.data.reading.numbers import NumberStyle, WrongMark, is_finite, number_in, unquoted
from fuzzy_block.data.reading.opening import Source, find_table, opened
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.rows.codes import find_codes
from fuzzy_block.data.reading.rows.reader import RowReader

_SAMPLE_ROWS, _SAMPLE_CELLS = 300, 20_000


@dataclass(frozen=True)
class Preview:
    """Columns are 0-based."""

    names: tuple[str, ...] = ()  # of all columns
    rows: tuple[tuple[str, ...], ...] = ()  # cell texts, as many in each row as there are names
    lines: tuple[int, ...] = ()  # each row's 1-based line
    numeric: tuple[int, ...] = ()  # the columns that can be signals
    chosen: tuple[int, ...] = ()
    time_columns: tuple[int, ...] = ()  # two if the date and the time stand apart
    # Rows from all over the file by all columns; NaN where there is no reading.
    sample: Floats = field(default_factory=lambda: np.empty((0, 0)), compare=False)
    separator: str = ""  # the characters that separate cells, such as ";"; none in a workbook
    decimal: str = ""  # "" if no number shows it, and in a workbook
    encoding: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    skipped_above: int = 0
    problem: FuzzyBlockError | None = None


def preview(path: Source, *, rows: int = 50, **given: Any) -> Preview:
    """Reads little of a text file. A refusal is returned, with all that was known by then."""
    seen, options = Preview(), Options(**given)
    try:
        with opened(path, options) as text:
            seen = Preview(sheets=text.sheets)
            layout = find_table(text, options)
            whole = next(layout.rest, None) is None
            columns = Columns(layout)
            seen = _table(layout, columns, options, rows, whole)
            # A wrong name among the signals does not hide the time.
            with suppress(FuzzyBlockError):
                usual = columns.choose(Options(time_column=options.time_column))
                seen = replace(seen, time_columns=usual.time_columns)
            choice = columns.choose(options)
            seen = replace(seen, chosen=tuple(choice.columns), time_columns=choice.time_columns)
            reader = RowReader(choice, options)
            try:
                reader.feed_head()
            finally:
                if reader.style.mark and not text.sheet:
                    seen = replace(seen, decimal=reader.style.mark)
            if whole:
                finish(reader, choice, options)
    except FuzzyBlockError as problem:
        return replace(seen, problem=problem)
    return seen


def _table(layout: Layout, columns: Columns, options: Options, count: int, whole: bool) -> Preview:
    text, dialect = layout.text, layout.shape.dialect
    numbered = enumerate(layout.head, layout.first_line)
    shown = dict(islice((pair for pair in numbered if is_content(pair[1])), count))
    rows = [dialect.cells(line) + [""] * layout.shape.total for line in shown.values()]
    used = "" if text.sheet else "".join(line.strip() for line in layout.shape.lines)
    mark = _mark(layout, columns, options)
    return Preview(
        names=tuple(map(layout.name, range(len(layout.positions)))),
        rows=tuple(tuple(unquoted(row[k]) for k in layout.positions) for row in rows),
        lines=tuple(shown),
        numeric=tuple(columns.numeric),
        sample=_sample(layout, columns, options, mark, whole),
        separator="".join(sign for sign in dialect.ends + " " * dialect.spaces if sign in used),
        decimal="" if text.sheet else mark or "",
        encoding="" if text.sheet else text.encoding or "ascii",
        sheets=text.sheets,
        sheet=text.sheet,
        skipped_above=layout.first_line - 1,
    )


def _mark(layout: Layout, columns: Columns, options: Options) -> str | None:
    """The decimal mark of the file, which the chosen columns may not show."""
    style = NumberStyle(options.decimal)
    cells = [row[layout.positions[k]] for row in layout.sample[:10] for k in columns.numeric]
    style.look_ahead(cells)
    with suppress(WrongMark):
        for cell in filter(is_finite, cells):
            style.read(cell)
    return style.mark


def _sample(
    layout: Layout, columns: Columns, options: Options, mark: str | None, whole: bool
) -> Floats:
    shape, count = layout.shape, min(_SAMPLE_ROWS, _SAMPLE_CELLS // layout.shape.total + 2)
    lines = layout.head[:: len(layout.head) // count + 1]
    if not whole and options.last_line == "auto" and not isinstance(options.header_line, int):
        scattered = layout.text.scattered(count)
        lines = scattered if 2 * len(scattered) > count else lines
    rows = [row for row in map(shape.dialect.cells, filter(is_content, lines)) if shape.fits(row)]
    sample = np.full((len(rows), len(layout.positions)), np.nan)
    for column in columns.numeric:
        position, values = layout.positions[column], sample[:, column]
        values[:] = [number_in("".join(row[position : position + 1]), mark) for row in rows]
        known, codes = values[np.isfinite(values)], options.missing_values
        if codes == "auto":
            codes = find_codes(known[:, None])[0] if len(known) else ()
        values[np.isinf(values) | np.isin(values, () if codes == "none" else codes)] = np.nan
    return sample
