"""Numbers as people type or paste them. They are parsed, never evaluated."""

import re

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading.numbers import (
    PADDING,
    NumberStyle,
    WrongMark,
    is_finite,
    not_a_number,
)
from fuzzy_block.data.reading.table import excerpt

_BRACKETS = ("[]", "()", "{}")


def parse_number(text: str) -> float:
    """One number. By itself, 1,234 is a fraction."""
    cell = text.strip()
    if not is_finite(cell):
        raise FuzzyBlockError(not_a_number(cell))
    return NumberStyle().read(cell)


def parse_numbers(text: str) -> Floats:
    """A flat list: `[1, 2.5, 3]`, `1 2.5 3`, `1; 2,5; 3`, or a pasted row or column."""
    inner = _unbracketed(text)
    lines = inner.splitlines()
    if sum("\t" in line.strip() for line in lines) > 1:
        raise FuzzyBlockError(_("this is a table. Paste one row or one column of it."))
    if len(lines) > 1 and all(is_finite(line.strip()) or not line.strip() for line in lines):
        # A pasted column, in which a blank line is an empty cell.
        cells = [line.strip() for line in lines]
        if "," not in inner and (spaced := next((cell for cell in cells if " " in cell), None)):
            raise _ambiguous(spaced)
    else:
        listed = inner != text.strip() or len(lines) > 1
        cells = [cell for line in lines for cell in _cells(line, listed)]
    return _values(cells, semicolons=";" in inner)


def parse_matrix(text: str) -> Floats:
    """Rows as in `[1 2; 8 5]` or `[[1, 2], [8, 5]]`, or pasted one to a line."""
    inner = _unbracketed(text)
    if re.fullmatch(r"(?s)[\[({].*[\])}],?", inner):
        lines, semicolons = re.split(r"[\])}][\s,;]*+[\[({]", inner.rstrip(",")[1:-1]), ";" in inner
    elif len(lines := inner.splitlines()) > 1:
        semicolons = ";" in lines[0].rstrip("; ")
    else:
        lines, semicolons = inner.split(";"), False
    rows = [cells for line in lines if (cells := _cells(line, listed=True))]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ragged(number, len(row), len(rows[0]))
    values = _values([cell for row in rows for cell in row], semicolons)
    return values.reshape(len(rows), len(rows[0]) if rows else 0)


def ragged(number: int, found: int, expected: int) -> FuzzyBlockError:
    reason = _("The rows differ in length: {expected} in row 1, but {found} in row {number}.")
    return FuzzyBlockError(reason.format(number=number, found=found, expected=expected))


def _unbracketed(text: str) -> str:
    text = text.strip()
    enclosed = text[:1] + text[-1:] in _BRACKETS
    # In "(1, 2), (8, 5)" the outer brackets are not a pair.
    if enclosed and not re.match(r"[^\[({\])}]*+[\])}]", text[1:-1]):
        return text[1:-1].strip()
    return text


def _cells(line: str, listed: bool) -> list[str]:
    """`listed` says that a list is expected, so that 1,5 alone is two numbers."""
    line = line.strip().removesuffix(";")
    if not line:
        return []
    if not re.search(r"[;\t]", line) or re.search(r",\t", line):
        return _words(line, listed)
    parts = [part.strip(PADDING) for part in re.split(r";\t?|\t", line)]
    return [cell for part in parts for cell in ([part] if is_finite(part) else _words(part, False))]


def _words(text: str, listed: bool) -> list[str]:
    """Cells between spaces, and between commas unless those are decimal marks."""
    words = re.split(r"[ \t]+", text)
    commas_separate = any(
        "," in word and (word.count(",") > 1 or "." in word or not is_finite(word))
        for word in words
    )
    if not (commas_separate or (listed and len(words) == 1)):
        return words
    if len(words) > 1 and "." not in text and re.search(r"[0-9],[0-9]", text):
        raise _ambiguous(text)
    return re.split(r",[ \t]*+|[ \t]++(?:,[ \t]*+)?", text.removesuffix(",").strip())


def _values(cells: list[str], semicolons: bool) -> Floats:
    values, style = np.empty(len(cells)), NumberStyle()
    style.look_ahead(cells)
    for index, cell in enumerate(cells):
        if not is_finite(cell):
            raise _at_item(index, not_a_number(cell))
        try:
            # Between semicolons either mark is clear, so 2,5 may be added to "1.2; 1.5".
            values[index] = parse_number(cell) if semicolons else style.read(cell)
        except WrongMark:
            reason = _("decimal points and commas are mixed. Separate the values with semicolons.")
            raise _at_item(index, reason) from None
    if style.doubt and len(cells) > 1:
        raise _ambiguous(style.doubt)
    return values


def _at_item(index: int, reason: str) -> FuzzyBlockError:
    return FuzzyBlockError(_("item {number}: {reason}").format(number=index + 1, reason=reason))


def _ambiguous(text: str) -> FuzzyBlockError:
    reason = _("“{text}” can be read in two ways. Separate the values with semicolons: 1,5; 2,5.")
    return FuzzyBlockError(reason.format(text=excerpt(text)))
