"""The top of a file as it was understood, for a user who is choosing its columns."""

from dataclasses import dataclass, replace
from itertools import islice

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.data.reading.cells import is_content
from fuzzy_block.data.reading.layout import Columns, Layout, find_layout
from fuzzy_block.data.reading.numbers import unquoted
from fuzzy_block.data.reading.rows import RowReader
from fuzzy_block.data.reading.text import Source, open_text


@dataclass(frozen=True)
class Preview:
    names: tuple[str, ...] = ()  # of all columns
    rows: tuple[tuple[str, ...], ...] = ()  # cell texts, as many in each row as there are names
    lines: tuple[int, ...] = ()  # each row's 1-based line
    chosen: tuple[int, ...] = ()  # 0-based columns
    separator: str = ""  # the characters that separate cells, such as ";" or " "
    decimal: str = "."
    encoding: str = ""
    skipped_above: int = 0
    problem: FuzzyBlockError | None = None


def preview(
    path: Source,
    *,
    columns: Columns = None,
    decimal: str = "auto",
    encoding: str = "auto",
    skip_incomplete: bool = False,
    rows: int = 50,
    **coming: object,
) -> Preview:
    """Reads only the head of the file. A refusal is returned, with all that was known by then."""
    seen = Preview()
    try:
        with open_text(path, encoding) as text:
            chunks = text.chunks()
            layout = find_layout(text, chunks, columns, decimal)
            seen = _table(layout, rows)
            seen = replace(seen, chosen=tuple(layout.choose(columns)))
            reader = RowReader(layout, list(seen.chosen), decimal, skip_incomplete)
            try:
                reader.feed(layout.first_rows)
            finally:
                seen = replace(seen, decimal=reader.style.mark or ".")
            if next(chunks, None) is None:
                reader.finish()
    except FuzzyBlockError as problem:
        return replace(seen, problem=problem)
    return seen


def _table(layout: Layout, count: int) -> Preview:
    numbered = enumerate(layout.head[layout.start :], layout.start + 1)
    shown = dict(islice((pair for pair in numbered if is_content(pair[1])), count))
    dialect = layout.shape.dialect
    rows = [dialect.cells(line) + [""] * layout.shape.total for line in shown.values()]
    used = "".join(line.strip() for line in layout.shape.lines)
    return Preview(
        names=tuple(map(layout.name, range(len(layout.positions)))),
        rows=tuple(tuple(unquoted(row[k]) for k in layout.positions) for row in rows),
        lines=tuple(shown),
        separator="".join(sign for sign in dialect.ends + " " * dialect.spaces if sign in used),
        encoding=layout.text.encoding or "ascii",
        skipped_above=layout.start,
    )
