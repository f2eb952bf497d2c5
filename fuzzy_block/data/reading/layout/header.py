"""A line of text as the names of a table's columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from fuzzy_block.data.reading.layout.cells import COMMAS, Dialect
from fuzzy_block.data.reading.layout.shape import Shape
from fuzzy_block.data.reading.numbers import is_numeric, unquoted

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—1]|(?![-+−]?[0-9.,]+ ?[%°]).*[%°²³].*"
    r"|[^\W\d]{1,4}[23.]?(?:[/·*^][\w.]{1,4})+|hp|ft|gpm|mmHg"
    r"|TS|RN|Avg|Smp|Tot|Max"  # Campbell's loggers
    r"|[pnuµμmckMG]?(?:s|m|g|V|A|W|N|J|K|C|F|Hz|Pa|Ohm|Ω|bar|rad|l|L|Nm)"
    r"|(?:мк|[нмскМГ])?(?:с|м|г|В|А|Вт|Н|Дж|К|Гц|Па|Ом|бар|рад|л|Нм)"
    r"|(?i:sec|min|h|deg ?[CF]?|rpm|dBm?|psi|ppm|a\.u\.|units?|сек|мин|ч|град|дБ|атм|шт|ед"
    r"|(?:milli|micro)?(?:second|volt|amp|ampere|watt|meter|metre|degree)s?)\.?"
)
_NAME_WITH_UNIT = re.compile(r'"[^"]*+"|\S++(?:(?<=,) \S++| [(\[][^()\[\]]*+[)\]])?')
_CLOCK = re.compile(r"[0-9]{1,2}:[0-9]{2}|[AaPp]\.?[Mm]\.?$|[-+][0-9]{2}:[0-9]{2}$")
_SECONDS, _FRACTION = re.compile(r":[0-9]{2}:[0-9]{2}$"), re.compile(r"(?:[0-9]{3})+")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # by the position of the cell in a data row; "" where there is none
    spoken: bool  # split where prose has gaps too, so it may be a title
    short: bool = False  # one cell short: the first column holds row names
    joined: tuple[int, ...] = ()  # cells that continue the one before: the time after a date

    @property
    def plain(self) -> bool:
        """Whether it is nothing but words. Names tend to be letters, or to carry units."""
        return all(re.fullmatch(r"[^\W\d_]{2,}(?: \w+)*", name) for name in self.names if name)

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.names if is_numeric(name)]


def is_units(line: str, dialect: Dialect) -> bool:
    cells = [cell for cell in map(unquoted, dialect.split(line)) if cell]
    units = sum(len(cell) < 30 and _UNIT.fullmatch(cell) is not None for cell in cells)
    return 3 * units >= 2 * len(cells) and not all(map(is_numeric, cells))


def empty_positions(shape: Shape) -> list[int]:
    """Cells that doubled tabs leave empty in every row."""
    if shape.dialect.grid or not all("\t" in line for line in shape.lines):
        return []
    return [k for k in range(1, shape.width) if shape.always(k, lambda cell: not cell)]


def as_header(line: str, shape: Shape) -> Header | None:
    """The line's cells matched to the columns, if their count allows it."""
    joined = tuple(k for k in range(1, shape.total) if _continues_time(k, shape))
    hidden = {*empty_positions(shape), *joined}
    visible = [k for k in range(shape.total) if k not in hidden]
    one_short = None
    for cells, spoken in _splittings(line, shape):
        names = [" ".join(unquoted(cell).split()) for cell in cells]
        named = sum(map(bool, names))
        if named < min(2, shape.width) and names[:2] != ["", names[-1]]:
            continue  # a title, which a spreadsheet pads with empty cells
        packed = names[:1] + [name for name in names[1:] if name]
        if hidden and sum(k < shape.width for k in visible) <= len(packed) <= len(visible):
            placed = dict(zip(visible, packed, strict=False))
            return Header(
                tuple(placed.get(k, "") for k in range(shape.total)), spoken, False, joined
            )
        header = Header(("", *names), spoken, short=True)
        if len(names) == shape.total - 1 and _has_row_names(header, shape):
            one_short = one_short or header
        elif shape.width <= len(names) and (len(names) <= shape.total or not spoken):
            return Header(tuple(names), spoken)
    return one_short


def _continues_time(position: int, shape: Shape) -> bool:
    """Whether a cell may be the time after a date, or the fraction after the comma of a time."""
    if position - 1 in shape.numeric:
        return False
    if shape.dialect == COMMAS:
        return shape.always(position - 1, _SECONDS.search) and shape.always(
            position, _FRACTION.fullmatch
        )
    return shape.dialect.spaces and shape.always(position, _CLOCK.match)


def _splittings(line: str, shape: Shape) -> Iterator[tuple[list[str], bool]]:
    """Ways to split a header, whose names may hold spaces even where spaces separate numbers."""
    dialect, text = shape.dialect, line.strip()
    if shape.total == 1:
        yield [text], False
    if not dialect.spaces:
        wordy = dialect == COMMAS and ", " in text and ", " not in shape.lines[0]
        yield dialect.split(line), wordy and '"' not in text
        return
    if any(end in text for end in dialect.ends):
        yield Dialect(dialect.ends).split(line), False
    elif "  " in text:
        yield re.split(r"  +", text), False
    if re.search(r", | [(\[]", text):
        yield _NAME_WITH_UNIT.findall(text), True
    yield dialect.split(line), '"' not in text


def _has_row_names(header: Header, shape: Shape) -> bool:
    """Whether the first column can be the one that a short header leaves out.

    The other readings, a title and an unnamed last column, would shift every column by one.
    """
    if not all(len(row) == shape.total for row in shape.rows):
        return False
    first = [row[0] for row in shape.rows]
    if bool(header.names[-1]) != any(row[-1] for row in shape.rows):
        return False  # only a trailing separator makes the difference
    if 0 not in shape.numeric:
        return True
    if len(shape.numeric) < 3 or len(set(first)) < len(first) or (header.spoken and header.numbers):
        return False
    if all(row[0].startswith('"') and row[shape.width - 1][0] != '"' for row in shape.rows):
        return True
    trailing_text = any(row[-1] for row in shape.rows) and shape.total > shape.width
    if not (header.spoken or trailing_text):
        return True
    if not all(cell.isdecimal() and len(cell) < 10 for cell in first):
        return False
    numbers = list(map(int, first))
    counted = numbers[0] <= 1 and numbers == sorted(numbers) and numbers[-1] <= shape.among
    return counted or not (header.plain or trailing_text)
