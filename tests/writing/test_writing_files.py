import csv
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fuzzy_block import Cancelled, FuzzyBlockError, cluster, load_points
from fuzzy_block.data.writing import atomic_write, table, write_matrix
from fuzzy_block.results.tables import write_points

POINTS = np.array([[1 / 3, 10], [0.1, 10.5], [8, 1e-7], [9.25, -1], [100, 100]])
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and pipes")


def exported(result, folder):
    write_points(result, folder / "points.csv")
    with (folder / "points.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_points_are_written_in_full_with_their_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "_CHUNK_VALUES", 14)
    source = tmp_path / "source.txt"
    np.savetxt(source, POINTS, delimiter=";", header="Ток, А;Напор", comments="", encoding="cp1251")
    result = cluster(load_points(source))
    header, *rows = exported(result, tmp_path)
    assert header == ["Ток, А", "Напор", "line", "cluster", "u1", "u2", "u3"]
    assert [row[2:4] for row in rows] == [
        ["2", "1"],
        ["3", "1"],
        ["4", "2"],
        ["5", "2"],
        ["6", "3"],
    ]
    np.testing.assert_allclose(np.array(rows, float)[:, 4:], result.memberships, rtol=1e-14)
    assert (tmp_path / "points.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    again = load_points(tmp_path / "points.csv")
    assert (again.values.tolist(), again.names) == (POINTS.tolist(), result.names)


def test_noise_is_cluster_zero(tmp_path):
    rows = exported(cluster(POINTS, algorithm="dbscan", radius=2, min_points=2), tmp_path)
    assert [row[3:] for row in rows] == [["cluster"], ["1"], ["1"], ["2"], ["2"], ["0"]]


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), ("+a", "'+a"), ("-a", "'-a"), (" @a", "' @a"), ("a;=b", "a;'=b"),
     ('% "b"', '% "b"'), ("# a", "# a"), ("Line", "Line")],
)  # fmt: skip
def test_any_name_stays_text_and_reads_back(tmp_path, name, cell):
    result = cluster(pd.DataFrame(POINTS, columns=[name, "y"]))
    header = exported(result, tmp_path)[0]
    assert header[0] == cell
    assert len({name.lower() for name in header}) == len(header)
    again = load_points(tmp_path / "points.csv")
    assert (again.values.tolist(), again.names[1]) == (POINTS.tolist(), "y")


@given(arrays(np.float64, (3, 2), elements=st.floats(allow_nan=False, allow_infinity=False)))
def test_a_matrix_reads_back_exactly(tmp_path_factory, matrix):
    path = tmp_path_factory.getbasetemp() / "centres.txt"
    write_matrix(matrix, path)
    assert (
        np.loadtxt(path).tobytes()
        == load_points(path, missing_values="none").values.tobytes()
        == matrix.tobytes()
    )


@pytest.mark.parametrize(("values", "text"), [([1, 2.5], "1\n2.5\n"), (np.empty((0, 2)), "")])
def test_a_flat_or_empty_matrix(tmp_path, values, text):
    write_matrix(values, tmp_path / "m.txt")
    assert (tmp_path / "m.txt").read_text() == text


def test_a_cancelled_write_leaves_the_old_file_alone(tmp_path):
    def cancel(stage, share):
        if share == 1:
            raise Cancelled

    path = tmp_path / "points.csv"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_points(cluster(POINTS), path, progress=cancel)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_an_input_is_never_overwritten_under_another_name(tmp_path):
    source, alias = tmp_path / "in.txt", tmp_path / "alias.txt"
    source.write_text("data")
    alias.hardlink_to(source)
    with pytest.raises(FuzzyBlockError, match="input"):
        write_matrix(POINTS, alias, protect=["", tmp_path / "absent", source])
    assert alias.read_text() == "data"


@pytest.mark.parametrize(
    ("name", "message"), [("", "is a folder"), ("no/m.txt", "does not exist"), ("a\0", "Cannot")]
)
def test_a_bad_place_is_refused(tmp_path, name, message):
    with pytest.raises(FuzzyBlockError, match=message):
        write_matrix(POINTS, tmp_path / name)


@POSIX
def test_a_link_and_a_private_mode_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@POSIX
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as other_end:
        write_matrix([[1, 2]], pipe)
        assert other_end.read() == b"1 2\n"
