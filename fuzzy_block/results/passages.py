"""Stays that are none: the plant only hovered at a border, or passed through on its way.

They take any number of rows in a log that is sampled fast, so they are told by where they lie.
"""

import numpy as np

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.results.segmenting import Runs
from fuzzy_block.results.signals import Signals

_BRIEF = 0.25  # of the usual stay in that cluster; a longer one is never doubted
# The border between two centres is at 1/2 of the way, so 3/4 is the inner half of a cluster. A
# passage at a steady speed spends half of its time there, and a stay nearly all.
_INNER = 0.75
_SETTLED = 2 / 3
_PROBES = 15  # rows that stand for a stay


def without_passages(stays: Runs, signals: Signals, order: slice) -> Runs:
    """`order` puts the rows in the order of time."""
    labels, durations = stays.labels, stays.durations
    before, own, after = labels[:-2], labels[1:-1], labels[2:]
    usual = stays.usual(durations)
    # A stretch in no cluster is a transient only between two different ones.
    unknown = np.where(before == after, 0, np.minimum(usual[before + 1], usual[after + 1]))
    brief = durations[1:-1] < _BRIEF * np.where(own < 0, unknown, usual[own + 1])
    doubted = 1 + np.flatnonzero(brief)
    if not len(doubted):
        return stays
    columns, means, spread = signals.columns[:, order], signals.means, signals.within

    def unsettled(part: slice) -> Ints:
        runs = doubted[part]
        first, size = stays.firsts[runs, None], np.diff(stays.firsts)[runs, None]
        rows = first + (size * (np.arange(_PROBES) + 0.5) / _PROBES).astype(np.intp)
        points = columns[:, rows].transpose(1, 2, 0)  # runs x probes x d
        known = labels[runs] >= 0
        middle = np.where(known[:, None], means[labels[runs]], np.median(points, axis=1))
        inner, sides = np.ones(rows.shape, bool), []
        for side in (labels[runs - 1], labels[runs + 1]):
            way = (middle - means[side]) / spread
            sides.append((points - means[side, None]) / spread)
            far_enough = np.matvec(sides[-1], way) >= _INNER * np.vecdot(way, way)[:, None]
            inner &= far_enough | (side < 0)[:, None]
        between = (np.vecdot(*sides) < 0).mean(axis=1) >= _SETTLED
        return runs[(inner.mean(axis=1) < _SETTLED) & (known | between)]

    dropped = map_chunks(unsettled, len(doubted), chunk_length(_PROBES * len(columns)))
    return stays.only(np.delete(np.arange(len(labels)), np.concatenate(list(dropped))))
