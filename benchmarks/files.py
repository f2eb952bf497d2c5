"""Reading text files against polars and numpy.loadtxt, and writing points against numpy.savetxt."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import Row, best_time
from fuzzy_block import cluster, load_points
from fuzzy_block.data.example import write_example
from fuzzy_block.results.tables import write_points

COUNT = 1_000_000
LOADTXT = "numpy.loadtxt, clean file"

# A fresh process, because this one would reuse the memory that it has freed.
PEAK_MEMORY = """
import sys, fuzzy_block, benchmarks.measure
print(benchmarks.measure.peak_memory(lambda: fuzzy_block.load_points(sys.argv[1], columns="all")))
"""


def rows() -> Iterator[Row]:
    points = np.random.default_rng(0).normal(0, 10, (COUNT, 2))
    lines = list(map("{:.6f} {:.6f}\n".format, *points.T.tolist(), strict=False))
    with tempfile.TemporaryDirectory() as folder:
        yield from dated_log(Path(folder, "log.csv"))
        yield from reading(lines, Path(folder, "points.txt"))
        yield writing(points, Path(folder, "points.csv"))


def dated_log(path: Path) -> Iterator[Row]:
    """The whole process, from such a file to its centres, is timed in command_line.py."""
    for dialect, name, spelling in (
        ("excel-ru", "as Russian Excel saves them", {"separator": ";", "decimal_comma": True}),
        ("plain", "ISO dates", {}),
    ):
        write_example(path, rows=COUNT, dialect=dialect)
        theirs, frame = best_time(partial(pl.read_csv, path, try_parse_dates=True, **spelling))
        ours, table = best_time(partial(load_points, path, columns="2-9"))
        agrees = np.array_equal(table.values, frame[:, 1:]) and np.array_equal(
            table.times, frame[:, 0]
        )
        work = f"Read 1M dated rows of 8 signals, {name}"
        yield Row(work, ours, "polars.read_csv", theirs, 1 / 1.3, agrees=agrees)

    small = fresh_peak(path)
    header, body = path.read_bytes().split(b"\n", 1)
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[body] * 10])
    work = "Peak memory, reading 10M dated rows of 8 signals"
    yield Row(work, fresh_peak(path), "ten times our 1M", 10 * small, 1, "B")
    path.unlink()


def fresh_peak(path: Path) -> int:
    return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))


def reading(lines: list[str], path: Path) -> Iterator[Row]:
    def scattered(extra: list[str]) -> str:
        added = {k: extra[k // 100 % len(extra)] for k in range(50, COUNT, 100)}
        return "".join(line + added.get(k, "") for k, line in enumerate(lines))

    def russian(text: str) -> bytes:
        text = "Ток, А;Напор, м\n" + text.replace(" ", ";").replace(".", ",")
        return text.replace("\n", "\r\n").encode("cp1251")

    clean, remarks = "".join(lines), scattered(["\n", "# заметка\n"])
    path.write_bytes(clean.encode())
    theirs, expected = best_time(partial(np.loadtxt, path))
    cases = [
        ("clean", clean.encode(), {}, 1 / 3),
        ("Russian header, decimal commas", russian(clean), {}, 1 / 3),
        ("1% comments and blank rows", remarks.encode(), {}, 1 / 3),
        ("Russian, 1% comments and blank rows", russian(remarks), {}, 1 / 3),
        ("1% incomplete rows", russian(scattered(["1 \n"])), {"skip_incomplete": True}, None),
    ]
    for name, content, options, target in cases:
        path.write_bytes(content)
        ours, table = best_time(partial(load_points, path, **options))
        agrees = np.array_equal(table.values, expected)
        yield Row(f"Read 1M x 2, {name}", ours, LOADTXT, theirs, target, agrees=agrees)

    path.write_bytes(clean.encode())
    small, _ = best_time(partial(load_points, path), 2)
    path.write_bytes(clean.encode() * 10)
    large, table = best_time(partial(load_points, path), 1)
    agrees = np.array_equal(table.values[-COUNT:], expected)
    yield Row("Read 10M x 2", large, "ten times our 1M", 10 * small, agrees=agrees)
    peak = fresh_peak(path)
    yield Row("Peak memory, reading 10M x 2", peak, "the file", path.stat().st_size, 1 / 4, "B")


def writing(points: np.ndarray, path: Path) -> Row:
    result = cluster(points, n_clusters=3)
    table = np.column_stack([points, result.lines, result.labels + 1, result.memberships])
    theirs, _ = best_time(partial(np.savetxt, path, table, "%.17g", ","), 1)
    ours, _ = best_time(partial(write_points, result, path), 2)
    agrees = np.allclose(load_points(path, columns=range(1, 8)).values, table, 1e-14, 0)
    return Row("Write 1M points, 3 memberships", ours, "numpy.savetxt", theirs, agrees=agrees)
