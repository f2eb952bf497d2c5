"""Reading text files against numpy.loadtxt, and writing points against numpy.savetxt."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, best_time
from fuzzy_block import cluster, load_points
from fuzzy_block.results.tables import write_points

COUNT = 1_000_000
LOADTXT = "numpy.loadtxt, clean file"

# A fresh process, because this one would reuse the memory that it has freed.
PEAK_MEMORY = """
import sys, fuzzy_block, benchmarks.measure
print(benchmarks.measure.peak_memory(lambda: fuzzy_block.load_points(sys.argv[1])))
"""


def rows() -> Iterator[Row]:
    points = np.random.default_rng(0).normal(0, 10, (COUNT, 2))
    lines = list(map("{:.6f} {:.6f}\n".format, *points.T.tolist(), strict=False))
    with tempfile.TemporaryDirectory() as folder:
        yield from reading(lines, Path(folder, "points.txt"))
        yield writing(points, Path(folder, "points.csv"))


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
    dated = "".join(f"2024-01-02 12:00:00,{line.replace(' ', ',')}" for line in lines)
    cases = [
        ("clean", clean.encode(), {}, 1 / 3),
        ("Russian header, decimal commas", russian(clean), {}, 1 / 3),
        ("1% comments and blank rows", remarks.encode(), {}, 1 / 3),
        ("Russian, 1% comments and blank rows", russian(remarks), {}, 1 / 3),
        ("a date in each row", dated.encode(), {"columns": [2, 3]}, None),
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
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))
    yield Row("Peak memory, reading 10M x 2", peak, "the file", path.stat().st_size, 1 / 4, "B")


def writing(points: np.ndarray, path: Path) -> Row:
    result = cluster(points, n_clusters=3)
    table = np.column_stack([points, result.lines, result.labels + 1, result.memberships])
    theirs, _ = best_time(partial(np.savetxt, path, table, "%.17g", ","), 1)
    ours, _ = best_time(partial(write_points, result, path), 2)
    agrees = np.allclose(load_points(path, columns=range(1, 8)).values, table, 1e-14, 0)
    return Row("Write 1M points, 3 memberships", ours, "numpy.savetxt", theirs, agrees=agrees)
