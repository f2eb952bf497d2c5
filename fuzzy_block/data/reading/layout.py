"""How a file is laid out, worked out once from its head."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import MAX_COLUMNS
from fuzzy_block.data.reading.cells import COMMAS, LOOSE, Dialect, is_comment, is_content
from fuzzy_block.data.reading.header import Header, as_header, empty_positions, is_units
from fuzzy_block.data.reading.numbers import is_numeric, is_whole
from fuzzy_block.data.reading.preamble import Top, could_be_data, find_top
from fuzzy_block.data.reading.shape import Shape, common_dialect, common_shape
from fuzzy_block.data.reading.table import excerpt
from fuzzy_block.data.reading.text import Text

Columns = Sequence[int | str] | None

_HEAD_LINES = 3000
_HEAD_CHARACTERS = 2**22


@dataclass(frozen=True)
class Layout:
    text: Text
    head: list[str]  # the first lines of the file
    start: int  # how many of them lie above the data
    shape: Shape
    header: Header | None
    header_line: int  # 1-based; 0 if there is none

    @property
    def first_rows(self) -> str:
        """The data in the head, as a chunk."""
        return "\n".join(self.head[self.start :]) + "\n"

    @cached_property
    def padding(self) -> list[int]:
        """Positions of the empty cells between doubled tabs."""
        return [k for k in empty_positions(self.shape) if not self._name_at(k)]

    @cached_property
    def positions(self) -> list[int]:
        """For each column as the user counts them, the position of its cell in a row."""
        hidden = {*self.padding, *(self.header.joined if self.header else ())}
        count = self.shape.total
        while count > self.shape.width and not self._name_at(count - 1):
            if any(row[count - 1] for row in self.shape.rows if len(row) >= count):
                break
            count -= 1
        return [k for k in range(count) if k not in hidden]

    @cached_property
    def header_names(self) -> list[str]:
        return [self._name_at(position) for position in self.positions]

    def name(self, column: int) -> str:
        return self.header_names[column] or _("column {number}").format(number=column + 1)

    def choose(self, columns: Columns) -> list[int]:
        """0-based columns for 1-based numbers and names; the first two by default."""
        if columns is None:
            first = self._first_data_column()
            if first + 2 > len(self.positions):
                reason = _(
                    "only one column was found, but a point needs two. "
                    "Separate the values with spaces, tabs or semicolons."
                )
                raise self.text.refusal(reason)
            return [first, first + 1]
        if list(columns) == ["all"]:
            return [k for k, at in enumerate(self.positions) if at in self.shape.numeric]
        spans = [re.fullmatch(r"(\d{1,4})-(\d{1,4})", str(c)) or c for c in columns]
        columns = [
            k
            for c in spans
            for k in (range(int(c[1]), int(c[2]) + 1) if isinstance(c, re.Match) else [c])
        ]
        if not 0 < len(columns) <= MAX_COLUMNS:
            raise self._wrong_columns(_("choose 1 to {limit} columns."), limit=MAX_COLUMNS)
        chosen = [self._column(column) for column in columns]
        if len(set(chosen)) < len(chosen):
            twice = next(column for column in chosen if chosen.count(column) > 1)
            raise self._wrong_columns(_("column {number} is chosen twice."), number=twice + 1)
        return chosen

    def messages(self, chosen: list[int]) -> Iterator[Message]:
        """What was skipped or shifted, wherever another reading was possible."""
        positions = [self.positions[column] for column in chosen]
        skipped = [
            (n, line) for n, line in enumerate(self.head[: self.start], 1) if is_content(line)
        ]
        doubtful = [
            (number, line)
            for number, line in skipped
            if could_be_data(line, self.shape, positions, number - self.header_line)
            or (0 < self.header_line < number and self._is_unexplained(line))
        ]
        for number, line in doubtful[-10:]:
            template = N_("Line {line} was taken to be above the data and skipped: “{text}”.")
            yield Message(template, line=number, text=excerpt(line))
        if len(doubtful) > 10:
            template = N_("More such lines were skipped, from line {line} on: {count}.")
            yield Message(template, line=doubtful[0][0], count=len(doubtful) - 10)
        if self.header and self.header.short:
            template = N_(
                "The header in line {line} is one name short, "
                "so column 1 was taken to hold row names."
            )
            yield Message(template, line=self.header_line)
        elif skipped and not self.header and not doubtful:
            number, line = skipped[-1]
            if 1 < sum(map(bool, self.shape.dialect.split(line))) == self.shape.width - 1:
                template = N_("Line {line} has too few names for a header, and was skipped.")
                yield Message(template, line=number)

    def _is_unexplained(self, line: str) -> bool:
        """Between the header and the data, only units and rules are expected."""
        if re.fullmatch(r"(?:[\s;,]*+[-–—]{1,3}(?![-–—])){2,}[\s;,]*+", line):
            return True  # no units, or no values
        return any(map(str.isalnum, line)) and not is_units(line, self.shape.dialect)

    def _name_at(self, position: int) -> str:
        return "".join(self.header.names[position : position + 1]) if self.header else ""

    def _first_data_column(self) -> int:
        """Past row names, and past the empty margin of a spreadsheet."""
        for column, position in enumerate(self.positions):
            empty = self.shape.always(position, lambda cell: not cell)
            row_names = self.header is not None and column == 0
            if self.header_names[column] or not (empty or row_names):
                return column
        return len(self.positions)

    def _column(self, column: int | str) -> int:
        names = self.header_names
        if not isinstance(column, str):
            if not 1 <= column <= len(names):
                reason = _("there is no column {number}; the last one is {count}.")
                raise self._wrong_columns(reason, number=column, count=len(names))
            return column - 1
        wanted = " ".join(column.split())
        found = [k for k, name in enumerate(names) if name == wanted]
        found = found or [k for k, name in enumerate(names) if name.casefold() == wanted.casefold()]
        if len(found) == 1:
            return found[0]
        if found:
            reason = _("several columns are named “{name}”. Choose them by number.")
        elif self.header:
            reason = _("no column is named “{name}”. The header has: {names}.")
        else:
            reason = _("no header was found to look for “{name}” in. Choose columns by number.")
        shown = names if len(names) <= 20 else get_close_matches(wanted, names[:2000], 20, 0)
        listed = "; ".join(excerpt(name) for name in shown if name)
        raise self._wrong_columns(reason, name=excerpt(column), names=listed)

    def _wrong_columns(self, reason: str, **values: object) -> FuzzyBlockError:
        return self.text.refusal(reason.format(**values), "columns")


def find_layout(text: Text, chunks: Iterator[str], columns: Columns, decimal: str) -> Layout:
    """Takes the head of the file from `chunks`, and leaves the rest there."""
    head, indices = _read_head(chunks)
    lines = [head[index] for index in indices]
    wanted = [" ".join(column.split()) for column in columns or () if isinstance(column, str)]

    def survey(dialect: Dialect) -> tuple[Shape, Top] | None:
        shape = common_shape(lines, dialect)
        return (shape, find_top(lines, shape, wanted)) if shape else None

    found = survey(common_dialect(lines)) if lines else None
    if found is None:
        if not lines:
            raise text.refusal(_("there is no data in the file."))
        reason = _(
            "no table of numbers was found; line {line} is “{text}”. "
            "Separate the values with spaces, tabs or semicolons, and write them without units."
        )
        shown = min(1, len(lines) - 1)  # the first line may well be a header
        raise text.refusal(reason.format(line=indices[shown] + 1, text=excerpt(lines[shown])))
    shape, top = found
    if shape.dialect == LOOSE and not (top.header and not top.header.short):
        # Under the header "t;a;b", the row "12 30;5;6" has three cells.
        strict = survey(Dialect(LOOSE.ends))
        if strict and strict[0].total > 1 and strict[1].header and not strict[1].header.short:
            shape, top = strict
    if shape.dialect == COMMAS and decimal != ".":
        above = head[indices[top.start] - 1] if indices[top.start] else ""
        single = decimal == "," or (len(columns or ()) == 1 and shape.total == 2)
        if _commas_may_be_decimal(shape, top.header, above, single):
            if decimal != "," or shape.total > 2 or not (found := survey(LOOSE)):
                reason = _(
                    "the commas in “{text}” could separate values or be decimal marks. If they "
                    "separate values, set decimal to “.”; if not, put semicolons between values."
                )
                raise text.refusal(reason.format(text=excerpt(shape.lines[0])), "decimal")
            shape, top = found
    start = indices[top.start]
    if header := top.header:
        number = indices[top.header_index] + 1
        # Words with a blank line under them are a title, unless every line has one.
        set_apart = not head[number].strip() and all(head[start : start + 2])
        if wanted or not (header.spoken and header.plain and set_apart):
            return Layout(text, head, start, shape, header, number)
    return Layout(text, head, start, shape, *_commented_header(head[:start], shape, bool(wanted)))


def _read_head(chunks: Iterator[str]) -> tuple[list[str], list[int]]:
    """The first lines, and the indices of those among them that may be part of a table."""
    head: list[str] = []
    indices: list[int] = []
    size = 0
    for chunk in chunks:
        known, size = len(head), size + len(chunk)
        head += chunk[:-1].split("\n")
        for index in range(known, len(head)):
            if is_content(head[index]):
                indices.append(index)
                if len(indices) == _HEAD_LINES:
                    return head, indices
        if size > _HEAD_CHARACTERS:
            break
    return head, indices


def _commas_may_be_decimal(shape: Shape, header: Header | None, above: str, single: bool) -> bool:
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


def _commented_header(above: list[str], shape: Shape, wanted: bool) -> tuple[Header | None, int]:
    """NumPy and gnuplot users name the columns in the last comment above the data."""
    number = next((n for n in range(len(above), 0, -1) if above[n - 1].strip()), 0)
    if not number or not is_comment(above[number - 1]):
        return None, 0
    line = above[number - 1]
    # In "#;x;y" the mark is itself a name.
    for names in (line.lstrip("#%/ "), line):
        header = as_header(names, shape)
        if header and all(header.names[: shape.width]) and not header.numbers:
            is_remark = header.spoken and header.plain and not wanted
            return (None, 0) if is_remark else (header, number)
    return None, 0
