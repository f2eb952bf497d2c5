"""Which groups are real: those that the density of the points sets apart from their neighbours."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.automatic.grouping import Grouping
from fuzzy_block.clustering.automatic.sample import LAGS, Sample
from fuzzy_block.common.arrays import Floats

# Of the lower peak. Two equal Gaussians reach it 3.6 deviations apart; a sine wave, the most
# two-sided drift, stays at 0.69.
_DEEP = 0.5
# The parts of a group that can be its peak: the middle, or in a large one either side. Otherwise
# two regimes once merged would have no peak, and swallow their neighbours in turn.
_PEAKS = np.array([(0.2, 0.8), (0.1, 0.4), (0.6, 0.9)]).T + np.array([[1e-9], [-1e-9]])
# A valley must be this much likelier than a level density, times the axes that it could lie
# along. Ten points in a regime of their own reach it, and noise about once in a hundred tables.
_ODDS = 50
_NEIGHBOURS = 6  # as many as a disc can touch
_BRIEF = 5  # rows; a shorter visit is a passage or a spike
# Points that a drift gives while it forgets once. With fewer, slowly settling regimes merge; with
# more, random walks split. Tests pin both.
_PER_MEMORY = 4
_FEWEST = 6  # points that any peak is worth: those in the peak of a regime of ten
# The stretches in which a valley is looked for, in eighths of the way from one peak to the other.
_FROM, _TO = np.array([(a, b) for a in range(8) for b in range(a + 2, 9)]).T


class _Members(NamedTuple):
    z: Floats
    weights: Floats
    moves: Floats


def real_groups(grouping: Grouping) -> Grouping:
    """What remains once every transient, tail and slice of noise has joined a neighbour."""
    while pairs := list(_not_apart(grouping)):
        grouping = grouping.merged(pairs).relaxed(10)
    return grouping


def shallowest_valley(grouping: Grouping) -> float:
    return max((depth for _first, _second, depth in _valleys(grouping, set())), default=0.0)


def _not_apart(grouping: Grouping) -> Iterator[tuple[int, int]]:
    """Pairs to merge, with no group in two of them."""
    taken: set[int] = set()
    for first, second, depth in _valleys(grouping, taken):
        if depth >= _DEEP:
            taken |= {first, second}
            yield first, second


def _valleys(grouping: Grouping, skipped: set[int]) -> Iterator[tuple[int, int, float]]:
    """Neighbours and the depth of the valley between them, the cheapest to merge first."""
    sample, passing = grouping.sample, _passing(grouping)
    gaps = grouping.gaps
    nearest = gaps.argsort()[:, : min(_NEIGHBOURS, grouping.count - 1)]
    # No third centre may lie in the ball that a pair spans (Gabriel and Sokal 1969).
    facing = (gaps[nearest] + gaps[:, None]).min(axis=2) >= np.take_along_axis(gaps, nearest, 1)
    pairs = set(map(tuple, np.sort([facing.nonzero()[0], nearest[facing]], axis=0).T.tolist()))

    @cache
    def members(group: int) -> _Members:
        rows = np.flatnonzero(grouping.labels == group)
        z = sample.z.take(rows, axis=1)
        return _Members(z, sample.weights[rows], sample.moves.take(rows, axis=2))

    for first, second in sorted(pairs, key=lambda pair: (grouping.merging_costs[pair], pair)):
        if first in skipped or second in skipped:
            continue
        if first in passing or second in passing:
            yield first, second, 1.0
        else:
            across = grouping.directions[second] - grouping.directions[first]
            yield first, second, _depth(across, (members(first), members(second)), sample)


def _passing(grouping: Grouping) -> set[int]:
    """Groups that a log only passes through, while it stays ten times as long in the others.

    In a long log the first sample of every transient between two regimes lands on one spot,
    which nothing but time tells from a regime.
    """
    sample, labels = grouping.sample, grouping.labels
    if not sample.in_order:
        return set()
    leaving = sample.weights * (grouping.likeliest(sample.z + sample.moves[0]) != labels)
    exits, shares = (np.bincount(labels, w, grouping.count) for w in (leaving, sample.weights))
    brief = exits > shares * max(1 / _BRIEF, 10 * exits.sum())
    return set(np.flatnonzero(brief).tolist())


def _worth(moves: Floats, width: float, stride: float) -> float:
    """How much of an independent point each sampled row is: 1 for noise, less for a drift.

    A drift lingers here and hurries there by chance, so all the rows that it takes to forget
    where it was are the evidence of a few.
    """
    # In the median, unrelated Gaussian values differ by 0.34 of the `width` that all would take
    # at the density of their peak. The peak, unlike the spread, leaves transients out.
    ways = np.sort(abs(moves))[:, moves.shape[1] // 2] / 0.34
    related = ways < width
    forgotten_per_row = -np.log1p(-((ways[related] / width) ** 2)) / LAGS[related]
    return float((_PER_MEMORY * forgotten_per_row * stride).min(initial=1.0))


def _depth(across: Floats, groups: tuple[_Members, _Members], sample: Sample) -> float:
    """The density in the valley over that of the lower peak; 1 if chance could explain it."""
    sides = [(across @ group.z, group.weights) for group in groups]
    if min(len(places) for places, _weights in sides) < 2:
        return 1.0
    starts, ends, masses, counts = np.array([_peak(*side) for side in sides]).T[:, :, None]
    if sample.may_drift:
        for side, group in enumerate(groups):
            width = (ends - starts)[side, 0] / masses[side, 0] * group.weights.sum()
            worth = _worth(across @ group.moves, width, sample.stride)
            counts[side] = np.minimum(counts[side], np.maximum(counts[side] * worth, _FEWEST))
    start, way = ends[0, 0], starts[1, 0] - ends[0, 0]
    if way <= 0:
        return 1.0
    places, weights = map(np.concatenate, zip(*sides, strict=True))
    between = (places > start) & (places < start + way)
    eighths = ((places[between] - start) / way * 8).astype(np.intp)
    below = np.r_[0, np.bincount(eighths, weights[between], 8).cumsum()]
    valley, width = below[_TO] - below[_FROM], (_TO - _FROM) / 8 * way
    widths = ends - starts + 1e-9 * way
    ratios = (valley / width) / (masses / widths)
    # The Poisson likelihood ratio, with the valley counted in points of the peak's weight.
    found, total = valley * counts / masses + 1e-9, (valley / masses + 1) * counts
    level = total / (widths + width)
    surprise = counts * np.log(counts / widths / level) + found * np.log(found / width / level)
    evidence = np.log(min(len(places) / 2, _ODDS) * sample.dimensions)
    return float(ratios.max(axis=0).min(where=(surprise > evidence).all(axis=0), initial=1.0))


def _peak(places: Floats, weights: Floats) -> tuple[float, float, float, int]:
    """Where a group is densest: the start, the end, the weight, and the steps between points."""
    order = places.argsort()
    places, below = places[order], weights[order].cumsum()
    parts = _PEAKS if len(order) >= 2 * _ODDS else _PEAKS[:, :1]
    firsts, lasts = below.searchsorted(below[-1] * parts)
    firsts = firsts.clip(max=len(order) - 2)
    lasts = lasts.clip(firsts + 1)
    masses = below[lasts] - below[firsts]
    best = ((places[lasts] - places[firsts]) / masses).argmin()
    return places[firsts[best]], places[lasts[best]], masses[best], lasts[best] - firsts[best]
