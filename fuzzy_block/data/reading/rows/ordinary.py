"""One regular expression for an ordinary row of a table."""

from itertools import groupby

from fuzzy_block.data.reading.layout.cells import COMMAS, QUOTED
from fuzzy_block.data.reading.layout.columns import Choice
from fuzzy_block.data.reading.numbers import NumberStyle
from fuzzy_block.data.reading.rows.totals import LABEL

_ANY_NUMBER = r"[-+−]?+[0-9]++(?:[.,][0-9]++|)(?:[eEdD][-+]?+[0-9]++|)"
_WORD_TO_END = r'"?(?!(?i:nan|inf))[^\W\d][^\n]*+'


def unusual_start(digit_led: bool) -> str:
    """Matches the start of a line that may be a comment or totals. polars reads it too."""
    if digit_led:
        return r'(?:[^-+−.0-9"]|"[^-+−.0-9]|"?[-+−.][^0-9]|"?[-+−.]?$)'
    return r'[\s"]*[#%/]'


def ordinary_row(choice: Choice, style: NumberStyle, quotes: bool) -> str:
    """Matches a line feed and a row after it, and captures the cells of the signals and the time.

    It must match only what the full rules read in the same way and without remark. What it
    misses is merely read more slowly.
    """
    layout, chosen = choice.layout, choice.positions
    captured = {*chosen, *choice.time}
    shape, ends, spaces = layout.shape, layout.shape.dialect.ends, layout.shape.dialect.spaces
    pad = " *+" if "\t" in ends else r"[ \t]*+"
    if spaces:
        gap, other = rf"(?: ++(?![{ends}])| *+[{ends}] *+)", rf'(?![#%/])[^\s{ends}"]*+'
    else:
        gap, other = f"{pad}[{ends}]{pad}", rf'[^\n{ends}"]*+'
    number = style.pattern(ends + " " * (spaces or shape.dialect == COMMAS))
    if quotes:
        number, other = f'{number}|"(?:{style.pattern("")})"', f"(?:{QUOTED}|{other})"

    count = max(shape.width, max([*captured, *choice.labels * (not spaces)]) + 1)
    cells = [other] * count
    if spaces:
        cells[shape.width - 1] = _ANY_NUMBER
    for position in layout.padding:
        cells[position] = ""
    for position in chosen:
        cells[position] = number
    if spaces and count > shape.width:
        cells[shape.width] = (
            rf"(?=[^\s{ends}])(?!{_ANY_NUMBER}(?![^\s{ends}]))(?:{cells[shape.width]})"
        )
    for position in (k for k in choice.labels if k < count):
        cells[position] = f"(?!{LABEL}){cells[position]}"
    for position in captured:
        cells[position] = f"(?P<at{position}>{cells[position]})"

    # The ways in which a row may end, as in `Shape.fits`. "(a|)" is quicker than "(a)?".
    tails = [""] if count in (shape.width, shape.total) else []
    if not spaces:
        tails.append(_run(gap, other, shape.total - count) + pad)
    if count == shape.width:
        tails.append(f"(?={gap})[ {ends}]++(?:{_WORD_TO_END}|)")
    if shape.dialect == COMMAS and count == shape.total:
        tails.append(";")
    start = "" if 0 in chosen else f"(?!{unusual_start(shape.digit_led)})"
    body = cells[0] + "".join(_run(gap, cell, len(list(run))) for cell, run in groupby(cells[1:]))
    return rf"\n{pad}{start}{body}(?:{'|'.join(tails) or '(?!)'})(?![^\n])"


def _run(gap: str, cell: str, count: int) -> str:
    """A counted repeat is slower to match, but keeps the pattern of a very wide table short."""
    return (gap + cell) * count if count < 20 else f"(?:{gap}{cell}){{{count}}}"
