"""Commas that seem to divide the cells, but may stand inside numbers."""

import re

from fuzzy_block.data.reading.layout.cells import COMMAS, is_content
from fuzzy_block.data.reading.layout.header import Header
from fuzzy_block.data.reading.layout.shape import Shape
from fuzzy_block.data.reading.numbers import is_numeric, is_whole

_THOUSANDS, _UNITS = re.compile(r"[-+−]?[1-9][0-9]{0,2}"), re.compile(r"[0-9]{3}(?:\.[0-9]+)?")


def may_mark_thousands(shape: Shape, header: Header | None, above: str) -> bool:
    """Whether 1,640.5 was cut in two: a name is then missing, or a cell begins with a zero."""
    if any(", " in line for line in shape.lines):
        return False
    tails = [
        row[k]
        for k in range(1, shape.width)
        if shape.always(k - 1, _THOUSANDS.fullmatch) and shape.always(k, _UNITS.fullmatch)
        for row in shape.rows
    ]
    names = header.names[header.short :] if header else COMMAS.split(above) * is_content(above)
    nameless = len(names) > 1 and any(any(row[len(names) :]) for row in shape.rows)
    padded = not header and any(tail[0] == "0" and "." in tail for tail in tails)
    return bool(tails) and (nameless or padded)


def may_be_decimal(shape: Shape, header: Header | None, above: str, single: bool) -> bool:
    """Whether "1,5" might be one number, in a table that commas seem to divide."""
    if header and not header.spoken and not header.short:
        return False
    names = [cell for cell in COMMAS.split(above) if cell] if is_content(above) else []
    fraction = r"[-+−]?\d+,\d+(?:[eE][-+]?\d+)?"
    if all(re.fullmatch(rf"{fraction}(?:,{fraction})*;?", row.strip()) for row in shape.lines):
        pairs = (pair for row in shape.rows for pair in zip(row[::2], row[1::2], strict=True))
        padded = any(whole == "-0" or re.match(r"0\d", part) for whole, part in pairs)
        if single or padded or shape.total == 2:
            return single or padded or bool(names)
    if not shape.fractional and all(re.search(r"\d,\d+, ", row) for row in shape.lines):
        return True
    too_few_names = not header and 1 < len(names) < shape.width and ", " not in above
    whole = any(shape.always(position, is_whole) for position in shape.numeric[:-1])
    return too_few_names and whole and not any(map(is_numeric, names))
