"""Lines into cells: separators, quotes, blank lines and comments."""

import re
from dataclasses import dataclass
from functools import cached_property

from fuzzy_block.data.reading.numbers import PADDING, is_numeric

# #N/A, #DIV/0!, #ЗНАЧ!, and the ##### of a narrow column unless it heads a comment or is a rule.
ERROR_VALUE = (
    r"#(?:N/A|Н/Д|NV|[A-ZА-Я/0]++[!?])(?![^\s;,])"
    r"|##++(?= *+[;,]|\t$|\t[-+−.#0-9])|###++(?=[ \t]++[-+−.#0-9])"
)
_COMMENT_MARK = rf"(?!{ERROR_VALUE})(?:#|%|//)"
QUOTED = r'"[^"\n]*+(?:""[^"\n]*+)*"'

_QUOTED_CELL = re.compile(rf"(?<![^ \t;,]){QUOTED}(?![^ \t;,])")
# A spreadsheet quotes a comment that holds its separator.
_COMMENT = re.compile(rf'[{PADDING}]*+(?:"(?=(?:#|%|//) ))?{_COMMENT_MARK}')
_BLANK_OR_COMMENT = re.compile(rf'[{PADDING};,]*+(?:""[{PADDING};,]*+)*$|{_COMMENT.pattern}')
# "5 % note" is a comment, but "5 % 7" and "5%" are values with a unit.
_END_COMMENT = re.compile(
    rf"(?<=[0-9])(?: ++(?!{ERROR_VALUE})(?:#|//)(?![0-9])| ++% *+(?=[^\W\d]))"
    rf"|\t(?:#|//) (?=\S)"
)


@dataclass(frozen=True)
class Dialect:
    ends: str  # each of these characters ends a cell
    spaces: bool = False  # whether a run of spaces separates cells as well
    grid: bool = False  # the cells are a sheet's, so that none is padding

    @cached_property
    def separator(self) -> str:
        return f" *+[{self.ends}] *+| ++" if self.spaces else f"[{self.ends}]"

    def split(self, line: str) -> list[str]:
        """The cells without their padding, but with their quotes."""
        line = line.strip(" ").removesuffix(";" if self == COMMAS else "")
        if '"' not in line:
            return [cell.strip(PADDING) for cell in re.split(self.separator, line)]
        gaps = [gap.span() for gap in re.finditer(self.separator, _masked(line))]
        starts, ends = [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(line)]
        return [line[start:end].strip(PADDING) for start, end in zip(starts, ends, strict=True)]

    def cells(self, line: str) -> list[str]:
        """The cells of a data row, without a comment after its last number."""
        for comment in _END_COMMENT.finditer(_masked(line)):
            cells = self.split(line[: comment.start()])
            return cells if is_numeric(cells[-1]) else self.split(line)
        return self.split(line)


LOOSE = Dialect(";\t", spaces=True)
COMMAS = Dialect(",")
GRID = Dialect("\t", grid=True)
_STRICT = (Dialect(";"), Dialect("\t"), Dialect(";\t"))


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_content(line: str) -> bool:
    return _BLANK_OR_COMMENT.match(line) is None


def strict_dialects(line: str) -> list[Dialect]:
    """Those under which the line has several cells, and spaces do not separate them."""
    present = [dialect for dialect in _STRICT if all(end in line for end in dialect.ends)]
    return [dialect for dialect in present if sum(map(bool, dialect.cells(line))) > 1]


def dialect_of(line: str) -> Dialect:
    """How this line, seen by itself, is best split."""

    def merit(dialect: Dialect) -> tuple[bool, bool, bool, int, int]:
        cells = [cell for cell in dialect.cells(line) if cell]
        numbers = sum(map(is_numeric, cells))
        clean = not any(_holds_several(cell, dialect) for cell in cells)
        return clean and numbers > 0, numbers > 0, dialect in _STRICT, numbers, -len(cells)

    options = [*strict_dialects(line), LOOSE, *[COMMAS] * ("," in line)]
    return max(options, key=merit) if len(options) > 1 else LOOSE


def _holds_several(cell: str, dialect: Dialect) -> bool:
    """Whether a cell is really numbers with another separator between them."""
    if is_numeric(cell) and not (dialect == COMMAS and " " in cell and '"' not in cell):
        return False
    pieces = [piece for piece in re.split(r"[ \t;,]", cell) if piece]
    return bool(pieces) and all(map(is_numeric, pieces))


def _masked(line: str) -> str:
    return _QUOTED_CELL.sub(lambda cell: "_" * len(cell[0]), line) if '"' in line else line
