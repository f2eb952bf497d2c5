"""One regular expression for an ordinary row of a table."""

from collections.abc import Collection
from itertools import groupby

from fuzzy_block.data.reading.cells import COMMAS, QUOTED
from fuzzy_block.data.reading.layout import Layout
from fuzzy_block.data.reading.numbers import NumberStyle

_ANY_NUMBER = r"[-+−]?+[0-9]++(?:[.,][0-9]++|)(?:[eEdD][-+]?+[0-9]++|)"
_WORD_TO_END = r'"?(?!(?i:nan|inf))[^\W\d][^\n]*+'


def ordinary_row(layout: Layout, chosen: Collection[int], style: NumberStyle, quotes: bool) -> str:
    """Matches a line feed and a row after it, and captures the cells at `chosen` positions.

    It must match only what the full rules read in the same way and without remark. What it
    misses is merely read more slowly.
    """
    shape, ends, spaces = layout.shape, layout.shape.dialect.ends, layout.shape.dialect.spaces
    pad = " *+" if "\t" in ends else r"[ \t]*+"
    if spaces:
        gap, other = rf"(?: ++(?![{ends}])| *+[{ends}] *+)", rf'(?![#%/])[^\s{ends}"]*+'
    else:
        gap, other = f"{pad}[{ends}]{pad}", rf'[^\n{ends}"]*+'
    number = style.pattern(ends + " " * (spaces or shape.dialect == COMMAS))
    if quotes:
        number, other = f'{number}|"(?:{style.pattern("")})"', f"(?:{QUOTED}|{other})"

    count = max(shape.width, max(chosen) + 1)
    cells = [other] * count
    if spaces:
        cells[shape.width - 1] = _ANY_NUMBER
    for position in layout.padding:
        cells[position] = ""
    for position in chosen:
        cells[position] = f"(?P<at{position}>{number})"

    # The ways in which a row may end, as in `Shape.fits`. "(a|)" is quicker than "(a)?".
    tails = [""] if count == shape.width else []
    if not spaces:
        tails.append(_run(gap, other, shape.total - count) + pad)
    if count == shape.width:
        tails.append(f"(?={gap})[ {ends}]++(?:{_WORD_TO_END}|)")
    if shape.dialect == COMMAS and count == shape.total:
        tails.append(";")
    start = ""
    if 0 not in chosen:
        start = r'(?="?[-+−.]?[0-9])' if shape.digit_led else r'(?![\s"]*+[#%/])'
    body = cells[0] + "".join(_run(gap, cell, len(list(run))) for cell, run in groupby(cells[1:]))
    return rf"\n{pad}{start}{body}(?:{'|'.join(tails) or '(?!)'})(?![^\n])"


def _run(gap: str, cell: str, count: int) -> str:
    """A counted repeat is slower to match, but keeps the pattern of a very wide table short."""
    return (gap + cell) * count if count < 20 else f"(?:{gap}{cell}){{{count}}}"
