"""The divisor of each axis, from the regimes that a survey found."""

from collections.abc import Callable

import numpy as np

from fuzzy_block.clustering.automatic.grouping import Grouping
from fuzzy_block.clustering.automatic.survey import Survey
from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.common.arrays import Floats
from fuzzy_block.models.norms import lifted

_TELLING = 4  # deviations between regimes, from which an axis counts in full
_IDLE = 0.1  # of its full weight; a hundred idle axes then blur no more than one that counts
_ALIKE = 1.5  # noise levels this close need no second look
_COMPARABLE = 3  # Iris, whose axes are all in centimetres, has 2.5
_CLEARLY = 0.25  # nats per point; more than the 0.19 that one needless cut of noise costs


def learned_scales(survey: Survey, axes: int) -> Floats:
    """Each axis's noise within the regimes, and more if it is idle."""
    sample = survey.real.sample
    noise, separation = _noise_and_separation(survey.asked)
    whole = Grouping.of(sample, np.zeros(sample.count, np.intp))
    if survey.real.count > 1 or survey.asked.cost < whole.cost:
        weights = (separation / _TELLING).clip(_IDLE, 1)
        noise = noise * weights.max() / weights
    scales = np.ones(axes)
    scales[sample.axes] = noise
    return scales


def _noise_and_separation(grouping: Grouping) -> tuple[Floats, Floats]:
    """By axis: the deviation within the groups in data units, and their range in such units."""
    sample, labels = grouping.sample, np.unique(grouping.labels, return_inverse=True)[1]
    centers = sample.means(sample.all_z, labels)
    between = np.bincount(labels, sample.weights) @ centers**2
    within = np.sqrt((1 - between).clip(1e-6))
    return within * sample.deviations, np.ptp(centers, axis=0) / within


def needs_scales(survey: Survey, tick: Callable[[], object]) -> bool:
    """Not if the axes are of one size, and plain distances find the regimes about as well."""
    real, sample = survey.real, survey.real.sample
    in_regimes, in_asked = (_ratio(_noise_and_separation(g)[0]) for g in (real, survey.asked))
    unsure = 1 + 40 / sample.count  # the spread of a handful of points says little
    if min(in_regimes, in_asked, _ratio(sample.deviations)) > _COMPARABLE * unsure:
        return True
    if real.count == 1 or in_regimes <= _ALIKE:
        return False
    z = sample.all_z * (sample.deviations / sample.deviations.max())[:, None]
    points, random = Points(lifted(z), sample.weights), np.random.default_rng(0)
    search = Search(points, np.ones(len(z)), survey.asked.count, 1.0, random, lambda _: tick())
    plain = search.crisp_optima(Spheres)[0].norm.measure(points.rows).distances.argmin(axis=0)
    *_finer, merged = Grouping.of(sample, plain).descent(real.count)
    return merged.cost >= real.cost + _CLEARLY


def _ratio(sizes: Floats) -> float:
    return float(sizes.max()) / float(sizes.min())
