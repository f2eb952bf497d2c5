"""Subtractive clustering (Chiu 1994): centres are the points with the most neighbours."""

from functools import partial

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.distinct import distinct_rows
from fuzzy_block.clustering.subtractive.cloud import Cloud
from fuzzy_block.clustering.subtractive.outcome import SubtractiveFit
from fuzzy_block.clustering.subtractive.potentials import estimate_potentials
from fuzzy_block.clustering.subtractive.selection import Selection
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress

Range = float | str  # a radius in scaled units, or a share of the axis's range such as "50%"


def fit(
    data: Dataset,
    progress: Progress,
    *,
    influence_range: Range | tuple[Range, ...],
    squash_factor: float,
    accept_ratio: float,
    reject_ratio: float,
) -> SubtractiveFit:
    radii = _radii(data, "50%" if influence_range == "auto" else influence_range)
    varying = data.high > data.low
    # A constant axis adds nothing to any distance.
    scale = np.where(varying, 1 / np.clip(radii, 1e-300, 1e300), 0.0)
    centers = data.low[None].copy()
    if varying.any():
        cloud = _cloud(data.columns if varying.all() else data.columns[varying], scale[varying])
        estimates = estimate_potentials(cloud, partial(progress, _("Computing potentials")))
        selection = Selection(cloud, estimates, squash_factor, accept_ratio, reject_ratio)
        rows = selection.centers(partial(progress, _("Choosing centres")))
        centers = centers.repeat(len(rows), axis=0)
        centers[:, varying] = cloud.columns[:, rows].T
    one_radius = not isinstance(influence_range, str | tuple)
    return SubtractiveFit(data, centers, radii, scale, one_yardstick=one_radius)


def _cloud(columns: Floats, scale: Floats) -> Cloud:
    rows, counts = distinct_rows(columns)
    return Cloud(columns.take(rows, axis=1), counts.astype(np.min_scalar_type(counts.max())), scale)


def _radii(data: Dataset, given: Range | tuple[Range, ...]) -> Floats:
    """rₐ per axis, in data units."""
    ranges = given if isinstance(given, tuple) else (given,)
    if len(ranges) not in (1, data.dimensions):
        reason = _("give one value, or one for each of the {axes} axes, not {count}")
        raise FuzzyBlockError(
            reason.format(axes=data.dimensions, count=len(ranges)), "influence_range"
        )
    shares = [isinstance(value, str) for value in ranges]
    sizes = [float(value[:-1]) / 100 if isinstance(value, str) else value for value in ranges]
    with np.errstate(over="ignore"):
        return np.where(shares, data.high - data.low, data.unit) * np.array(sizes, np.float64)
