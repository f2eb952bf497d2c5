"""The search for a start that ends in the best minimum rather than the nearest one.

It runs on crisp memberships, the limit m → 1: they are cheap, and unlike J at m = 2 their cost
does not gain by giving up a small cluster to put a second centre into a large one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.iteration import Step, steps, sweep
from fuzzy_block.clustering.fuzzy.points import Points, count_distinct
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import chunk_length, for_chunks, map_chunks

_POINTS_PER_CLUSTER = 150  # place its centre to a twelfth of its deviation
_LEAST_SAMPLE = 2500  # below it, the cost of a sweep is mostly that of its calls
_LARGEST_SAMPLE = 20_000  # ten points each at the most clusters allowed
_PATIENCE = 4  # failed swaps in a row that end the search
_CRISP_GAIN = 1e-4  # a fifth of one cluster's cost at the most clusters allowed; less is no gain
_CLUSTERS_PER_MOVE = 100  # seeding misplaces a few in a hundred, so a few rounds mend them all


class _Ranking(NamedTuple):
    """Each point's two nearest clusters, and its distances to them."""

    owners: Ints
    runners_up: Ints
    nearest: Floats
    second: Floats


@dataclass(frozen=True)
class Search:
    sample: Points
    stretch: Floats
    count: int
    fuzzifier: float
    random: np.random.Generator
    tick: Callable[[float], object]
    round_centers: Floats | None = None  # the best round clusters, if they are known already
    _settled: dict[Prototypes, Step] = field(default_factory=dict, init=False)

    def on(self, sample: Points) -> Search:
        return replace(self, sample=sample)

    def sampled(self) -> Search:
        """Go on with a weighted sample, if the points are many.

        Half of it is drawn by distance from rough centres, and half evenly from their clusters,
        so a small, remote cluster is in it however few its points.
        """
        points = self.sample
        size = min(max(_POINTS_PER_CLUSTER * self.count, _LEAST_SAMPLE), _LARGEST_SAMPLE)
        if points.count <= 1.5 * size:
            return self
        picked = self.random.integers(points.count, size=size // 2)
        given = points.weights
        pilot = Points(points.rows.take(picked, axis=1), None if given is None else given[picked])
        rough = self.on(pilot).seeded(Spheres)
        rarities = 1 / np.maximum(sweep(rough, pilot, 1.0).mass, pilot.total_weight / pilot.count)
        length = chunk_length(rough.values_per_point)

        def remoteness_and_rarity(chunk: slice) -> Floats:
            distances, nearest, _offsets = rough.norm.measure(points.rows[:, chunk])
            rarity = np.dot(rarities, np.equal(distances, nearest, out=distances))
            return points.weighted(np.array([nearest, rarity]), chunk)

        # Two passes, so that no array as long as the data is needed.
        sums = map_chunks(lambda b: remoteness_and_rarity(b).sum(axis=1), points.count, length)
        totals = np.array(list(sums))
        mix = np.array([1, totals[:, 0].sum() / totals[:, 1].sum() or 1.0])
        borders = np.r_[0, (totals @ mix).cumsum()]
        places = self._places(size) * borders[-1]
        by_chunk = np.split(places, places.searchsorted(borders[1:-1]))

        def draw(chunk: slice) -> tuple[Ints, Floats]:
            chances, number = np.dot(mix, remoteness_and_rarity(chunk)), chunk.start // length
            hits = chances[:-1].cumsum().searchsorted(by_chunk[number] - borders[number], "right")
            drawn, times = np.unique(hits, return_counts=True)
            stands_for = times * (borders[-1] / size) / chances[drawn]
            drawn += chunk.start
            return drawn, stands_for if given is None else stands_for * given[drawn]

        draws = map_chunks(draw, points.count, length, self.tick)
        drawn, weights = map(np.concatenate, zip(*draws, strict=True))
        sample = Points(points.rows.take(drawn, axis=1), weights)
        return self.on(sample) if count_distinct(sample.z, self.count) == self.count else self

    def crisp_optima(self, family: type[Prototypes]) -> list[Prototypes]:
        """The best crisp fit that the search finds, then a few that were nearly as good."""
        return [fit.following for fit in self.swapped(self.seeded(family))]

    def seeded(self, family: type[Prototypes]) -> Prototypes:
        """Greedy k-means++: each cluster is the best of a few drawn where the cost is high."""
        trials = 2 + int(2 * np.log(self.count))
        costs = np.full(self.sample.count, np.inf)
        chosen: list[Floats] = []
        for _cluster in range(self.count):
            self.tick(0)
            candidates = self._candidates(family, costs if chosen else np.ones_like(costs), trials)
            options = candidates.norm.measure(self.sample.rows).distances
            best = self.sample.totals(np.minimum(options, costs, out=options)).argmin()
            costs = options[best]
            chosen.append(candidates.state[best])
        return candidates.with_state(np.array(chosen))

    def swapped(self, model: Prototypes) -> list[Step]:
        """Move the least useful cluster to where it helps most, until that stops helping.

        The best fit comes first, then the last few that were nearly as good.
        """
        best = self.crisp(model)
        others: list[Step] = []
        spared: list[int] = []
        for _attempt in range(20 + 4 * min(self.count, _CLUSTERS_PER_MOVE)):
            if self.count == 1 or len(spared) == _PATIENCE:
                break
            if not spared:
                ranking = _two_nearest(best.model, self.sample)
            moved, model = self._best_swap(best.model, ranking, spared)
            trial = self.crisp(model, rival=best.objective)
            to_beat = best.degenerate, best.objective - _CRISP_GAIN * self._yardstick(best)
            if (trial.degenerate, trial.objective) < to_beat:
                best, trial, spared = trial, best, []
            else:
                spared.append(moved)
            others = [*others[-_PATIENCE:], trial]
        # Nearly as good: by less than half of what one cluster costs.
        close = (
            fit
            for fit in others
            if _CRISP_GAIN < fit.objective / (best.objective or 1) - 1 < 0.5 / self.count
        )
        return [best, *close]

    def crisp(self, model: Prototypes, rival: float = np.inf) -> Step:
        return self.relaxed(model, 1.0, _CRISP_GAIN, 30, rival)

    def settled(self, model: Prototypes) -> Step:
        """The fuzzy iteration on the sample, far enough to compare its outcome with others."""
        if model not in self._settled:
            self._settled[model] = self.relaxed(model, self.fuzzifier, model.settles_at, 50)
        return self._settled[model]

    def relaxed(
        self,
        model: Prototypes,
        fuzzifier: float,
        tolerance: float,
        limit: int,
        rival: float = np.inf,
    ) -> Step:
        """Up to `limit` steps on the sample, while J falls by more than the share `tolerance`."""
        run = steps(model, self.sample, fuzzifier, self.tick, extrapolate=fuzzifier > 1)
        step = next(run)
        for following in islice(run, limit):
            gain, step = abs(step.objective - following.objective), following
            # Gains shrink from step to step, so a run this far behind will not catch up.
            if gain <= tolerance * self._yardstick(step) or step.objective - 3 * gain > rival:
                break
        return step

    def _yardstick(self, step: Step) -> float:
        return step.model.yardstick(step.objective, self.sample.total_weight)

    def _best_swap(
        self, model: Prototypes, ranking: _Ranking, spared: list[int]
    ) -> tuple[int, Prototypes]:
        """The cluster that moves first, and the model after the moves."""
        owners, runners_up, nearest, second = ranking
        # A group without a centre costs as much as a few clusters, so one of these lands in it.
        trials = max(min(12 + self.count, 64), self.count // 8)
        candidates = self._candidates(type(model), nearest, trials)
        distances = candidates.norm.measure(self.sample.rows).distances
        homes = owners[distances.argmin(axis=1)]
        with_added = np.minimum(distances, nearest, out=work_array(*distances.shape))
        # Without cluster j, its points go to the candidate or to their second nearest.
        extra = np.minimum(distances, second, out=distances)
        extra -= with_added
        costs = np.array(
            [np.bincount(owners, self.sample.weighted(row), model.count) for row in extra]
        )
        costs += self.sample.totals(with_added)[:, None]
        # Replacing a cluster by one of its own points changes nothing.
        costs[np.arange(trials), homes] = np.inf
        if len(spared) < model.count - 1:
            costs[:, spared] = np.inf
        state, first = model.state.copy(), int(costs.argmin()) % model.count
        # Among many clusters, moves that pay and do not touch each other are made together.
        for _move in range(self.count // _CLUSTERS_PER_MOVE + 1):
            added, moved = divmod(costs.argmin(), model.count)
            if moved != first and costs[added, moved] >= self.sample.weighted(nearest).sum():
                break
            state[moved] = candidates.state[added]
            touched = [moved, homes[added], *np.unique(runners_up[owners == moved])]
            costs[:, touched] = costs[np.isin(homes, touched)] = np.inf
        return first, model.with_state(state)

    def _candidates(self, family: type[Prototypes], costs: Floats, how_many: int) -> Prototypes:
        cumulative = self.sample.weighted(costs - min(costs.min(), 0)).cumsum()
        seeds = cumulative[:-1].searchsorted(self._places(how_many) * cumulative[-1], "right")
        return family.around(self.sample, seeds, 1 / self.count)

    def _places(self, how_many: int) -> Floats:
        """One random place in each of `how_many` equal parts of [0, 1)."""
        return (np.arange(how_many) + self.random.random(how_many)) / how_many


def _two_nearest(model: Prototypes, points: Points) -> _Ranking:
    clusters, gaps = np.empty((2, points.count), np.intp), np.empty((2, points.count))

    def fill(chunk: slice) -> None:
        measured = model.norm.measure(points.rows[:, chunk]).distances.T
        distances, each = work_array(*measured.shape), np.arange(len(measured))
        np.copyto(distances, measured)  # argmin would make this copy twice
        for rank in range(2):
            clusters[rank, chunk] = found = distances.argmin(axis=1)
            gaps[rank, chunk], distances[each, found] = distances[each, found], np.inf

    for_chunks(fill, points.count, chunk_length(model.values_per_point))
    return _Ranking(clusters[0], clusters[1], gaps[0], gaps[1])
