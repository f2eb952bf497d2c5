"""The ways in which dates and clock times are written."""

import re
from functools import cache

LONGEST = 64  # bytes; no time is longer

_MONTHS = (
    *("jan(?:uary)?|янв", "feb(?:ruary)?|фев", "mar(?:ch)?|мар", "apr(?:il)?|апр", "may|ма[йя]"),
    *("june?|июн", "july?|июл", "aug(?:ust)?|авг", "sep(?:t|tember)?|сен", "oct(?:ober)?|окт"),
    *("nov(?:ember)?|ноя", "dec(?:ember)?|дек"),
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[а-я]*\.?"
_WEEKDAY = r"(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?|пн|вт|ср|чт|пт|сб|вс)[.,]?\s+)?"
# A space stands before the fraction where its comma has divided the cell.
_AFTER_MINUTES = (
    r"(?:(?:[.,:]| (?=(?:\d{3})+$))(?P<fraction>\d+))?"
    r"(?:\s*(?P<half>[ap])\.?m\.?)?"
    r"(?:\s*(?:z|utc|gmt|msk|мск|(?:[ecmp][sd]|[cew]es?|[bij]s)t))?"
    r"(?:\s*(?P<sign>[-+])(?P<east_hour>\d\d?)(?::?(?P<east_minute>\d\d))?)?"
)
# Only after a date can 18.00.00 and 180000 be told from a date and from a number.
_CLOCK = (
    r"(?P<hour>\d\d?(?=[-:.])|\d\d(?=\d\d))(?P<gap>[-:.]?)(?P<minute>\d\d?)"
    rf"(?:(?P=gap)(?P<second>\d\d?))?{_AFTER_MINUTES}"
)
_BARE_CLOCK = (
    r"(?:(?P<days>\d{1,5}) days?,? )?(?P<hour>\d{1,6}):(?P<minute>\d\d|\d(?=:))"
    rf"(?::(?P<second>\d\d?))?{_AFTER_MINUTES}"
)
# A date has the parts a, b and c, of which the month is b if it is named.
_DATES = (
    r"(?P<a>\d{1,4})(?P<mark>[-./_])(?P<b>\d\d?)(?P=mark)(?P<c>\d{1,4})(?!\d)\.?",
    r"(?P<a>(?:19|20)\d\d)(?P<b>\d\d)(?P<c>\d\d)",
    r"(?P<a>(?:19|20)\d\d)-(?P<b>\d\d)$",
    rf"(?P<a>\d{{1,4}})[-./\s]*{_MONTH}[-/,\s]*(?P<c>\d{{2,4}})(?!\d)",
    rf"{_MONTH}[-/\s]*(?P<a>\d\d?)(?:st|nd|rd|th)?[-/,\s]+(?P<c>\d{{2,4}})(?![\d:])",
)
_SPELLINGS = (
    rf"{_WEEKDAY}{_DATES[0]}(?:\s*г\.?)?(?:[-\st_,:]+{_CLOCK})?",
    _BARE_CLOCK,
    *(rf"{_WEEKDAY}{date}(?:\s*г\.?)?(?:[-\st_,:]*{_CLOCK})?" for date in _DATES[1:]),
    rf"{_WEEKDAY}{_MONTH}\s+(?P<a>\d\d?)\s+{_CLOCK}\s+(?P<c>\d{{4}})",  # C's ctime
    rf"{_CLOCK},?\s+{_DATES[0]}",
)


@cache
def _compiled(spelling: str) -> re.Pattern[str]:
    return re.compile(rf"[\s'\[]*{spelling}[\s'\]]*", re.IGNORECASE)


def spelling_of(text: str) -> re.Match[str] | None:
    """The parts of a date, a clock time or both. It has the group `a` if there is a date."""
    if len(text) > LONGEST or not re.search(r"[0-9][0-9]|[0-9]:", text):
        return None
    bare = text.replace('"', " ")  # cells come with their quotes; the parts must keep their places
    return next(filter(None, (_compiled(each).fullmatch(bare) for each in _SPELLINGS)), None)


def month_number(name: str) -> int:
    return next(k for k, month in enumerate(_MONTHS, 1) if re.fullmatch(month, name.lower()))
