"""Stays that are none: the plant only hovered at a border, or passed through on its way.

They take any number of rows in a log that is sampled fast, so they are told by where they lie.
"""

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.results.segmenting import Runs
from fuzzy_block.results.signals import Signals

_BRIEF = 0.1  # of the usual stay in that cluster, and in those beside it; a longer one counts
# The border between two centres is at 1/2 of the way, so 3/4 is the inner half of a cluster. A
# passage at a steady speed spends half of its time there, and a stay nearly all.
_INNER = 0.75
_MOST = 0.75
_PROBES = 16  # rows that stand for a stay


def without_passages(stays: Runs, signals: Signals, order: slice) -> Runs:
    """`order` puts the rows in the order of time."""
    doubted, before, after = _brief(stays)
    if not len(doubted):
        return stays
    columns, means, spread = signals.columns[:, order], signals.means, signals.within
    sizes = np.diff(stays.firsts)

    def probed(runs: Ints, shift: int) -> Floats:
        """Runs x probes x d, from each run or from as long a stretch beside it."""
        places = shift + (np.arange(_PROBES) + 0.5) / _PROBES
        rows = (stays.firsts[runs, None] + sizes[runs, None] * places).astype(np.intp)
        return columns[:, rows.clip(0, columns.shape[1] - 1)].transpose(1, 2, 0)

    def unsettled(part: slice) -> Ints:
        runs, origin = doubted[part], means[before[part], None]
        points, goal = (
            (probed(runs, 0) - origin) / spread,
            (means[after[part], None] - origin) / spread,
        )
        own, known = (means[stays.labels[runs], None] - origin) / spread, stays.labels[runs] >= 0
        own[~known] = np.median(points[~known], axis=1, keepdims=True)
        inner = _beyond(points, own, _INNER) & _beyond(points - goal, own - goal, _INNER)
        moving = inner.mean(axis=1) < _MOST
        # A model's envelopes cut a slow transient into slices, each too short to move far. Such a
        # slice lies between the two clusters, and its own speed explains how the rows beside it
        # differ: their means are two of its lengths apart, and its end quarters 3/4 of one.
        between = (np.vecdot(points, points - goal) < 0).mean(axis=1) >= _MOST
        first, *_middle, last = np.split(points, 4, axis=1)
        beside = ((probed(runs, 1) - probed(runs, -1)) / spread).mean(axis=1)
        jumps = beside - (last - first).mean(axis=1) * (2 / 0.75)
        is_slice = between & ~_beyond(jumps, goal[:, 0], 0.5)
        return runs.compress(is_slice | (moving & (known | between)))

    dropped = map_chunks(unsettled, len(doubted), chunk_length(_PROBES * len(columns)))
    return stays.only(np.delete(np.arange(len(stays.labels)), np.concatenate(list(dropped))))


def _brief(stays: Runs) -> tuple[Ints, Ints, Ints]:
    """The stays that are in doubt, and the clusters of the long ones before and after each."""
    labels, usual = stays.labels, stays.usual
    long = (labels >= 0) & (stays.durations >= _BRIEF * usual[labels + 1])
    sure, others = np.flatnonzero(long), np.flatnonzero(~long)
    places = sure.searchsorted(others)
    inside = (places > 0) & (places < len(sure))
    others, places = others[inside], places[inside]
    before, after = labels[sure[places - 1]], labels[sure[places]]
    longest = _BRIEF * np.minimum(usual[before + 1], usual[after + 1])
    brief = (stays.durations[others] < longest) & ((labels[others] >= 0) | (before != after))
    return others[brief], before[brief], after[brief]


def _beyond(offsets: Floats, way: Floats, share: float) -> NDArray[np.bool_]:
    """Whether each offset goes this share of the way."""
    reached: NDArray[np.bool_] = np.vecdot(offsets, way) >= share * np.vecdot(way, way)
    return reached
