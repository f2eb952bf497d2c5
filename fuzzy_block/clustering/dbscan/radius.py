"""The automatic radius, and with it the automatic `min_points`."""

import math
from functools import partial

import numpy as np

from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index
from fuzzy_block.clustering.dbscan.ladder import Ladder, Level
from fuzzy_block.clustering.dbscan.sample import Reachability, distance_matrix, local_dimension
from fuzzy_block.clustering.distinct import distinct_rows, even_places
from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.spatial.tree import search_steps

USUAL_POINTS = 5
SAMPLE = 2000  # points; their distances take 32 MB
_THOROUGH = 5e6  # steps in a pass; up to here, four whole ladders take under a second
_MOST_POINTS = 1000  # a density to within 3%; each point has to count so many neighbours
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

    _places, firsts, repeats = np.unique(places, return_index=True, return_counts=True)
    dimension = local_dimension(distances, firsts, data.varying)
    # A crumb that a higher min_points could remove is a fault; otherwise it may be the price.
    ladder = Ladder(diameter, floor, dimension, float(np.median(repeats)), 1 if given else 3)
    higher = [] if given else [k for k in (2 * least, 4 * least, 8 * least) if 4 * k <= len(places)]
    samples = {k: Reachability(distances, min(k, len(places))) for k in (least, *higher)}
    seen = _clearest([ladder.best(s.clusters, k, s.turns) for k, s in samples.items()])
    thinning = data.count / len(places)
    if thinning == 1:
        return seen.radius, seen.min_points

    # The sample misses small clusters and narrow gaps, so all the points are searched too. Rungs
    # with much noise are slow: a large job goes only as deep as the sample found it useful.
    ladder = ladder._replace(repeats=float(np.median(counts)))
    if data.count * search_steps(data.count, round(dimension), least) > _THOROUGH:
        ladder = ladder._replace(depth=max(1 / thinning, 2 * seen.noise))
        samples = {seen.min_points: samples[seen.min_points]}
    index = Index(data, 0.0, progress, compiled=True)

    def clusters(min_points: int, radius: float) -> Ints:
        done = 1 - 1 / (1 + math.log(diameter / radius) / 4)
        return index.clusters(radius, min_points, lambda *_stage: report(done))[0]

    closer = np.geomspace(1 / thinning, 1, 8)  # all the points turn at smaller radii than a sample
    level = _clearest(
        [
            ladder.best(partial(clusters, k), k, np.unique(np.outer(sample.turns, closer)))
            for k, sample in samples.items()
        ]
    )
    if not given and seen.worth > level.worth + _CLEARLY:
        # The sample's clusters are those of a density, and all points have more neighbours there.
        radius, as_dense = (
            min(seen.radius, seen.low * math.sqrt(seen.high / seen.low)),
            seen.min_points * thinning,
        )
        shrink = min(1, max((_MOST_POINTS / as_dense) ** (1 / dimension), floor / radius))
        radius, points = radius * shrink, round(as_dense * shrink**dimension)
        if 0 <= clusters(points, radius).max() < 2 * seen.n_clusters:
            return radius, points
    return level.radius, level.min_points


def _clearest(levels: list[Level]) -> Level:
    """The first, unless a later one is clearly better."""
    best = levels[0]
    for level in levels:
        if level.worth > best.worth + _CLEARLY:
            best = level
    return best
