"""A result as seen along time."""

from typing import NamedTuple

import numpy as np

from fuzzy_block.plotting.colours import cluster_hues
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.results import Result

_GAP = -2  # beside the clusters, and −1 for none of them


class Band(NamedTuple):
    left: float
    right: float
    cluster: int  # −1 for noise or the unknown


def has_timeline(result: Result) -> bool:
    """Whether the rows are a log, and not just points.

    Without a time, a log shows by a regime that returns: a table sorted by class has none.
    """
    if result.times is not None:
        return True
    return result.in_sequence and any(regime.episodes > 1 for regime in result.summary)


class Timeline:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.axis = TimeAxis(result.times, result.data.count, result.table.time_name)
        self.hues = cluster_hues(result)
        # The columns, those first that tell the regimes apart best.
        self.signals: list[int] = np.argsort(-result.summary.separation, kind="stable").tolist()
        self._labels = result.episode_labels[self.axis.order]
        self._starts = np.flatnonzero(np.diff(self._labels, prepend=_GAP))

    def bands(self, left: float, right: float, pixels: float) -> list[Band]:
        """The episodes in view, less the gaps. If they outnumber the pixels, one for each pixel."""
        axis, labels = self.axis, self._labels
        left, right = max(left, axis.bounds[0]), min(right, axis.bounds[1])
        if right <= left or not self.result.in_sequence:
            return []
        gaps = axis.gaps(left, right, pixels)
        rows = np.union1d(self._starts, np.concatenate([gaps, gaps + 1]))
        edges, clusters = (
            axis.x[axis.order][rows],
            np.where(np.isin(rows, gaps), _GAP, labels[rows]),
        )
        places = edges[(edges > left) & (edges < right)]
        unknown = edges[(edges > left) & (edges < right) & (clusters == -1)]
        if len(places) > pixels:
            places = np.linspace(left, right, int(pixels) + 1)[1:-1]
        places = np.append(left, places)
        clusters = clusters[np.searchsorted(edges, places, "right") - 1]
        clusters[np.searchsorted(places, unknown, "right") - 1] = -1  # it must not go unseen
        changes = np.append(True, clusters[1:] != clusters[:-1])
        starts, clusters = places[changes].tolist(), clusters[changes].tolist()
        bands = map(Band, starts, [*starts[1:], right], clusters, strict=True)
        return [band for band in bands if band.cluster != _GAP]

    def gaps(self, left: float, right: float, pixels: float) -> list[tuple[float, float]]:
        x = self.axis.x[self.axis.order]
        return [(float(x[row]), float(x[row + 1])) for row in self.axis.gaps(left, right, pixels)]
