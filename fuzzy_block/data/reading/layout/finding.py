"""Working out the layout of a file, once, from its head."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading.layout.cells import (
    COMMAS,
    GRID,
    LOOSE,
    Dialect,
    is_comment,
    is_content,
)
from fuzzy_block.data.reading.layout.commas import may_be_decimal, may_mark_thousands
from fuzzy_block.data.reading.layout.header import Header, as_header, is_units
from fuzzy_block.data.reading.layout.layout import Layout
from fuzzy_block.data.reading.layout.preamble import Top, find_top
from fuzzy_block.data.reading.layout.shape import Shape, common_dialect, common_shape, spread
from fuzzy_block.data.reading.numbers import is_numeric
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.source.text import Lines
from fuzzy_block.data.reading.table import excerpt

_HEAD_LINES = 3000
_HEAD_CHARACTERS = 2**22

_NUMBERS = r"\s*+[-+.0-9][-+.0-9eE]*+(?:[\s,;]++[-+.0-9][-+.0-9eE]*+)++\s*+"
_VECTOR = re.compile(rf"\[{_NUMBERS}\]|\({_NUMBERS}\)")

type _Found = tuple[Shape, Top]


def find_layout(text: Lines, options: Options) -> Layout:
    given = options.header_line if isinstance(options.header_line, int) else 0
    last = options.last_line if isinstance(options.last_line, int) else None
    if last and last <= given:
        raise text.refusal(_("the table must end below its header."), "last_line")
    first = given or 1
    rest = text.between(first, last)
    head, indices = _read_head(rest, bool(given))
    if not indices and given:
        reason = _("there is no data under line {line}.").format(line=given)
        raise text.refusal(reason, "header_line", [{"header_line": "auto"}])
    if not indices:
        raise text.refusal(_("there is no data in the file."))
    lines = [head[index] for index in indices]
    survey = _Survey(lines, head[0] if given else None, options)
    found = survey.under(GRID) if text.sheet else survey.best()
    if not text.sheet and _has_vectors(lines, found):
        survey.lines = [_unbracketed(line) if _VECTOR.search(line) else line for line in lines]
        if found := survey.best():
            short = found[1].header and found[1].header.short  # since a vector has one name
            found = found[0], replace(found[1], header=None) if short else found[1]
            start = indices[found[1].start]
            head[start:], rest = map(_unbracketed, head[start:]), map(_unbracketed, rest)
    if found is None:
        reason = _(
            "no table of numbers was found; line {line} is “{text}”. "
            "Separate the values with spaces, tabs or semicolons, and write them without units."
        )
        shown = min(1, len(lines) - 1)  # the first line may well be a header
        raise text.refusal(reason.format(line=first + indices[shown], text=excerpt(lines[shown])))
    if found[0].dialect == COMMAS:
        start = indices[found[1].start]
        over = head[start - 1] if start else ""
        found = _with_sure_commas(text, survey, found, over, first + start)
    shape, top = found
    start = indices[top.start]
    above = dict(enumerate(head[:start], first))
    if given and not any(map(str.isalpha, head[0])):
        del above[given]  # it looks like data, but the user has said that it is none
    header, number = top.header, given
    if options.header_line == "auto":
        number = first + indices[top.header_index] if header else 0
        # Words with a blank line under them are a title, unless every line has one.
        set_apart = header and not head[number].strip() and all(head[start : start + 2])
        if not header or (set_apart and header.spoken and header.plain and not survey.wanted):
            header, number = _commented_header(above, shape, survey.wanted)
    return Layout(text, above, first + start, head[start:], rest, shape, header, number)


class _Survey:
    """The lines that may be part of a table, and how they read under each dialect."""

    def __init__(self, lines: list[str], header: str | None, options: Options) -> None:
        self.lines, self.options, self._header = lines, options, header
        given = (*(options.columns or ()), options.target)
        names = (" ".join(name.casefold().split()) for name in given if isinstance(name, str))
        self.wanted = {name for name in names if not re.fullmatch(r"all|[-–0-9 ]*", name)}

    def under(self, dialect: Dialect) -> _Found | None:
        if not (shape := common_shape(self.lines, dialect)):
            return None
        given = self._header
        header = self.options.header_line if given is None else _uncommented(given, shape)
        return shape, find_top(self.lines, shape, self.wanted, header)

    def best(self) -> _Found | None:
        found = self.under(common_dialect(self.lines))
        if found and found[0].dialect == LOOSE and not _has_whole_header(found[1]):
            # Under the header "t;a;b", the row "12 30;5;6" has three cells.
            strict = self.under(Dialect(LOOSE.ends))
            if strict and strict[0].total > 1 and _has_whole_header(strict[1]):
                return strict
        return found


def _has_whole_header(top: Top) -> bool:
    return top.header is not None and not top.header.short


def _read_head(chunks: Iterator[str], headed: bool) -> tuple[list[str], list[int]]:
    """The first lines, and the indices of those among them that may be rows of a table."""
    head: list[str] = []
    indices: list[int] = []
    size = 0
    for chunk in chunks:
        known, size = len(head), size + len(chunk)
        head += chunk[:-1].split("\n")
        for index in range(max(known, headed), len(head)):
            if is_content(head[index]):
                indices.append(index)
                if len(indices) == _HEAD_LINES:
                    return head, indices
        if size > _HEAD_CHARACTERS:
            break
    return head, indices


def _has_vectors(lines: list[str], plain: _Found | None) -> bool:
    """Whether rows have numbers in brackets, which are not just a remark in a named column."""
    if plain and _has_whole_header(plain[1]) and len(plain[0].numeric) > 1:
        return False
    found = list(map(_VECTOR.search, spread(lines)))
    # To an accountant, (1,234) is one negative number.
    vectors = [
        each for each in found if each and (each[0][0] == "[" or not is_numeric(each[0][1:-1]))
    ]
    return 2 * len(vectors) > len(found) or (bool(vectors) and all(found[-2:]))


def _unbracketed(text: str) -> str:
    return text.translate(str.maketrans("()[]", "    "))


def _with_sure_commas(text: Lines, survey: _Survey, found: _Found, above: str, line: int) -> _Found:
    """`line` is the number of the first row, and `above` the text over it."""
    (shape, top), options = found, survey.options
    shown = excerpt(survey.lines[top.start])
    if options.header_line == "auto" and may_mark_thousands(shape, top.header, above):
        reason = _(
            "in line {line}, “{text}”, a comma seems to mark thousands as well as separate values. "
            "Save the numbers without digit groups. If each comma does separate, set `header_line`."
        )
        raise text.refusal(reason.format(line=line, text=shown))
    one_wanted = len(options.columns or ()) == 1 and bool(
        survey.wanted or 1 in (options.columns or ())
    )
    single = options.decimal == "," or (one_wanted and shape.total == 2)
    if options.decimal == "." or not may_be_decimal(shape, top.header, above, single):
        return found
    if options.decimal == "," and shape.total <= 2 and (whole := survey.under(LOOSE)):
        return whole
    reason = _(
        "the commas in “{text}” could separate values or be decimal marks. If they "
        "separate values, set `decimal` to “.”; if not, put semicolons between values."
    )
    fixes = [{"decimal": mark} for mark in (",." if shape.total <= 2 else ".")]
    raise text.refusal(reason.format(text=shown), "decimal", fixes)


def _uncommented(line: str, shape: Shape) -> Header | None:
    # In "#;x;y" the mark is itself a name.
    spellings = (line.lstrip("#%/ "), line) if is_comment(line) else (line,)
    headers = list(filter(None, (as_header(names, shape) for names in spellings)))
    return max(headers, key=lambda header: all(header.names[: shape.width]), default=None)


def _commented_header(
    above: dict[int, str], shape: Shape, wanted: set[str]
) -> tuple[Header | None, int]:
    """NumPy and gnuplot users name the columns in the last comment, or the last before units."""
    upwards = (n for n in reversed(above) if any(sign.isalnum() for sign in above[n]))
    found: dict[int, Header] = {}
    for number in takewhile(lambda n: is_comment(above[n]) and len(found) < 2, upwards):
        header = _uncommented(above[number], shape)
        if not (header and all(header.names[: shape.width]) and not header.numbers):
            break
        found[number] = header

    def has_units(number: int) -> bool:
        names = found[number].names
        compound = any("/" in name and is_units(name, GRID) for name in names)
        return compound or len(set(names)) < len(names) or is_units("\t".join(names), GRID)

    def merit(number: int) -> tuple[bool, bool]:
        is_wanted = bool(wanted & {name.casefold() for name in found[number].names})
        return is_wanted, not has_units(number)

    if not found:
        return None, 0
    best = max(found, key=merit)
    is_remark = found[best].spoken and found[best].plain and not wanted and best == max(found)
    return (None, 0) if is_remark else (found[best], best)
