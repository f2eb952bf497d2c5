"""Several files at once, and tables of every kind of cell."""

import csv
import errno
import os
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fuzzy_block import FuzzyBlockError
from fuzzy_block.data.writing import (
    DIALECTS,
    Table,
    all_or_none,
    could_have_written,
    write_matrix,
    write_table,
)

TIMES = np.array(["2026-03-02T10:00:00.25", "2026-03-02T10:00:01", "NaT"], "datetime64[ns]")
MIXED = Table(
    ["t", "a", "b", "state"],
    [TIMES, np.array([[1.5, np.nan], [-2, 1e-7], [np.nan, 10]]), ["on", '=A1;"x"', "стоп"]],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.txt").write_text("old")
    return tmp_path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def write_each(*names):
    with all_or_none() as written:
        for name in names:
            write_matrix([1], name)
    return written


def test_files_are_written_together(folder):
    assert write_each("old.txt", "new.txt") == ["old.txt", "new.txt"]
    assert contents(folder) == {"old.txt": "1\n", "new.txt": "1\n"}


@pytest.mark.parametrize("last", ["no/file.txt", "NEW.txt", "points.mat", "/dev/full"])
def test_a_refused_file_stops_those_before_it(folder, last):
    if last == "/dev/full" and not Path(last).exists():
        pytest.skip("there is no full device")
    with pytest.raises(FuzzyBlockError, match=Path(last).name):
        write_each("old.txt", "new.txt", last)
    assert contents(folder) == {"old.txt": "old"}


@pytest.mark.parametrize("has_links", [True, False])
def test_files_already_replaced_come_back_if_the_last_is_held(folder, monkeypatch, has_links):
    def replace(draft, target, replace=Path.replace):
        if target.name == "held.txt":
            raise PermissionError
        return replace(draft, target)

    def no_links(*paths):
        raise OSError(errno.ENOTSUP, "no links")

    monkeypatch.setattr(Path, "replace", replace)
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    with pytest.raises(FuzzyBlockError, match="another program"):
        write_each("old.txt", "new.txt", "held.txt")
    assert contents(folder) == {"old.txt": "old"}


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_an_open_descriptor_is_written_to_where_it_stands(folder):
    with Path("old.txt").open("a") as log:
        write_matrix([1], f"/dev/fd/{log.fileno()}")
    assert contents(folder) == {"old.txt": "old1\n"}


@pytest.mark.parametrize(
    ("name", "dialect", "separator", "mark"),
    [("a.csv", "plain", ",", "."), ("a.csv", "excel-ru", ";", ","), ("a.TSV", "plain", "\t", ".")],
)
def test_text_has_dates_empty_cells_and_no_formula(name, dialect, separator, mark):
    write_table(name, MIXED, dialect=dialect)
    text = Path(name).read_text(encoding="utf-8")
    assert text.startswith("\N{BYTE ORDER MARK}")
    assert list(csv.reader(text[1:].splitlines(), delimiter=separator)) == [
        MIXED.names,
        [f"2026-03-02 10:00:00{mark}250", f"1{mark}5", "", "on"],
        [f"2026-03-02 10:00:01{mark}000", "-2", "1e-7", '\'=A1;"x"'],
        ["", "", "10", "стоп"],
    ]


def test_a_workbook_has_dates_empty_cells_and_no_formula():
    early = Table(["t"], [np.array(["1850-01-02"], "datetime64[s]")], "early")
    write_table("a.xlsx", MIXED, early)
    first, second = openpyxl.load_workbook("a.xlsx")
    times = TIMES.astype("datetime64[ms]").tolist()
    assert list(first.values)[1:] == [
        (times[0], 1.5, None, "on"),
        (times[1], -2, 1e-7, '=A1;"x"'),
        (None, None, 10, "стоп"),
    ]
    assert first["D3"].data_type == "s"
    assert (second.title, second["A2"].value) == ("early", "1850-01-02")


def test_a_table_too_long_for_a_sheet_is_refused(folder):
    with pytest.raises(FuzzyBlockError, match="1048575 rows"):
        write_table("a.xlsx", MIXED, Table(["x"], [np.broadcast_to(0.0, 2**20)]))
    assert contents(folder) == {"old.txt": "old"}


@given(
    arrays(np.float64, (2, 2), elements=st.floats(allow_nan=False, allow_infinity=False)),
    st.lists(st.text(max_size=5), min_size=4, max_size=4),
    st.sampled_from(list(DIALECTS)),
)
def test_whatever_was_written_is_known_again(tmp_path_factory, numbers, texts, dialect):
    path = tmp_path_factory.getbasetemp() / "again.csv"
    names = ["t", *texts[:2], "text"]
    write_table(path, Table(names, [TIMES[:2], numbers, texts[2:]]), dialect=dialect)
    assert could_have_written(path, 4, names)
    assert not could_have_written(path, 4)
    assert not could_have_written(path, 4, ["time", *names[1:]])
    write_matrix(numbers, path, dialect=dialect)
    assert could_have_written(path, 2)
    assert not could_have_written(path, 3)


@pytest.mark.parametrize("text", ["notes", "1 2\n# pump 2\n", "1.50 2.00\n", "a b\n1 2\n", "007\n"])
def test_somebodys_file_is_not_taken_for_ours(text):
    Path("a.txt").write_text(text)
    Path("a.xlsx").write_text(text)
    assert not could_have_written("a.txt", len(text.splitlines()[0].split()))
    assert not could_have_written("a.xlsx", 2)


def test_a_workbook_is_ours_until_somebody_saves_it():
    assert could_have_written("a.xlsx", 2)
    write_table("a.xlsx", MIXED)
    assert could_have_written("a.xlsx", 2)
    book = openpyxl.load_workbook("a.xlsx")
    book.properties.lastModifiedBy = "An engineer"
    book.save("a.xlsx")
    assert not could_have_written("a.xlsx", 2)
