"""The automatic radius, and with it the automatic `min_points`."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.clustering.automatic.survey import survey_any_count
from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index
from fuzzy_block.clustering.dbscan.ladder import Ladder, Level
from fuzzy_block.clustering.dbscan.sample import Reachability, distance_matrix, local_dimension
from fuzzy_block.clustering.distinct import distinct_rows, even_places
from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.spatial.tree import search_steps

USUAL_POINTS = 5
_HIGHER_POINTS = 10, 20, 40, 80, 160
SAMPLE = 2000  # points; their distances take 32 MB
_SHAPELY = 10 * MAX_CLUSTERS  # points; a cluster shows its dimension only with about ten of them
_THOROUGH = 5e6  # steps in a pass; up to here, all the ladders take about a second
# A thousand neighbours give a density to 3%. Each point has to count them, which sets the limit.
_ENOUGH_POINTS, _MOST_POINTS = 1000, 100_000
# In four rows a random walk goes twice as far as in one, and noise no farther.
_AHEAD, _WANDERING = 4, 1.5
_CLEARLY = 2  # worth more than a small cluster, and less than a crumb


def choose_radius(data: Dataset, given: int | None, progress: Progress) -> tuple[float, int]:
    """The radius in scaled units, and `min_points`, which is the `given` one if there is any."""
    report, least = partial(progress, _("Choosing the radius")), given or USUAL_POINTS
    report(0.0)
    if not data.varying:
        return 1.0, least
    rows, counts = distinct_rows(data.columns)
    places = even_places(counts, SAMPLE)
    distances = distance_matrix(data.scaled(data.columns[:, rows[places]]), lambda _done: report(0))
    signals = Sample(data.columns, SAMPLE, np.random.default_rng(0))
    # The levels of a converter are no clusters. Its step is measured a little short.
    floor = 1.1 * float((signals.steps / data.unit).max())
    diameter = 1.1 * max(math.hypot(*((data.high - data.low) / data.unit)), floor)
    if least > data.count or not distances.any():
        return diameter, least
    if len(rows) <= 10 and np.median(counts) >= max(least, 2) and not (floor and signals.in_order):
        return float(distances[distances > 0].min() / 2), least  # a few states, a cluster each

    def dimension_at(some: Ints) -> float:
        return local_dimension(data.scaled(data.columns[:, rows[some]]), data.varying)

    sampled, repeats = np.unique(places, return_counts=True)
    # A crumb that a higher min_points could remove is a fault; otherwise it may be the price.
    dimension, crumb_cost = dimension_at(sampled), 1 if given else 3
    most_real = _most_real(data, signals, partial(report, 0.0))
    ladder = Ladder(diameter, floor, dimension, float(np.median(repeats)), crumb_cost, most_real)
    higher = [] if given else [k for k in _HIGHER_POINTS if 4 * k <= len(places)]
    samples = {k: Reachability(distances, min(k, len(places))) for k in (least, *higher)}
    seen = _clearest([ladder.best(s.clusters, k, s.turns) for k, s in samples.items()])
    if data.count <= SAMPLE:
        return seen.radius, seen.min_points

    # The sample misses small clusters and narrow gaps, so all the points are searched too. Rungs
    # with much noise are slow: a large job goes only as deep as the sample found it useful.
    dimension = max(dimension, dimension_at(np.unique(even_places(counts, _SHAPELY))))
    ladder = ladder._replace(repeats=float(np.median(counts)), dimension=dimension)
    if data.count * search_steps(data.count, round(dimension), least) > _THOROUGH:
        ladder = ladder._replace(depth=max(SAMPLE / data.count, 2 * seen.noise))
        samples = {seen.min_points: samples[seen.min_points]}
    level = _search_all(data, ladder, samples, progress)
    if not given and seen.worth > level.worth + _CLEARLY:
        return _as_dense(data, ladder, seen, progress) or (level.radius, level.min_points)
    return level.radius, level.min_points


def _most_real(data: Dataset, signals: Sample, tick: Callable[[], object]) -> int:
    """Where a log wanders, any stretch of its path is dense, and only its regimes are real.

    The same holds for one column, where nothing leads around a chance gap.
    """
    rows = signals.rows + np.array([[0], [1], [_AHEAD]])
    path = data.columns.take(rows, axis=1, mode="clip") / data.unit[:, None, None]
    step, way = np.median(abs(path[:, 1:] - path[:, :1]).max(axis=0), axis=1)
    if data.varying > 1 and (not signals.may_drift or way <= _WANDERING * step):
        return MAX_CLUSTERS
    if data.regimes:
        return len(data.regimes.real)
    return survey_any_count(data.columns, 0, tick).real.count


def _search_all(
    data: Dataset, ladder: Ladder, samples: dict[int, Reachability], progress: Progress
) -> Level:
    index, stage = Index(data, 0.0, progress, compiled=True), _("Choosing the radius")
    closer = np.geomspace(SAMPLE / data.count, 1, 8)  # all the points turn sooner than a sample
    levels: list[Level] = []

    def clusters(min_points: int, radius: float) -> Ints:
        done = (len(levels) + 1 - 4 / (4 + math.log(ladder.diameter / radius))) / len(samples)
        return index.clusters(radius, min_points, lambda *_pass: progress(stage, done))[0]

    for k, sample in samples.items():
        turns = np.unique(np.outer(sample.turns, closer))
        levels.append(ladder.best(partial(clusters, k), k, turns))
    return _clearest(levels)


def _as_dense(
    data: Dataset, ladder: Ladder, seen: Level, progress: Progress
) -> tuple[float, int] | None:
    """The settings that ask of all the points the density that was chosen for the sample."""
    radius = min(seen.radius, math.sqrt(seen.low) * math.sqrt(seen.high))
    near = seen.min_points * data.count / SAMPLE
    shrink = min(1, max((_ENOUGH_POINTS / near) ** (1 / ladder.dimension), ladder.floor / radius))
    radius, points = radius * shrink, round(near * shrink**ladder.dimension)
    if points > _MOST_POINTS:
        return None
    count = Index(data, radius, progress, compiled=True).clusters(radius, points, progress)[1]
    return (radius, points) if 0 < count <= 2 * seen.n_clusters else None


def _clearest(levels: list[Level]) -> Level:
    """The first, unless a later one is clearly better."""
    best = levels[0]
    for level in levels:
        if level.worth > best.worth + _CLEARLY:
            best = level
    return best
