"""Every dialect at length: past the head, across chunks, and through the bulk conversion."""

import subprocess
import sys
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fuzzy_block import Cancelled, FuzzyBlockError, FuzzyClusteringBlock, load_points
from fuzzy_block.data.reading.layout import finding
from fuzzy_block.data.reading.rows import bulk
from fuzzy_block.data.reading.source import text
from fuzzy_block.properties.example import EXAMPLE_X, EXAMPLE_Y

LATE = 50_000  # rows; several chunks
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251"]


@settings(max_examples=200)
@given(
    matrix=arrays(
        np.float64,
        st.tuples(st.integers(1, 70), st.integers(2, 4)),
        elements=st.floats(allow_nan=False, allow_infinity=False),
    ),
    separator=st.sampled_from([" ", "   ", "\t", "\t\t", ";", " ; ", ",", ", "]),
    mark=st.sampled_from(".,"),
    spelling=st.sampled_from(["{!r}", "{:.16e}", "{:+.17E}"]),
    exponent=st.sampled_from("EDd"),
    minus=st.sampled_from("-−"),
    quoted=st.booleans(),
    trailing=st.booleans(),
    title=st.sampled_from(["", "Опыт 12 на новом стенде номер 3\n\n"]),
    header=st.booleans(),
    filler=st.sampled_from(["", "\n", "# 1 2\n", "% заметка\n", "// x\n", ";;\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(ENCODINGS),
)
def test_any_matrix_in_any_dialect_reads_back_exactly(
    read, matrix, separator, mark, spelling, exponent, minus, quoted, trailing, title, header,
    filler, ending, encoding,
):  # fmt: skip
    def cell(value):
        number = spelling.format(value).replace(".", mark).replace("E", exponent)
        number = number if encoding == "cp1251" else number.replace("-", minus)
        return f'"{number}"' if quoted or mark in separator else number

    def line(cells):
        return separator.join(cells) + separator * trailing + "\n"

    names = tuple(f"Ток_{k}" for k in range(matrix.shape[1]))
    body = [line(map(cell, row)) + filler * (k % 7 == 3) for k, row in enumerate(matrix.tolist())]
    content = title + line(names) * header + "".join(body)
    ambiguous = mark == "," and spelling == "{!r}"
    table = read(
        content.replace("\n", ending),
        encoding,
        columns=range(1, len(names) + 1),
        decimal="," if ambiguous else "auto",
        missing_values="none",
    )
    assert table.values.tobytes() == matrix.tobytes()
    assert not header or table.names == names
    assert [content.split("\n")[n - 1] for n in table.lines] == [b.split("\n")[0] for b in body]


PIECES = ["1", "2.5", "3,5", "1,234", "1 234", "-", "e5", "nan", "ok", '"', '"4"', '"a;b"', " ",
          " ", ";", ";", "\t", ",", "#", "%", "#N/A", "Sum", "-105", ".250",
          ".", "+", "\n"]  # fmt: skip


@settings(max_examples=250)
@given(
    usual=st.sampled_from(
        ["1.5 2", "1;2,5;3", "1.5,2,ok", "a\t1\t2", "1\t\t2", "1 2 3 ok", "1 234;5;", "12:00 1,5 2",
         "1.5,2", "1,5\t2", "1,234.5;2", "1.2.2024;1,5;2", '"a",1.5,2,"b"', "1 2 3",
         "1,5;2;", "1,5;2", "1;2", "7;1.234,5"]
    ),
    edits=st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2), st.sampled_from(PIECES)),
                   min_size=1, max_size=3),
)  # fmt: skip
@example(usual="1,234.5;2", edits=[(5, 2, "e5")])
def test_bulk_conversion_agrees_with_the_full_rules(read, usual, edits):
    line = usual
    for at, length, piece in edits:
        line = line[:at] + piece + line[at + length :]
    columns = [2, 3] if usual[:2] in ("a\t", "12", '"a') or "2024" in usual else [1, 2]

    def outcome():
        try:
            table = read(f"{usual}\n" * 60 + f"{line}\n{usual}\n", columns=columns)
        except FuzzyBlockError as error:
            return str(error)
        return table.values.tolist(), table.lines.tolist(), table.notes, str(table.times)

    in_bulk = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bulk, "ordinary_rows", lambda *_: None)
        patch.setattr(bulk, "bare_rows", lambda *_: None)
        one_by_one = outcome()
        patch.setattr(bulk, "WORTH_POLARS", 0)
        patch.setattr(finding, "_HEAD_LINES", 40)
        patch.setattr(text, "CHUNK_BYTES", 40 * len(usual) + 40)
        assert one_by_one == in_bulk == outcome()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("usual", "late", "last"),
    [
        ("10;20", "1,5;2", [1.5, 2]),
        ("10 20", "1.5;2", [1.5, 2]),
        ("1,5;2", "# примечание\n1\u00a0234,5;2", [1234.5, 2]),
        ("1,5\t2", "1 234,5\t2", [1234.5, 2]),
        ("1,125 2", "0,5 2", [0.5, 2]),
    ],
)
def test_what_first_appears_late_is_still_read(read, usual, late, last, encoding):
    table = read(f"{usual}\n" * LATE + f"{late}\n", encoding)
    assert len(table.values) == LATE + 1
    assert table.values[-1].tolist() == last


@pytest.mark.parametrize(
    ("usual", "late"),
    [
        ("1.5;2", "1,5;2"),
        ("1,5;2", "1.5;2"),
        ("10 20", "1,234 2"),
        ("10,20", "1,5 200"),
        ("10,20", "1,5;2,5"),
        ("1.5 2", "x y\n1 2"),
        ("1.5 2", "Saved: 7 rows"),
        ("1.5 2", "1 2 3"),
        ("1.5 2 3", "1 2"),
        ("1.5 2", "1.2.3 4"),
        ("1.5 2", "1e999 4"),
        ("1.5 2", "1_000 4"),
        ("1.5 2", "#N/A 4"),
    ],
)
def test_a_late_row_that_contradicts_the_head_is_an_error(read, usual, late):
    with pytest.raises(FuzzyBlockError, match=f"line {LATE + 1}[,:]"):
        read(f"{usual}\n" * LATE + f"{late}\n")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("size", range(64, 80, 2))
def test_chunks_may_end_anywhere(read, monkeypatch, size, encoding):
    monkeypatch.setattr(text, "CHUNK_BYTES", size)
    table = read("Ток;Напор;\r\n" + '1,5;2;"две\r\nстроки"\r\n' * 40, encoding)
    assert table.names == ("Ток", "Напор")
    assert table.values.tolist() == [[1.5, 2]] * 40
    assert table.lines.tolist() == list(range(2, 82, 2))


def test_progress_rises_to_one_and_can_cancel(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("1.5 2.5\n" * 3 * LATE)
    shares = []

    def cancel(stage, share):
        raise Cancelled

    with pytest.raises(Cancelled):
        load_points(path, progress=cancel)
    load_points(path, progress=lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


@pytest.mark.parametrize(
    ("above", "row", "encoding"),
    [
        ("", "{} {}\n", "ascii"),
        ("x,y\r\n", "{},{}\r\n", "utf-8-sig"),
        ("Опыт 3;\r\n;\r\nТок, А;Напор, м\r\n", "{};{}\r\n", "cp1251"),
        ("Ток\tНапор\r", "{}\t{}\t\r\r", "utf-16"),
    ],
)
def test_the_example_gives_the_same_centres_however_it_is_saved(tmp_path, above, row, encoding):
    body = "".join(map(row.format, EXAMPLE_X, EXAMPLE_Y, strict=False))
    path = tmp_path / "пример.csv"
    path.write_bytes(
        (above + (body.replace(".", ",") if "Ток" in above else body)).encode(encoding)
    )
    centers = FuzzyClusteringBlock(file_name=path).run().centers
    assert centers.tolist() == FuzzyClusteringBlock().run().centers.tolist()


def test_a_column_may_be_empty_all_through_the_head(read):
    table = read("p;q\n" + "1;\n" * 4000 + "1;2\n", skip_incomplete=True)
    assert (table.values.tolist(), table.skipped_incomplete) == ([[1, 2]], 4000)


@pytest.mark.parametrize(
    "row",
    ["{t:%Y-%m-%d %H:%M:%S},{x},{y}", "{t:%d.%m.%Y;%H:%M:%S};{x};{y};", '"{t}",{x},{y},"ok"',
     "  {t}   {x} {y} ", "{t}\t{x}\t{y}\t7"],
)  # fmt: skip
def test_a_long_log_goes_through_polars_with_its_odd_lines(read, monkeypatch, row):
    moments = [datetime(2026, 3, 13) + timedelta(seconds=k) for k in range(9000)]
    lines = [row.format(t=t, x=k / 8, y=-k) for k, t in enumerate(moments)]
    if ";" in row:
        lines = [line[:11] + line[11:].replace(".", ",") for line in lines]
    lines[7000] += f"\n\n# {lines[0]}\nTotal{lines[0][lines[0].index(':') + 6 :]}"
    results, plain_rows = [], bulk.plain_rows
    monkeypatch.setattr(bulk, "WORTH_POLARS", 0)
    monkeypatch.setattr(text, "CHUNK_BYTES", 2**15)
    monkeypatch.setattr(bulk, "plain_rows", lambda *job: results.append(r := plain_rows(*job)) or r)
    table = read("\n".join(lines))
    assert sum(len(result.others) for result in results) == 3
    assert table.values.tolist() == [[k / 8, -k] for k in range(9000)]
    assert table.times.tolist() == moments
    assert table.lines[[7000, 7001]].tolist() == [7001, 7005]


@pytest.mark.parametrize("row", ["{}  {} {} ", "{},{},{}", "{};{};{}", "{}\t{}\t{}"])
def test_bare_numbers_need_no_regular_expression(read, monkeypatch, row):
    rows = [[k / 4, k / 8 + 0.5, -k] for k in range(9000)]
    content = "".join(row.format(*values) + "\n" for values in rows)
    monkeypatch.delattr(bulk, "ordinary_rows")
    table = read(content.replace(".", ",") if ";" in row else content, columns=[3, 2])
    assert np.c_[table.times, table.values[:, ::-1]].tolist() == rows


def test_a_small_log_loads_no_polars():
    code = (
        "import io, sys, fuzzy_block;"
        "fuzzy_block.load_points(io.BytesIO(b'2026-03-09 12:00;1;2\\n' * 50000));"
        "sys.exit('polars' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not fork")
def test_a_forked_process_reads_without_the_threads_of_polars():
    code = """
import io, os, signal
from fuzzy_block.data.reading import read_table
from fuzzy_block.data.reading.rows import bulk
bulk.WORTH_POLARS = 0
read = lambda: len(read_table(io.BytesIO(b"1.5;2\\n" * 200_000)).values)
read()
if not os.fork():
    signal.alarm(60)
    os._exit(read() != 200_000)
assert os.wait()[1] == 0
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
