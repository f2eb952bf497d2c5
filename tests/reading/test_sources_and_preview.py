import io
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.data.reading import preview, read_table
from fuzzy_block.data.reading.source import text


class Endless(io.RawIOBase):
    def __init__(self, piece):
        self.piece = piece

    def read(self, size):
        return self.piece * (size // len(self.piece))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (random.Random(0).randbytes(5000), "binary"),
        ("1 2\n3 4\n".encode("utf-16-le"), "set `encoding`"),
        ("Шаг;Ток\n1;2\n".encode("cp866"), "set `encoding`"),
        (b"", "no data"),
    ],
    ids=["noise", "unmarked", "cp866", "empty"],
)
def test_what_is_no_text_table_is_named(tmp_path, content, message):
    path = tmp_path / "points.csv"
    path.write_bytes(content)
    with pytest.raises(FuzzyBlockError, match=f"points.csv: .*{message}"):
        read_table(path)


@pytest.mark.parametrize(
    ("name", "message"), [("", "folder"), ("absent", "no such file"), ("a\0b", "no such file")]
)
def test_what_is_no_file_is_named(tmp_path, name, message):
    with pytest.raises(FuzzyBlockError, match=message):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("piece", "message"), [(b"1 ", "line is longer"), (b"\0", "binary"), (b"words\n", "no table")]
)
def test_an_endless_stream_is_refused(piece, message):
    with pytest.raises(FuzzyBlockError, match=message):
        read_table(Endless(piece))


def test_the_size_limit_holds_for_files_and_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 1000)
    path = tmp_path / "large.txt"
    path.write_text("1 2\n" * 251)
    for source in (path, Endless(b"1 2\n")):
        with pytest.raises(FuzzyBlockError, match="larger than the limit"):
            read_table(source)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("names", [("Ток, А", "Напор, м"), ("t", "Т"), ("T, °C", "№"), ("Я", "ё")])
def test_encodings_are_recognised(read, names, encoding):
    assert read(";".join(names) + "\n1;2\n3;4\n", encoding).names == names


def test_a_named_encoding_is_obeyed(read):
    assert read("Ток;Напор\n1;2\n", "cp866", encoding="cp866").names == ("Ток", "Напор")
    with pytest.raises(FuzzyBlockError, match=r"^encoding: "):
        read("Ток;Напор\n1;2\n", "cp1251", encoding="utf-8")


CELLS = [
    "1",
    "25",
    "1.5",
    "2,5",
    "1,234",
    "1 234",
    "",
    "x",
    "s",
    "nan",
    "#N/A",
    "12:00",
    '"',
    '"1"',
]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5),
    st.sampled_from([";", "\t", " ", ","]),
    st.sampled_from([None, [2], ["x", "s"]]),
)
def test_the_preview_of_any_small_file_agrees_with_reading_it(rows, separator, columns):
    content = "\n".join(map(separator.join, rows)).encode()
    seen = preview(io.BytesIO(content), columns=columns)
    try:
        outcome = read_table(io.BytesIO(content), columns=columns).lines.tolist()
    except FuzzyBlockError as error:
        outcome = str(error)
    assert outcome == (str(seen.problem) if seen.problem else list(seen.lines))


def test_the_preview_shows_the_table_even_if_the_columns_are_wrong():
    content = "Опыт\nВремя;Ток;Напор\n12:00;1,5;2\n\n12:01;3;4\n12:02;5;6\n".encode("cp1251")
    wrong = preview(io.BytesIO(content), columns=["Ток", "Расход"], rows=2)
    assert wrong.problem.property_name == "columns"
    assert wrong.names == ("Время", "Ток", "Напор")
    assert wrong.rows == (("12:00", "1,5", "2"), ("12:01", "3", "4"))
    assert wrong.lines == (3, 5)
    right = preview(io.BytesIO(content), columns=[3, 2])
    assert (right.problem, right.chosen, right.skipped_above) == (None, (2, 1), 2)
    assert (right.separator, right.decimal, right.encoding) == (";", ",", "cp1251")


def test_the_preview_reads_only_the_head():
    assert len(preview(Endless(b"1 2\n")).rows) == 50


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_preview_samples_the_whole_file(tmp_path, encoding):
    rows = (
        f"{k // 3600}:{k // 60 % 60:02}:{k % 60:02};{k};run;{-9999 if k % 7 == 0 else '1,5'}\n"
        for k in range(40_000)
    )
    path = tmp_path / "log.csv"
    path.write_text("t;n;state;p\n" + "".join(rows), encoding)
    seen = preview(path, columns=["n", "wrong"])
    assert (seen.numeric, seen.time_columns, seen.decimal) == ((1, 3), (0,), ",")
    assert seen.sample[0, 1] < 400
    assert seen.sample[-1, 1] > 39_000
    assert np.isnan(seen.sample[:, [0, 2]]).all()
    assert set(np.nan_to_num(seen.sample[:, 3])) == {0, 1.5}


def test_a_file_in_a_closed_folder_is_not_called_missing(tmp_path, monkeypatch):
    def refuse(*_arguments, **_keywords):
        raise PermissionError

    # Modes do not stop the superuser, so the system's answer is put in its place.
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(FuzzyBlockError, match="no permission"):
        read_table(tmp_path / "closed" / "log.csv")
