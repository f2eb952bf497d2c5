from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

from fuzzy_block import FuzzyBlockError
from fuzzy_block.data.reading import as_table

MOMENTS = [datetime(2026, 3, 13) + timedelta(days=k) for k in range(3)]
SIGNALS = {"p": [1.5, 2, 3], "q": [4, 5, 6]}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(SIGNALS, index=pd.DatetimeIndex(MOMENTS, name="when")),
        pd.DataFrame(
            SIGNALS, index=pd.period_range("2026-03-13", periods=3, freq="D", name="when")
        ),
        pd.DataFrame({"when": MOMENTS, **SIGNALS}),
        pd.DataFrame({"when": pd.DatetimeIndex(MOMENTS, tz="UTC"), **SIGNALS}),
        pd.DataFrame({"when": pd.DatetimeIndex(MOMENTS, tz="UTC").tz_convert("+03:00"), **SIGNALS}),
        pd.DataFrame({**SIGNALS, "when": [f"{moment:%d.%m.%Y}" for moment in MOMENTS]}),
        pd.DataFrame({**SIGNALS, "when": [moment.date() for moment in MOMENTS]}),
        pl.DataFrame({"when": MOMENTS, **SIGNALS}),
        pl.DataFrame({"when": MOMENTS, **SIGNALS}).with_columns(
            pl.col("when").dt.replace_time_zone("UTC")
        ),
        pl.DataFrame({**SIGNALS, "when": [date(2026, 3, 13 + k) for k in range(3)]}),
        pl.DataFrame({"when": [moment.isoformat() for moment in MOMENTS], **SIGNALS}),
    ],
    ids=range(11),
)
def test_a_frame_gives_its_time_and_its_signals(frame):
    table = as_table(frame)
    assert (table.values.T.tolist(), table.names) == (list(SIGNALS.values()), ("p", "q"))
    assert (table.times.tolist(), table.time_name, table.named) == (MOMENTS, "when", True)


def test_a_date_column_and_a_clock_column_are_one_time():
    frame = pd.DataFrame({"d": ["13.03.2026"] * 3, "t": ["12:00", "12:01", "12:02"], **SIGNALS})
    assert as_table(frame).times[-1] == np.datetime64("2026-03-13T12:02")


def test_spans_are_seconds():
    series = pd.Series([1, 2], pd.to_timedelta([0, 1.5], "s"), name="p")
    assert as_table(series).times.tolist() == [0, 1.5]


def test_a_missing_time_stops_nothing():
    table = as_table(pd.DataFrame({"when": [MOMENTS[0], None, MOMENTS[2]], **SIGNALS}))
    assert (table.times, len(table.values)) == (None, 3)
    assert "row 2" in table.notes[0]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"p": [1, np.nan, 3]}, index=MOMENTS),
        pd.DataFrame({"p": pd.array([1, None, 3], "Int64")}, index=MOMENTS),
        pd.DataFrame({"p": [1, "Bad", 3]}, index=MOMENTS),
        pl.DataFrame({"t": MOMENTS, "p": [1, None, 3]}),
    ],
    ids=range(4),
)
def test_incomplete_rows_are_an_error_or_are_left_out(frame):
    with pytest.raises(FuzzyBlockError, match=r"row 2 \(p\).*skip_incomplete"):
        as_table(frame)
    table = as_table(frame, skip_incomplete=True)
    assert (table.values.tolist(), table.lines.tolist()) == ([[1], [3]], [1, 3])
    assert (table.times.tolist(), table.skipped_incomplete) == (MOMENTS[::2], 1)


def test_a_series_indexed_by_names_is_a_point_only_for_a_model():
    series = pd.Series({"q": 2, "state": "run", "p": 1})
    for point in (series, series.to_dict()):
        table = as_table(point, names=("p", "q"))
        assert (table.values.tolist(), table.names, table.named) == ([[2, 1]], ("q", "p"), True)
    assert as_table(pd.Series({"a": 1, "b": 2})).values.shape == (2, 1)
    assert as_table(pd.Series({"a": 1, "b": 2}, name="p"), names=("p",)).values.shape == (2, 1)


def test_columns_that_a_model_does_not_use_do_no_harm():
    frame = pd.DataFrame({**SIGNALS, "state": "run", "spare": np.nan})
    assert as_table(frame, names=("q", "p")).names == ("p", "q")


def test_numbered_columns_are_not_named():
    assert not as_table(pd.DataFrame(np.eye(2))).named
    assert not as_table(np.eye(2)).named
