import datetime
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.data.reading import as_table, parse_matrix, parse_number, parse_numbers
from fuzzy_block.properties.describing import as_text

FINITE = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,125", 1.125), (" −1.5D+03 ", -1500), ("1 234,5", 1234.5), (".5", 0.5), ("1e-9", 1e-9)],
)
def test_one_number(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "1e999", "1_000", "2*3", "1 2", "0x10", "1,2,3"])
def test_not_one_number(text):
    with pytest.raises(FuzzyBlockError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    ["[1, 2.5, 3]", "1 2.5 3", "1; 2,5; 3", "1,2.5,3", "(1 , 2.5 ,3,)", "1 2,5 3", "1.0; 2,5; 3;",
     "1\t2,5\t3\r\n", "1\r\n2,5\r\n3\r\n", "[1, 2.5,\n 3]", "1 2.5\n3", "[1.  2.5 3. ]",
     "1 2.5; 3"],
)  # fmt: skip
def test_a_list_as_typed_or_pasted(text):
    assert parse_numbers(text).tolist() == [1, 2.5, 3]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,5", [0.5]),
        ("1,125", [1.125]),
        ("[1,5]", [1, 5]),
        ("1,2,3", [1, 2, 3]),
        ("100,200,300", [100, 200, 300]),
        ("100 200 300", [100, 200, 300]),
        ("1 234,5\n7", [1234.5, 7]),
        ("1,234; 5,678", [1.234, 5.678]),
        ("[]", []),
    ],
)
def test_commas_and_spaces(text, values):
    assert parse_numbers(text).tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2O 3", "item 2: “2O”"),
        ("1;;3", "item 2"),
        ("1,,3", "item 2"),
        ("1\n\n3", "item 2"),
        ("1\t\t3", "item 2"),
        ("1 nan", "item 2"),
        ("1.5 2,5", "item 2.*mixed"),
        ("1,5, 2,5", "two ways"),
        ("1,234 5,678", "two ways"),
        ("100 200\n300 400", "two ways"),
        ("1\t2\n3\t4", "table"),
        ("[1, 2", "item 1"),
        ("__import__('os')", "item 1"),
    ],
)
def test_a_faulty_list(text, message):
    with pytest.raises(FuzzyBlockError, match=message):
        parse_numbers(text)


@pytest.mark.parametrize(
    "text",
    ["[1 200; 8 5]", "[[1, 200], [8, 5]]", "[[1,200],\n [8,5],]", "(1, 200), (8, 5)", "[1,200;8,5]",
     "1\t200\r\n8\t5,0\r\n", "1;200\n8;5", "[1 200;\n 8 5;]", "[[  1. 200.]\n [  8.   5.]]"],
)  # fmt: skip
def test_a_matrix_as_typed_or_pasted(text):
    assert parse_matrix(text).tolist() == [[1, 200], [8, 5]]


def test_a_ragged_matrix():
    with pytest.raises(FuzzyBlockError, match="1 in row 2"):
        parse_matrix("[1 2; 3]")


@given(st.lists(FINITE | st.integers(0, 999).map(float), min_size=1), st.integers(1, 3))
def test_shown_values_read_back(values, width):
    assert parse_numbers(as_text(tuple(values))).tolist() == values
    rows = [[value] * width for value in values]
    assert parse_matrix(as_text(tuple(map(tuple, rows)))).tolist() == rows


@pytest.mark.parametrize(
    "points",
    [
        [[1, 2], [3, 4]],
        ((Decimal(1), Fraction(2)), (np.int8(3), 4.0)),
        np.array([[1, 2], [3, 4]], np.uint8),
        np.array([[1, 2], [3, 4]], ">f4"),
        np.array([[2, 0, 1], [4, 0, 3.0]])[:, ::-2],
        np.ma.array([[1, 2], [3, 4]]),
        pd.DataFrame([[1, 2], [3, 4]]),
        pd.DataFrame({"x": pd.array([1, 3], "Int64"), "y": [2.0, 4.0]}),
    ],
)
def test_python_objects_become_floats(points):
    table = as_table(points)
    assert table.values.dtype == np.float64
    assert table.values.tolist() == [[1, 2], [3, 4]]
    assert table.names == ("x", "y")


def test_names_and_single_columns():
    assert as_table(pd.DataFrame({"Ток": [1], 7: [2], "p": [3]})).names == ("Ток", "7", "p")
    assert as_table(pd.Series([1, 2], name="p")).names == ("p",)
    assert as_table(range(3)).values.tolist() == [[0], [1], [2]]


def test_an_array_of_floats_is_not_copied():
    points = np.ones((9, 3))[:, :2]
    assert np.shares_memory(as_table(points).values, points)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[1, 2], [3, np.nan]], "row 2, column 2: nan"),
        ([1, np.inf], "row 2: inf"),
        ([[1, 2], ["3", 4]], "row 2, column 1: '3'"),
        ([[1, 2], [3, None]], "row 2, column 2: None"),
        ([[1, 2], [3, 4j]], "row 2, column 2: 4j"),
        (np.ones((2, 2), complex), "complex"),
        (np.ma.array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]]), "row 1, column 2.*masked"),
        ([[datetime.date(2024, 1, 2), 1]], "row 1, column 1.*date"),
        (np.arange(3).astype("timedelta64[s]"), "timedelta"),
        (pd.DataFrame({"p": [1], "t": ["run"]}), r"column 2 \(t\)"),
        (pd.DataFrame({"p": [1, 2], "q": pd.array([1, None], "Int64")}), r"row 2, column 2 \(q\)"),
        ([[1, 2], [3, 4], [5]], "1 in row 3"),
        ([[10**400, 1]], "too large"),
        (np.ones((2, 2, 2)), "shape"),
        ([], "no points"),
        (np.ones((2, 1001)), "transpose"),
        (np.broadcast_to(1.0, (10**13, 2)), "memory"),
        ("data.txt", "load_points"),
        (Path("data.txt"), "load_points"),
        ({"x": [1]}, "Expected an array"),
        (None, "Expected an array"),
    ],
)
def test_faulty_python_objects(points, message):
    with pytest.raises(FuzzyBlockError, match=message):
        as_table(points)
