"""A result's points, summary and episodes as tables, and as files.

Programs read these, so their headings are the same in every language. Clusters count from 1, in
port order; 0 is noise or the unknown.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading import PointTable
from fuzzy_block.data.writing import Computed, PathName, Table, write_table
from fuzzy_block.data.writing.formats import is_workbook
from fuzzy_block.data.writing.table import Column
from fuzzy_block.results.episodes import Episode
from fuzzy_block.results.result import Result
lazy from fuzzy_block.results.rules import RuleResult


def write_points(
    result: Result,
    path: PathName,
    *,
    dialect: str = "plain",
    protect: Iterable[PathName] = (),
    progress: Progress = no_progress,
) -> None:
    """A workbook has the summary and the episodes too."""
    others = [summary_table(result), episodes_table(result)] if is_workbook(path) else []
    table = points_table(result)
    write_table(path, table, *others, dialect=dialect, protect=protect, progress=progress)


def write_episodes(
    result: Result, path: PathName, *, dialect: str = "plain", protect: Iterable[PathName] = ()
) -> None:
    """A workbook has the summary too."""
    tables = episodes_table(result), summary_table(result)
    write_table(path, *tables, dialect=dialect, protect=protect)


def write_modelled(
    result: RuleResult,
    path: PathName,
    *,
    dialect: str = "plain",
    protect: Iterable[PathName] = (),
    progress: Progress = no_progress,
) -> None:
    """The inputs of rules, with the target as it was measured and as they compute it."""
    target = result.model.target
    found = {target: result.measured, f"modelled {target}": result.modelled}
    known = {name: values for name, values in found.items() if values is not None}
    table = _beside_points(result.table, list(known), list(known.values()))
    write_table(path, table, dialect=dialect, protect=protect, progress=progress)


def points_table(result: Result) -> Table:
    names = ["cluster"]
    columns: list[Column] = [result.labels + 1]
    if result.has_cluster_names:
        titles = [result.name_of(-1), *result.cluster_names]
        names.append("name")
        columns.append(np.array(titles, object)[result.labels + 1])
    if "graded" in result.offers:  # or they would only repeat the cluster, in many columns
        names += [f"u{k + 1}" for k in range(result.n_clusters)]
        columns.append(Computed(len(result.points), result.memberships_of))
    if "novelty" in result.offers:
        names.append("novelty")
        columns.append(result.novelty)
    return _beside_points(result.table, names, columns)


def _beside_points(table: PointTable, names: Sequence[str], columns: Sequence[Column]) -> Table:
    """The points with their time and line, and these columns after them."""
    own_names = list(table.names)
    own: list[Column] = [table.values]
    times = table.times if table.written_times is None else table.written_times
    if times is not None:
        # A first column of numbers would be x when the file is read back; one of dates is not.
        is_number = isinstance(times, np.ndarray) and times.dtype.kind in "fiu"
        place = len(own_names) if is_number else 0
        own_names.insert(place, *_distinct([table.time_name or "time"], table.names))
        own.insert(place, times)
    lines = np.arange(1, len(table.values) + 1) if table.lines is None else table.lines
    added = _distinct(["line", *names], own_names)
    return Table([*own_names, *added], [*own, lines, *columns], "points")


def summary_table(result: Result) -> Table:
    summary = result.summary
    regimes = [*summary, *filter(None, [summary.unassigned])]
    signals = [f"{what} {name}" for what in ("center", "spread") for name in result.names]
    facts = [(r.share, r.duration, r.episodes, r.size, *r.center, *r.spread) for r in regimes]
    return Table(
        ["cluster", "name", "share", "duration", "episodes", "points", *signals],
        [np.array([r.cluster + 1 for r in regimes]), [r.name for r in regimes], np.array(facts)],
        "summary",
    )


def episodes_table(result: Result) -> Table:
    episodes = result.episodes
    first, last = np.array([(e.rows[0], e.rows[-1]) for e in episodes]).T
    ends: list[Column] = [
        np.array([e.start for e in episodes]),
        np.array([e.end for e in episodes]),
    ]
    if (written := result.table.written_times) is not None:
        rows = [episode_rows(result, episode) for episode in episodes]
        ends = [[written[row] for row in side] for side in zip(*rows, strict=True)]
    return Table(
        ["cluster", "name", "start", "end", "duration", "first_line", "last_line"],
        [
            np.array([episode.cluster + 1 for episode in episodes]),
            [episode.name for episode in episodes],
            *ends,
            np.array([episode.duration for episode in episodes]),
            result.lines[first],
            result.lines[last],
        ],
        "episodes",
    )


def episode_rows(result: Result, episode: Episode) -> tuple[int, int]:
    """The rows whose times are nearest to an episode's start and end."""
    first, last, times = episode.rows[0], episode.rows[-1], result.times
    if times is None:
        return first, last
    first, last, step = (last, first, -1) if times[first] != episode.start else (first, last, 1)
    is_followed = 0 <= last + step < len(times) and times[last + step] == episode.end
    return first, last + step * bool(is_followed)


def _distinct(names: list[str], others: Iterable[str]) -> list[str]:
    taken = {name.casefold() for name in others}
    while taken.intersection(map(str.casefold, names)):
        names = [f"{name}_" for name in names]
    return names
