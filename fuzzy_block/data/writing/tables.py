"""Points and centres as text, with the shortest digits that read back as the same numbers."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
lazy import orjson

from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing.atomic import PathName, atomic_write

if TYPE_CHECKING:
    from fuzzy_block.clustering import Result

_CHUNK_VALUES = 2**17


def write_points(
    result: Result,
    path: PathName,
    *,
    protect: Iterable[PathName] = (),
    progress: Progress = no_progress,
) -> None:
    """CSV of coordinates, line, cluster (from 1 in port order; 0 is noise) and memberships.

    The coordinates come first, so that the file is itself an input with the default columns.
    """
    # DBSCAN's memberships would only repeat the cluster, in as many columns as there are clusters.
    graded = result.n_clusters if result.radius is None else 0
    added = ["line", "cluster", *(f"u{k + 1}" for k in range(graded))]
    taken = {name.casefold() for name in result.names}
    while taken.intersection(added):
        added = [f"{name}_" for name in added]
    header = ",".join(map(_text_cell, [*result.names, *added])) + "\n"
    count = len(result.points)
    step = max(1, _CHUNK_VALUES // (len(result.names) + len(added)))
    with atomic_write(path, protect=protect) as file:
        # Excel takes a file without a byte-order mark to be in the system's code page.
        file.write(header.encode("ascii" if header.isascii() else "utf-8-sig", "replace"))
        for start in range(0, count, step):
            progress(_("Writing"), start / count)
            rows = slice(start, start + step)
            parts = [result.points[rows], result.lines[rows], result.labels[rows] + 1]
            if graded:
                parts.append(result.memberships_of(rows))
            file.write(_csv_rows(np.column_stack(parts)))
        progress(_("Writing"), 1.0)


def write_matrix(values: ArrayLike, path: PathName, *, protect: Iterable[PathName] = ()) -> None:
    """Bare rows of numbers separated by spaces; a flat list is one column."""
    matrix = np.asarray(values, dtype=np.float64)
    with atomic_write(path, protect=protect) as file:
        if matrix.size:
            file.write(_csv_rows(matrix.reshape(len(matrix), -1)).replace(b",", b" "))


def _csv_rows(matrix: ArrayLike) -> bytes:
    """A JSON matrix is CSV but for its brackets, and orjson prints floats far faster than repr."""
    text = orjson.dumps(np.ascontiguousarray(matrix), option=orjson.OPT_SERIALIZE_NUMPY)
    return (text[2:-1] + b",[").replace(b".0,", b",").replace(b"],[", b"\n").replace(b".0\n", b"\n")


def _text_cell(name: str) -> str:
    # The apostrophe keeps a formula text. Where ";" is the list separator, a cell starts there too.
    name = re.sub(r'(^|[;\t\r\n])(?=[\s"]*[-=+@])', r"\1'", name)
    return name if re.fullmatch(r"\w+", name) else '"' + name.replace('"', '""') + '"'
