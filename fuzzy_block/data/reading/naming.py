"""Columns as a user calls them: by number, by range or by name."""

import re
from collections.abc import Iterator, Sequence
lazy from difflib import get_close_matches

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading.table import excerpt


def named(name: str, names: Sequence[str]) -> list[int]:
    """The 0-based columns of exactly this name, or else of it in any spacing, or letter case."""
    for spell in (str, lambda text: text.split(), lambda text: text.casefold().split()):
        wanted = spell(name)
        if found := [k for k, own in enumerate(names) if spell(own) == wanted]:
            return found
    return []


def find_column(column: int | str, names: Sequence[str]) -> int:
    """The 0-based column for a 1-based number or a name. `names` has "" where there is none."""
    if not isinstance(column, str):
        if not 1 <= column <= len(names):
            reason = _("there is no column {number}; the last one is {count}.")
            raise FuzzyBlockError(reason.format(number=column, count=len(names)))
        return column - 1
    if len(found := named(column, names)) == 1:
        return found[0]
    if found:
        reason = _("several columns are named “{name}”. Choose them by number.")
    elif any(names):
        reason = _("no column is named “{name}”. The header has: {names}.")
    else:
        reason = _("no header was found to look for “{name}” in. Choose columns by number.")
    shown = names if len(names) <= 20 else get_close_matches(column, names[:2000], 20, 0)
    listed = "; ".join(excerpt(name) for name in shown if name)
    raise FuzzyBlockError(reason.format(name=excerpt(column), names=listed))


def find_columns(item: int | str, names: Sequence[str]) -> list[int]:
    """As `find_column`, where text that is no column's name may be a range or a list."""
    if isinstance(item, str) and not named(item, names):
        if ends := re.fullmatch(r"\s*([0-9]{1,9})\s*[-–]\s*([0-9]{1,9})\s*", item):
            first, last = (find_column(int(end), names) for end in ends.groups())
            return list(range(first, last + 1) if first <= last else range(first, last - 1, -1))
        if "," in item:
            try:
                return list(_listed(item, ",", names))
            except FuzzyBlockError:
                # With no column among its pieces it is one name, with a unit: "Current, A".
                if any(p.strip()[:1].isdecimal() or named(p, names) for p in item.split(",")):
                    raise
        elif len(item.split()) > 1:
            try:
                return list(_listed(item, " ", names))
            except FuzzyBlockError:
                pass  # then it is most likely one misspelt name
    return [find_column(item, names)]


def _listed(text: str, separator: str, names: Sequence[str]) -> Iterator[int]:
    """Names may hold the separator themselves, so the longest that fits is taken."""
    pieces = [piece for piece in text.split(separator) if piece.strip()]
    while pieces:
        lengths = range(min(len(pieces), 8), 1, -1)
        length = next((n for n in lengths if named(separator.join(pieces[:n]), names)), 1)
        item, pieces = separator.join(pieces[:length]).strip(), pieces[length:]
        yield from find_columns(int(item) if item.isdecimal() else item, names)
