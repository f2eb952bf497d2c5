"""Subtractive clustering (Chiu 1994): centres are the points with the most neighbours."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.distinct import distinct_rows
from fuzzy_block.clustering.subtractive.cloud import Cloud
from fuzzy_block.clustering.subtractive.outcome import SubtractiveFit
from fuzzy_block.clustering.subtractive.potentials import estimate_potentials
from fuzzy_block.clustering.subtractive.selection import Selection
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress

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
    given = "50%" if influence_range == "auto" else influence_range
    radii = radii_of(given, data.high - data.low, data.unit)
    centers = find_centers(
        data.columns,
        radii,
        progress,
        squash_factor=squash_factor,
        accept_ratio=accept_ratio,
        reject_ratio=reject_ratio,
    )
    scale = _scale(radii, data.high > data.low)
    return SubtractiveFit(data, centers, radii, scale, one_yardstick=isinstance(given, float | int))


def find_centers(
    columns: Floats,
    radii: Floats,
    progress: Progress = no_progress,
    *,
    squash_factor: float = 1.25,
    accept_ratio: float = 0.5,
    reject_ratio: float = 0.15,
    limit: int | None = None,
) -> Floats:
    """C x d centres of d x N points, in the order found; with `limit`, only the first so many."""
    varying = columns.max(axis=1) > columns.min(axis=1)
    if not varying.any():
        return columns[:, :1].T.copy()
    cloud = _cloud(columns if varying.all() else columns[varying], _scale(radii, varying)[varying])
    estimates = estimate_potentials(cloud, partial(progress, _("Computing potentials")))
    selection = Selection(cloud, estimates, squash_factor, accept_ratio, reject_ratio)
    rows = selection.centers(partial(progress, _("Choosing centres")), limit)
    centers = columns[:, :1].T.repeat(len(rows), axis=0)
    centers[:, varying] = cloud.columns[:, rows].T
    return centers


def radii_of(given: Range | tuple[Range, ...], spans: Floats, unit: Floats | float = 1.0) -> Floats:
    """rₐ per axis, in data units."""
    ranges = given if isinstance(given, tuple) else (given,)
    if len(ranges) not in (1, len(spans)):
        reason = _("give one value, or one for each of the {axes} axes, not {count}")
        raise FuzzyBlockError(reason.format(axes=len(spans), count=len(ranges)), "influence_range")
    shares = [isinstance(value, str) for value in ranges]
    sizes = [float(value[:-1]) / 100 if isinstance(value, str) else value for value in ranges]
    with np.errstate(over="ignore"):
        return np.where(shares, spans, unit) * np.array(sizes, np.float64)


def _scale(radii: Floats, varying: NDArray[np.bool_]) -> Floats:
    """1 / rₐ; a constant axis adds nothing to any distance."""
    return np.where(varying, 1 / np.clip(radii, 1e-300, 1e300), 0.0)


def _cloud(columns: Floats, scale: Floats) -> Cloud:
    rows, counts = distinct_rows(columns)
    return Cloud(columns.take(rows, axis=1), counts.astype(np.min_scalar_type(counts.max())), scale)
