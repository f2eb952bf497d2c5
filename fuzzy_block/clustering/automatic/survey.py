"""The search for the regimes of a table, before any algorithm runs on it."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.automatic.grouping import Grouping, seeded
from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.clustering.automatic.valleys import real_groups
from fuzzy_block.clustering.dataset import Regimes
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.limits import MAX_CLUSTERS

_MOST_SURVEYED = 64  # regimes; a larger given count is a tiling, and gets z-scores for scales
_ROWS_FOR_A_COUNT = 2000  # a regime of 0.5% has ten of them, before rare rows are added
ROWS_FOR_COUNTING = 5000  # a valley takes more points to prove than a centre to place
_ROWS_PER_CELL = 30  # with fewer, the valley beside a cell cannot be proved
_FIRST_CELLS = 24  # three for each of the eight regimes that few plants exceed
_MOST_ROWS = 40_000  # to count by, which can show about 1,000 groups
_ROUNDS = 15

type Tick = Callable[[], object]


class Survey(NamedTuple):
    real: Grouping  # the groups that the data show
    asked: Grouping  # the best with the count that was asked for, real or not
    finer: Grouping  # what `asked` was merged from
    hinted: int = 0  # the count with the least cost, before its valleys were tested

    def limited_to(self, count: int) -> Survey:
        *_finer, asked = self.real.descent(count)
        asked = asked.relaxed(_ROUNDS, count)
        return Survey(real_groups(asked), asked, self.real)

    def regimes(self, columns: Floats) -> Regimes:
        sample = self.real.sample
        values = columns.take(sample.rows, axis=1)
        labels = np.unique(self.real.labels, return_inverse=True)[1]
        real, start = (sample.means(values, g.labels) for g in (self.real, self.asked))
        noise = np.sqrt((values - real[labels].T) ** 2 @ sample.weights)
        return Regimes(real, start, noise, sample.rows, sample.weights * columns.shape[1])


def survey_for_count(columns: Floats, count: int, seed: int, tick: Tick) -> Survey:
    """Cut the sample too finely, then merge: a small group gets a cell, and keeps it."""
    random = np.random.default_rng(seed)
    if count > _MOST_SURVEYED:
        count = 1  # fewer groups than there are would be stripes, and say nothing of the noise
    sample = Sample(columns, max(_ROWS_FOR_A_COUNT, 2 * _ROWS_PER_CELL * count), random)
    tried = []
    for stretch in _views(sample):
        tick()
        finer = seeded(sample, stretch, 2 * count + 4, random).relaxed(3, count)
        *_others, asked = finer.descent(count)
        tried.append((asked.relaxed(_ROUNDS, asked.count), finer))
    asked, finer = min(tried, key=lambda pair: (-pair[0].count, pair[0].cost))
    return Survey(real_groups(asked), asked, finer)


def survey_any_count(columns: Floats, seed: int, tick: Tick) -> Survey:
    """Cells that each hold several groups hide them, so finer ones are tried while they help."""
    random = np.random.default_rng(seed)
    sample = Sample(columns, ROWS_FOR_COUNTING, random)
    tried = [_surveyed(sample, stretch, _FIRST_CELLS, random, tick) for stretch in _views(sample)]
    while True:
        cells = min(sample.count // _ROWS_PER_CELL * 2, MAX_CLUSTERS)
        if cells > _FIRST_CELLS:
            tried.append(_surveyed(sample, np.ones(sample.dimensions), cells, random, tick))
        best = min(tried, key=lambda survey: survey.real.cost)
        enough = cells > max(4 * tried[-1].hinted, 2 * _stripes(best.real) ** 2)
        if enough or sample.count >= min(columns.shape[1], _MOST_ROWS):
            return best
        sample, tried = Sample(columns, 2 * sample.count, random), [best]


def _stripes(grouping: Grouping) -> int:
    """How many groups lie in a line, if all do: they may be the rows of a square of groups."""
    sizes = np.linalg.svdvals(grouping.centers)
    return grouping.count if len(sizes) > 1 and sizes[1] < sizes[0] / 4 else 0


def _surveyed(
    sample: Sample, stretch: Floats, cells: int, random: np.random.Generator, tick: Tick
) -> Survey:
    finer = seeded(sample, stretch, min(cells, max(2, sample.count // 3)), random).relaxed(3)
    shortest = finer
    for grouping in finer.descent():
        tick()
        shortest = min(shortest, grouping, key=attrgetter("cost"))
    real = real_groups(shortest.relaxed(_ROUNDS))
    return Survey(real, real, finer, shortest.count)


def _views(sample: Sample) -> Iterator[Floats]:
    """Ways to weigh the axes for the first cut: alike, by promise, and the best three alone."""
    yield np.ones(sample.dimensions)
    if sample.dimensions > 1:
        stretch = np.exp(2 * sample.promise.clip(max=2))
        if stretch.max() > 2 * stretch.min():
            yield stretch
        for axis in np.eye(sample.dimensions)[:3]:
            yield 1 + axis * 8 * np.sqrt(sample.dimensions)
