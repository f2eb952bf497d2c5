"""A result as text for people."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from fuzzy_block.cli.terminal import aligned
from fuzzy_block.clustering.validity import INDICES
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.plotting import wording
from fuzzy_block.plotting.timeline import has_timeline
from fuzzy_block.plotting.wording import cluster_title, episode_duration, short_name
from fuzzy_block.results import Episode, Result
lazy from fuzzy_block.results.rules import RuleResult

_MOST_EPISODES, _SOME = 20, 5
_MOST_SIGNALS = 12
_LONGEST_NAME = 30


def what_was_read(table: PointTable) -> str:
    line = _("Rows read: {rows}. Columns: {names}. Lines skipped above the data: {skipped}.")
    names = "; ".join(map(short_name, table.names))
    return line.format(rows=len(table.values), names=names, skipped=table.skipped_above)


def as_text(results: Mapping[str, Result | RuleResult]) -> str:
    """By the name of its block, which is empty for the only one."""
    return "\n\n".join(
        (f"{short_name(name)}: " if name else "")
        + (_of_clusters(result) if isinstance(result, Result) else _of_rules(result))
        for name, result in results.items()
    )


def notes(results: Mapping[str, Result | RuleResult]) -> list[str]:
    return [
        f"{name}: {note}" if len(results) > 1 else note
        for name, result in results.items()
        for note in result.notes
    ]


def _of_rules(result: RuleResult) -> str:
    if result.fitted or result.error is None:
        return str(result.model)
    line = _("Error on this log (RMSE): {error:.3g}").format(error=result.error)
    return f"{result.model}\n\n{line}"


def _of_clusters(result: Result) -> str:
    title = f"{wording.algorithm_name(result)}: {wording.counts(result)}"
    if has_timeline(result) and result.in_sequence:
        parts = [[title, wording.period(result)], _regimes(result), _episodes(result)]
        parts += [_signals(result), _method(result)]
    else:
        parts = [[title], _counts_tried(result), _centers(result), _method(result)]
        parts += [[wording.no_episodes()]] if has_timeline(result) else []
    return "\n\n".join(filter(None, ("\n".join(filter(None, part)) for part in parts)))


def _regimes(result: Result) -> list[str]:
    summary = result.summary
    head = [
        _("Regime"),
        _("Share"),
        _("Rows") if result.times is None else _("Time"),
        _("Episodes"),
    ]
    rows = [
        [
            cluster_title(result, regime.cluster),
            wording.percent(regime.share),
            episode_duration(result, regime.duration),
            str(regime.episodes),
        ]
        for regime in (*summary, summary.unassigned)
        if regime
    ]
    return [*aligned([head, *rows], left=1), wording.telling_signals(result)]


def _episodes(result: Result) -> list[str]:
    episodes = result.episodes
    if result.times is None:
        rows = [[_("First line"), _("Last line"), _("Regime"), _("Rows")]]
    else:
        rows = [[_("Began"), _("Ended"), _("Regime"), _("Duration")]]
    shown = _worth_showing(episodes)
    for before, place in pairwise([-1, *shown]):
        episode = episodes[place]
        rows += [["...", "", "", ""]] * (place > before + 1)
        title, length = cluster_title(result, episode.cluster), episode.duration
        rows.append(
            [*wording.episode_ends(result, episode), title, episode_duration(result, length)]
        )
    lines = list(aligned(rows, left=3))
    if len(shown) < len(episodes):
        line = _("Episodes shown: {shown} of {count}. To save them all: --episodes FILE")
        lines.append(line.format(shown=len(shown), count=len(episodes)))
    return lines


def _worth_showing(episodes: list[Episode]) -> list[int]:
    """If they are too many to read: the first, the last, and the longest of the unknown."""
    places = range(len(episodes))
    if len(episodes) <= _MOST_EPISODES:
        return list(places)
    unknown = [place for place in places if episodes[place].cluster < 0]
    unknown.sort(key=lambda place: -episodes[place].duration)
    return sorted({*places[:_SOME], *places[-_SOME:], *unknown[:_SOME]})


def _signals(result: Result) -> list[str]:
    """Each regime's centre and spread, in whichever layout is narrower."""
    summary = result.summary
    order = np.argsort(-summary.separation, kind="stable")[:_MOST_SIGNALS]
    regimes = [*summary, *filter(None, [summary.unassigned])]
    rows = [[_("Centre ± spread"), *(cluster_title(result, r.cluster) for r in regimes)]]
    for column in order:
        reach = result.data.high[column] - result.data.low[column]
        cells = (_with_spread(r.center[column], r.spread[column], reach) for r in regimes)
        rows.append([short_name(result.names[column], _LONGEST_NAME), *cells])
    layouts = (list(aligned(cells, left=1)) for cells in (rows, list(zip(*rows, strict=True))))
    lines = min(layouts, key=lambda lines: max(80, *map(len, lines)))
    if len(order) < len(result.names):
        line = _("The {shown} most telling signals of {count}")
        lines.append(line.format(shown=len(order), count=len(result.names)))
    return lines


def _with_spread(center: float, spread: float, reach: float) -> str:
    """Two digits of the spread, unless it is nothing beside the signal's `reach`."""
    if not reach or np.isnan(spread):  # a constant, or a regime that this log lacks
        return f"{center:.6g}"
    resolution = spread / 10 if spread > reach * 1e-6 else reach * 1e-3
    return " ± ".join(wording.to_resolution(value, resolution) for value in (center, spread))


def _counts_tried(result: Result) -> list[str]:
    if not (table := result.validity_table):
        return []
    indices = [index for index in INDICES if any(index in row for row in table.values())]
    rows = [
        [str(count), *(f"{row.get(index, np.nan):.4g}".replace("nan", "-") for index in indices)]
        for count, row in table.items()
    ]
    return list(aligned([["C", *(INDICES[index].short for index in indices)], *rows]))


def _centers(result: Result) -> list[str]:
    # Enough digits to tell centres apart on an axis far from zero, such as timestamps.
    data = result.data
    reach = np.maximum(abs(data.low), abs(data.high)) + 1e-300
    lost = np.log10(reach / np.maximum(data.high - data.low, reach * 1e-9)).clip(0).astype(int)
    rows = [[_("Centre"), *map(short_name, result.names), _("Points")]]
    for cluster, (center, size) in enumerate(zip(result.centers, result.sizes, strict=True)):
        values = (f"{value:.{6 + more}g}" for value, more in zip(center, lost, strict=True))
        rows.append([cluster_title(result, cluster), *values, str(size)])
    return list(aligned(rows, left=1))


def _method(result: Result) -> list[str]:
    lines = [wording.auto_chose(result.chosen)] if result.chosen else []
    if "objective" in result.offers:
        line = _("J = {objective:.8g}; iterations: {count}")
        lines.append(line.format(objective=result.objective, count=result.iterations))
    return lines
