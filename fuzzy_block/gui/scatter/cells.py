"""A result as the cells of the tables beside the diagram."""

from collections.abc import Callable

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.messages import plain_tooltip
from fuzzy_block.gui.scatter.marks import swatch
from fuzzy_block.gui.widgets.table import Cells
from fuzzy_block.gui.widgets.wording import cluster_label
from fuzzy_block.plotting.colours import HUES, NOISE_COLOUR
from fuzzy_block.plotting.scene import Scene
from fuzzy_block.plotting.wording import (
    cluster_title,
    episode_duration,
    episode_ends,
    given_name,
    percent,
    short_name,
    to_resolution,
    whole,
)
from fuzzy_block.results import Regime, Result

NAME_COLUMN = 1

_Role = Qt.ItemDataRole


def regimes_of(result: Result) -> list[Regime]:
    """The rows of the summary: the clusters, then whatever belongs to none."""
    return [*result.summary, *filter(None, [result.summary.unassigned])]


def summary_cells(
    scene: Scene, rename: Callable[[int, str], object] | None, *, in_time: bool
) -> Cells:
    result, regimes = scene.result, regimes_of(scene.result)
    unnamed = _("name it…") if rename else ""
    columns: dict[str, Callable[[Regime], str]] = {
        _("No."): lambda regime: str(regime.cluster + 1 or ""),
        _("Name"): lambda regime: given_name(result, regime.cluster) or unnamed,
    }
    if in_time:
        columns[_("Share")] = lambda regime: percent(regime.share)
        columns[_("Time") if result.times is not None else _("Rows")] = lambda regime: (
            episode_duration(result, regime.duration)
        )
        columns[_("Episodes")] = lambda regime: whole(regime.episodes)
    else:
        columns[_("Share")] = lambda regime: percent(regime.size / result.data.count)
        columns[_("Points")] = lambda regime: whole(regime.size)
    texts = list(columns.values())

    def look(row: int, column: int, role: int) -> object:
        cluster = regimes[row].cluster
        if role == _Role.DecorationRole and column == 0:
            return swatch(_colour(scene, cluster))
        if role == _Role.EditRole:
            return result.name_of(cluster) if given_name(result, cluster) else ""
        if role == _Role.ForegroundRole and column == NAME_COLUMN:
            return None if given_name(result, cluster) else QApplication.palette().placeholderText()
        if role == _Role.ToolTipRole:
            return _("Points: {count}").format(count=whole(regimes[row].size))
        return None

    return Cells(
        list(columns),
        len(regimes),
        lambda row, column: texts[column](regimes[row]),
        look=look,
        worded=(0, NAME_COLUMN),
        edit=lambda row, column: (
            rename if column == NAME_COLUMN and row < len(scene.hues) else None
        ),
    )


def center_cells(result: Result, *, spreads: bool) -> Cells:
    """The longer side runs down, where there is room for it."""
    deviations = np.reshape([regime.spread for regime in result.summary], (-1, len(result.names)))
    values = deviations if spreads else result.centers
    spans = result.data.high - result.data.low
    # Far outliers widen the range, so the gaps between the centres set the digits too; but digits
    # far below the spread of the tightest cluster say nothing.
    gaps = np.ptp(result.centers, axis=0) if result.n_clusters > 1 else spans
    steps = np.maximum(np.minimum(spans, 10 * gaps), 1e-6 * spans) / 2000
    if result.n_clusters:
        steps = np.fmax(steps, deviations.min(axis=0) / 200)
    clusters = [short_name(cluster_title(result, k), 16) for k in range(result.n_clusters)]
    signals = [short_name(name, 26) for name in result.names]
    steps, across, down = np.broadcast_to(steps, values.shape), signals, clusters
    if len(signals) > max(len(clusters), 2):
        values, steps, across, down = values.T, steps.T, clusters, signals

    def text(row: int, column: int) -> str:
        value, step = values[row, column], steps[row, column]
        return (to_resolution(value, step) if step > 0 else f"{value:.12g}").replace("-", "−")

    def look(row: int, column: int, role: int) -> object:
        return repr(values.item(row, column)) if role == _Role.ToolTipRole else None

    return Cells(across, len(down), text, down.__getitem__, values.__getitem__, look)


def episode_cells(scene: Scene) -> Cells:
    result = scene.result
    episodes, is_timed = result.episodes, result.times is not None

    def text(row: int, column: int) -> str:
        episode = episodes[row]
        if column == 0:
            return short_name(cluster_label(result, episode.cluster), 24)
        if column == 1:
            return episode_ends(result, episode)[0]
        return episode_duration(result, episode.duration)

    def look(row: int, column: int, role: int) -> object:
        episode = episodes[row]
        if role == _Role.DecorationRole and column == 0:
            return swatch(_colour(scene, episode.cluster))
        if role == _Role.ToolTipRole:
            return plain_tooltip(" – ".join(episode_ends(result, episode)))
        return None

    headers = [_("Began"), _("Duration")] if is_timed else [_("First line"), _("Rows")]
    return Cells([_("Regime"), *headers], len(episodes), text, look=look, worded=(0, 1))


def _colour(scene: Scene, cluster: int) -> str:
    return HUES[scene.hues[cluster]] if cluster >= 0 else NOISE_COLOUR
