"""What counts as a number, and which decimal mark a text uses."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading.table import excerpt

PADDING = " \t\f\v\u00a0\u202f\u2009"
GROUP_SPACES = " \u00a0\u202f\u2009"


def _spelling(mark: str, group: str) -> str:
    whole = rf"(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:\.[0-9]*+)?|\.[0-9]++)" if mark == "." else rf"{whole}(?:,[0-9]++)?"
    return rf"[-+−]?{digits}(?:[eEdD][-+−]?[0-9]++)?"


# Fortran drops the E of an exponent that has three digits.
_FORTRAN = r"([-+]?[0-9]?\.[0-9]++)([-+][1-3][0-9]{2})"
_WITH_MARK = {
    ".": re.compile(f"{_spelling('.', GROUP_SPACES)}|{_FORTRAN}"),
    ",": re.compile(_spelling(",", GROUP_SPACES)),
}
# 1,234.5 and 1,234,567 show their own decimal mark; 1,234 does not.
_WITH_GROUPS = {
    ".": re.compile(rf"(?=[^,]*+,[^,.]*+[,.]){_spelling('.', ',')}"),
    ",": re.compile(rf"(?=[^.]*+\.[^,.]*+[,.]){_spelling(',', '.')}"),
}
_AMBIGUOUS = re.compile(r"[-+−]?[1-9][0-9]{0,2}([,.])[0-9]{3}")
_NOT_FINITE = re.compile(r"(?i)[-+−]?(?:nan|inf|infinity|∞)")


def unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip(PADDING)
    return cell


def is_numeric(cell: str) -> bool:
    """Whether a cell spells a number, finite or not, with either decimal mark."""
    text = unquoted(cell)
    return bool(text and (_mark_of(text) or _NOT_FINITE.fullmatch(text)))


def is_whole(cell: str) -> bool:
    return unquoted(cell).lstrip("-+−").isdecimal()


def for_float(text: str, mark: str | None) -> str:
    """Numbers that are known to be well spelled, as `float` reads them."""
    for sign in GROUP_SPACES + ("," if mark == "." else "."):
        text = text.replace(sign, "")
    return text.replace(",", ".").replace("−", "-").replace("D", "e").replace("d", "e")


def is_finite(cell: str) -> bool:
    text = unquoted(cell)
    mark = _mark_of(text)
    return mark is not None and math.isfinite(_value(text, mark))


def number_in(cell: str, mark: str | None) -> float:
    """A cell's value if the decimal mark is `mark`, with no questions asked; NaN for no number."""
    text = unquoted(cell)
    own = _mark_of(text)
    return _value(text, (_AMBIGUOUS.fullmatch(text) and mark) or own) if own else math.nan


def with_mark(text: str, mark: str) -> str:
    """A number that shows its decimal mark, rewritten with another; any other text as it is."""
    own = _mark_of(text)
    if own in (None, mark) or _AMBIGUOUS.fullmatch(text):
        return text
    return for_float(text, own).replace(".", mark)


def _value(text: str, mark: str | None) -> float:
    try:
        return float(for_float(text, mark))
    except ValueError:
        return float(re.sub(_FORTRAN, r"\1e\2", text))


def not_a_number(text: str) -> str:
    if not text:
        return _("the value is missing.")
    reason = (
        _("“{text}” is not a finite number.")
        if is_numeric(text)
        else _("“{text}” is not a number.")
    )
    return reason.format(text=excerpt(text))


def ask_for_mark(text: str) -> str:
    reason = _(
        "“{text}” could be a fraction or a number of thousands. "
        "Set `decimal` to “{own}” for a fraction, or to “{other}” for thousands."
    )
    own, other = (",", ".") if "," in text else (".", ",")
    return reason.format(text=text, own=own, other=other)


@lru_cache(256)  # each cell of a row is asked about several times
def _mark_of(text: str) -> str | None:
    """The decimal mark under which the text is a number, taking 1,234 for a fraction."""
    for spellings in (_WITH_MARK, _WITH_GROUPS):
        for mark, spelling in spellings.items():
            if spelling.fullmatch(text):
                return mark
    return None


class WrongMark(Exception):
    """A number whose decimal mark is not that of the others. The text says what to do."""


class NumberStyle:
    """Reads the numbers of one text, holding them all to the first decimal mark it meets.

    A number such as 1,234 is read as a fraction for the time being. Unless a later one proves
    that right, `doubt` still holds it at the end, and the caller must ask.
    """

    def __init__(self, decimal: str = "auto", *, trust_commas: bool = False) -> None:
        self.mark = None if decimal == "auto" else decimal
        self.doubt: str | None = None
        self.grouped = False  # whether any number had spaces between its digits
        self._trust_commas = trust_commas
        self._thousands = decimal != "auto"  # whether the other mark is known to group digits

    def look_ahead(self, cells: Iterable[str]) -> None:
        """1,234.5 anywhere among these cells shows that 1,234 before it is no fraction."""
        for text in map(unquoted, cells):
            for mark in self.mark or ".,":
                if _WITH_GROUPS[mark].fullmatch(text):
                    self.mark, self._thousands = mark, True

    def read(self, cell: str) -> float:
        """The value of a cell that `is_finite`."""
        text = unquoted(cell)
        self.grouped = self.grouped or len(text.split()) > 1
        sign = ambiguous[1] if (ambiguous := _AMBIGUOUS.fullmatch(text)) else None
        if sign == "," or (sign == "." and self.mark == "," and not self.doubt):
            self._weigh(text, sign)
        elif "." in text or "," in text:
            mark = _mark_of(text)
            if self.mark not in (None, mark):
                reason = _(
                    "“{text}” does not have the decimal mark “{mark}” that is in force. "
                    "Write all numbers with the same one."
                ).format(text=excerpt(text), mark=self.mark)
                raise WrongMark(ask_for_mark(self.doubt) if self.doubt else reason)
            self.mark, self.doubt = mark, None
            self._thousands = self._thousands or ("," if mark == "." else ".") in text
        return _value(text, self.mark)

    def pattern(self, separators: str) -> str:
        """Matches cells that teach `read` nothing new, so that they can be converted in bulk.

        It may also match a jumble of signs, which `float` then refuses.
        """
        whole = r"[-+−]?+[0-9]++"
        if self.mark is None or self.mark in separators:
            return whole
        if self.doubt:
            return f"[-+−]?[1-9][0-9]{{0,2}},[0-9]{{3}}|{whole}"
        other = "," if self.mark == "." else "."
        groups = GROUP_SPACES * self.grouped + other * self._thousands
        if groups := "".join(sign for sign in groups if sign not in separators):
            # To `read`, 1,234e5 has a decimal comma whatever came before it.
            no_fraction = rf"(?![-+−]?[0-9]++[{other}][0-9]++[eEdD])" * (other in groups)
            return no_fraction + _spelling(self.mark, groups)
        if self.mark == ",":
            return rf"{whole}(?:,[0-9]|)[0-9]*+(?:[eEdD][-+]?+[0-9]++|)"
        return r"[-+−]?+[0-9.]++(?:[eEdD][-+]?+[0-9]++|)"

    def _weigh(self, ambiguous: str, sign: str) -> None:
        if self.mark not in (None, sign) and not self._thousands:
            raise WrongMark(ask_for_mark(ambiguous))
        if self.mark is None:
            self.mark, self.doubt = ",", None if self._trust_commas else ambiguous
