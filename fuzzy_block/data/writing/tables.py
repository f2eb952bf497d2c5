"""A result's points as a table."""

from collections.abc import Iterable
from typing import Any

from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing.formats import write_table
from fuzzy_block.data.writing.table import Computed, Table
from fuzzy_block.data.writing.targets import PathName


def write_points(
    result: Any,
    path: PathName,
    *,
    protect: Iterable[PathName] = (),
    progress: Progress = no_progress,
) -> None:
    graded = result.n_clusters if result.algorithm != "dbscan" else 0
    added = ["line", "cluster", *(f"u{k + 1}" for k in range(graded))]
    taken = {name.casefold() for name in result.names}
    while taken.intersection(added):
        added = [f"{name}_" for name in added]
    columns = [result.points, result.lines, result.labels + 1]
    if graded:
        columns.append(Computed(len(result.points), result.memberships_of))
    write_table(path, Table([*result.names, *added], columns), protect=protect, progress=progress)
