"""Time columns, against what the standard library wrote."""

import re
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.data.reading import times

# Over a midnight, a month's end and a noon, with a day above 12.
MOMENTS = [datetime(2026, 1, 31, 23, 59, 5) + timedelta(minutes=361 * k) for k in range(6)]
MONTHS = "января февраля".split()  # noqa: SIM905


def log(stamps, separator=";", header=("t", "p", "q")):
    rows = [header, *((stamp, f"{k % 3}.5", "7") for k, stamp in enumerate(stamps))]
    return "".join(separator.join(row) + "\n" for row in rows if row)


def spelled(moment, spelling):
    return spelling(moment) if callable(spelling) else moment.strftime(spelling)


@pytest.mark.parametrize("separator", [";", "\t", ",", " "])
@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y/%m/%d %H:%M:%S", "%Y.%m.%d %H:%M:%S",
        "%d.%m.%Y %H:%M:%S", "%d.%m.%y %H:%M:%S", "%d/%m/%Y %H.%M.%S", "%m/%d/%Y %I:%M:%S %p",
        "%d-%b-%Y %H:%M:%S", "%d-%b-%y %H:%M:%S", "%d %B %Y %H:%M:%S", '"%b %d, %Y %I:%M:%S %p"',
        "%d%b%Y:%H:%M:%S", "%a %b %d %H:%M:%S %Y", "%Y%m%dT%H%M%S", "%Y%m%d%H%M%S", "%Y%m%d %H%M%S",
        "%Y-%m-%d_%H-%M-%S", "[%Y-%m-%d %H:%M:%S]", "%Y-%m-%d %H:%M:%S UTC", "%H:%M:%S %d.%m.%Y",
        "%d.%m.%Y %H:%M:%S:000", "%y-%m-%d %H:%M:%S", '"%A, %B %d, %Y %I:%M:%S\u202f%p"',
        lambda m: f"{m.day}.{m.month}.{m.year} {m.hour}:{m.minute}:{m.second}",
        lambda m: f"{m.day} {MONTHS[m.month - 1]} {m.year} г. {m:%H:%M:%S}",
    ],
)  # fmt: skip
def test_a_spelling_gives_the_moments_and_is_never_a_signal(read, spelling, separator):
    stamps = [spelled(moment, spelling) for moment in MOMENTS]
    table = read(log(stamps, separator, ()))
    assert table.times.tolist() == MOMENTS
    assert table.values[:2].tolist() == [[0.5, 7], [1.5, 7]]
    assert table.notes == []


@settings(max_examples=60)
@given(
    st.lists(st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)), min_size=1, max_size=40),
    st.lists(st.integers(-720, 840), min_size=1, max_size=3),
)
def test_any_iso_stamps_with_any_offsets_are_read_in_utc(read, moments, offsets):
    zones = [timezone(timedelta(minutes=offsets[k % len(offsets)])) for k in range(len(moments))]
    aware = [moment.replace(tzinfo=zone) for moment, zone in zip(moments, zones, strict=True)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(times, "_BLOCK", 7)
        table = read(log(moment.isoformat() for moment in aware))
    assert table.times.tolist() == [(m - m.utcoffset()).replace(tzinfo=None) for m in aware]
    assert list(table.written_times) == [moment.isoformat() for moment in aware]


@pytest.mark.parametrize(
    ("stamps", "first", "guessed"),
    [
        (["03/09/2026 23:59", "03/10/2026 00:00", "03/10/2026 00:01"], "2026-03-09T23:59", True),
        (["09/03/2026 23:59", "10/03/2026 00:00", "10/03/2026 00:01"], "2026-03-09T23:59", True),
        (["03/09/2026", "03/10/2026", "03/11/2026"], "2026-03-09", True),
        (["01/11/2025", "01/12/2025", "01/01/2026", "01/02/2026"], "2025-11-01", True),
        (["01.02.2026", "01.03.2026", "01.04.2026"], "2026-02-01", True),
        (["03/09/2026 1:00 PM", "03/09/2026 1:01 PM"], "2026-03-09T13:00", True),
        (["03/12/2026 1:00", "03/13/2026 1:00"], "2026-03-12T01:00", False),
        (["2026-03-09", "2026-03-09 00:00:00,25", "2026-03-09 24:00"], "2026-03-09", False),
        (["2026-01", "2026-02"], "2026-01-01", False),
        (["20260309", "20260310"], "2026-03-09", False),
    ],
)
def test_day_and_month_are_told_apart(read, stamps, first, guessed):
    table = read(log(stamps))
    assert table.times[0] == np.datetime64(first)
    assert (np.diff(table.times) > np.timedelta64(0, "s")).all()
    assert (table.written_times is not None) == guessed


@pytest.mark.parametrize(
    ("stamps", "noted"),
    [
        (["03/03/2026", "04/03/2026", "05/03/2026"], "“04/03/2026”.* 2026-03-04"),
        (["03/09/2026 1:00 PM", "03/09/2026 1:01 PM"], "“03/09/2026 1:00 PM”.* 2026-03-09"),
        (["03/09/2026 23:59", "03/10/2026 00:00", "03/10/2026 00:01"], ""),
        (["03.09.2026 10:00", "03.09.2026 10:01"], ""),
    ],
)
def test_a_date_that_nothing_settles_gets_a_note(read, stamps, noted):
    notes = read(log(stamps)).notes
    assert len(notes) == bool(noted)
    assert re.search(noted, "".join(notes))


@pytest.mark.parametrize(
    ("name", "stamps", "seconds"),
    [
        ("t", ["23:59:50", "0:00:00", "0:00:10,5"], [86390, 86400, 86410.5]),
        ("t", ["11:59 PM", "12:00 AM", "12:00 pm"], [86340, 86400, 129600]),
        ("t", ["23:00:00", "47:00:00", "100:00:00"], [82800, 169200, 360000]),
        ("t", ["0 days 23:00:00", "1 days 01:00:00"], [82800, 90000]),
        ("t", ["59:58.5", "59:59.5", "00:00.5"], [3598.5, 3599.5, 3600.5]),
        ("t", ["0", "0,5", "1 000"], [0, 0.5, 1000]),
        ("Время, мин", ["0", "0.5", "2"], [0, 30, 120]),
        ("time_ms", ["0", "500", "2000"], [0, 0.5, 2]),
        ("stamp", ["1773000000000", "1773000000500"], [1773000000, 1773000000.5]),
    ],
)
def test_clocks_and_numbers_are_seconds(read, name, stamps, seconds):
    table = read(log(stamps, header=(name, "p", "q")), columns=[2, 3])
    assert (table.times.tolist(), table.time_name) == (seconds, name)


def test_a_spreadsheets_day_numbers_are_dates(read):
    table = read(log(["46090.5", "46090.75"], header=("Date", "p", "q")), columns=[2, 3])
    assert table.times.tolist() == [datetime(2026, 3, 9, 12), datetime(2026, 3, 9, 18)]
    days = [f"{46090 + k / 1440:.6f}" for k in range(20)]
    assert read(log(days), columns=[2, 3]).times[-1] == np.datetime64("2026-03-09T00:19")
    seconds = [f"{46090 + k / 7.1:.6f}" for k in range(20)]
    assert read(log(seconds), columns=[2, 3]).times[0] == 46090


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Date;Time;p;q", "{m:%d/%m/%Y};{m:%H.%M.%S};1.5;7"),
        ("Time;p;Date;q", "{m:%H:%M:%S};1.5;{m:%d.%m.%Y};7"),
        ("p q Date Time", "1.5 7 {m:%Y-%m-%d %H:%M:%S}"),
        ("Date,Time,,p,q", "{m:%m/%d/%Y,%I:%M:%S,%p},1.5,7"),
        ("made;Date;Time;p;q", "run;{m:%Y-%m-%d};{m:%H:%M:%S};1.5;7"),
    ],
)
@pytest.mark.parametrize("time_column", ["auto", "time", "Date"])
def test_a_date_and_a_time_in_two_columns(read, header, row, time_column):
    lines = [row.format(m=moment) for moment in MOMENTS] * 9
    table = read("\n".join([header, *lines]), time_column=time_column)
    assert (table.times.tolist(), table.names) == (MOMENTS * 9, ("p", "q"))
    assert table.values.tolist() == [[1.5, 7]] * 54


def test_the_comma_of_a_fraction_may_split_a_cell(read):
    rows = "2026-03-09 12:00:00,125,700,1.5\n2026-03-09 12:00:01,000,800,2.5\n" * 20
    table = read("t,p,q\n" + rows)
    assert (table.names, table.values[0].tolist()) == (("p", "q"), [700, 1.5])
    assert table.times[0] == np.datetime64("2026-03-09T12:00:00.125")
    assert read("t,n,p,q\n" + rows).values[0].tolist() == [125, 700]
    assert read("9 Mar 2026 12:00:00 125 1\n9 Mar 2026 12:00:01 126 2\n").values[0, 0] == 125


def test_the_time_column_can_be_named_or_refused(read):
    text = "n;t;p;q\n1;12:00;1.5;5\n2;12:01;3.5;4\n4;12:02;2.5;6\n"
    assert read(text).names == ("n", "p")
    assert read(text, time_column="none").times is None
    by_number = read(text, time_column=1)
    assert (by_number.times.tolist(), by_number.names) == ([1, 2, 4], ("p", "q"))
    assert read(text, time_column="n", columns=[1, 3]).times.tolist() == [1, 2, 4]
    with pytest.raises(FuzzyBlockError, match=r"^time_column: .*no column is named"):
        read(text, time_column="when")


@pytest.mark.parametrize(
    "text",
    [
        "n;p;q\n3;1;2\n1;3;4\n2;5;6\n",
        ",p,q\n0,1,2\n1,3,4\n2,5,6\n",
        "m;p;q\nJan;15;20\nFeb;16;21\n",
    ],
)
def test_what_is_no_time_is_not_taken_for_one(read, text):
    table = read(text, columns=[2, 3])
    assert (table.times, table.notes) == (None, [])


@pytest.mark.parametrize("bad", ["", "2026-02-30 00:00", "2026-02-01 25:00", "12:00", "1" * 99])
def test_a_time_that_cannot_be_read_stops_nothing(read, bad):
    stamps = [f"{moment:%Y-%m-%d %H:%M}" for moment in MOMENTS * 20]
    stamps[70] = bad
    table = read(log(stamps))
    assert (len(table.values), table.times) == (120, None)
    assert "in line 72 cannot be read" in table.notes[-1]


@pytest.mark.parametrize("stamp", ["2026-W10-1", "Mar 9 12:00:00"])
def test_a_column_of_unknown_stamps_is_passed_over_with_a_note(read, stamp):
    table = read(log([stamp] * 2))
    assert (table.names, table.times) == (("p", "q"), None)
    assert stamp in table.notes[0]


def test_skipped_rows_take_their_times_with_them(read):
    text = "t;p\n12:00;1\n12:01;\n12:02;-9999\n12:03;2\n"
    table = read(text, skip_incomplete=True)
    assert (list(table.written_times), table.lines.tolist()) == (["12:00", "12:03"], [2, 5])
    assert table.skipped_incomplete == 2
