"""How a file is laid out, as its head shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.data.reading.layout.cells import is_content
from fuzzy_block.data.reading.layout.header import Header, empty_positions, is_units
from fuzzy_block.data.reading.layout.preamble import could_be_data
from fuzzy_block.data.reading.layout.shape import Shape, spread
from fuzzy_block.data.reading.source.text import Lines
from fuzzy_block.data.reading.table import excerpt


@dataclass(frozen=True)
class Layout:
    text: Lines
    above: dict[int, str]  # the lines over the data that were looked at, by their 1-based numbers
    first_line: int  # of the data
    head: list[str]  # the first lines of the data
    rest: Iterator[str]  # the chunks after those
    shape: Shape
    header: Header | None
    header_line: int  # 0 if there is none

    @cached_property
    def sample(self) -> list[list[str]]:
        """The cells of some rows from all over the head, whatever they hold."""
        shape, lines = self.shape, list(filter(is_content, spread(self.head))) or self.shape.lines
        rows = filter(shape.fits, map(shape.dialect.cells, lines))
        return [row + [""] * (shape.total - len(row)) for row in list(rows) or shape.rows]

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
            if any(row[count - 1] for row in self.sample):
                break
            count -= 1
        return [k for k in range(count) if k not in hidden]

    @cached_property
    def header_names(self) -> list[str]:
        return [self._name_at(position) for position in self.positions]

    def name(self, column: int) -> str:
        return self.header_names[column] or _("column {number}").format(number=column + 1)

    def heading(self) -> set[str]:
        """The title, header and units, which a logger writes again whenever it starts."""
        return {
            line.strip()
            for number, line in self.above.items()
            if self.header and any(map(str.isalpha, line))
            if number <= self.header_line or is_units(line, self.shape.dialect)
        }

    def messages(self, chosen: list[int]) -> Iterator[Message]:
        """What was skipped or shifted, wherever another reading was possible."""
        positions = [self.positions[column] for column in chosen]
        skipped = [(number, line) for number, line in self.above.items() if is_content(line)]
        doubtful = [
            (number, line)
            for number, line in skipped
            if could_be_data(line, self.shape, positions, number - self.header_line)
            or (0 < self.header_line < number and self._is_unexplained(line))
        ]
        for number, line in doubtful[-10:]:
            template = N_("Line {line} was taken to be above the data and skipped: “{text}”.")
            fixes = [{"header_line": "none"}] * (number == self.header_line)
            yield Message(template, line=number, text=excerpt(line), fixes=fixes)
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
