"""Subtractive clustering (Chiu 1994): centres are the points with the most neighbours."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.distinct import distinct_rows, even_places
from fuzzy_block.clustering.subtractive.bounds import upper_bounds
from fuzzy_block.clustering.subtractive.cloud import Cloud
from fuzzy_block.clustering.subtractive.outcome import SubtractiveFit
from fuzzy_block.clustering.subtractive.potentials import estimate_potentials
from fuzzy_block.clustering.subtractive.selection import Selection
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.models.gaussians import squared_distances

type Range = float | str  # a radius in scaled units, or a share of the axis's range such as "50%"

_SAMPLE = 1000  # points on which "auto" tries its ranges
# In ranges of influence: a centre's Gaussian is at 2σ there, and has fallen to a quarter here.
_OUT_OF_REACH, _WITHIN_REACH = math.sqrt(1 / 2), math.sqrt(math.log(4) / 4)


def fit(
    data: Dataset,
    progress: Progress,
    *,
    influence_range: Range | tuple[Range, ...],
    squash_factor: float,
    accept_ratio: float,
    reject_ratio: float,
) -> SubtractiveFit:
    given = auto_range(data.columns, progress) if influence_range == "auto" else influence_range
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
    found = SubtractiveFit(data, centers, radii, scale, one_yardstick=isinstance(given, float))
    if influence_range == "auto":
        found.chosen["influence_range"] = str(given)
    return found


def auto_range(columns: Floats, progress: Progress = no_progress) -> str:
    """50%, or a wider share if that would leave the typical point out of every centre's reach.

    Distances within a cluster grow as √d and the range of an axis does not, so among many axes a
    centre fails to suppress its own cluster.
    """
    spans, percent = np.ptp(columns, axis=1), 50
    if np.count_nonzero(spans) <= 3:
        return "50%"
    rows, counts = distinct_rows(columns)
    sample = columns[:, rows[even_places(counts, _SAMPLE)]]
    while True:
        progress(_("Choosing the range"), 1 - 50 / percent)
        radii = spans * (percent / 100)
        centers = find_centers(sample, radii).T
        squares = squared_distances(centers, sample, _scale(radii, spans > 0))
        squares[np.arange(len(squares)), squares.argmin(axis=1)] = np.inf  # none reaches itself
        typical = math.sqrt(np.median(squares.min(axis=0)))
        if len(squares) == 1 or typical <= (_OUT_OF_REACH if percent == 50 else _WITHIN_REACH):
            return f"{percent}%"
        percent = 10 * math.ceil(percent * typical / _WITHIN_REACH / 10)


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
    report = partial(progress, _("Computing potentials"))
    bounds = upper_bounds(cloud, report)
    estimates = estimate_potentials(cloud.columns, cloud, report) if bounds is None else bounds
    rules = squash_factor, accept_ratio, reject_ratio
    selection = Selection(cloud, estimates, bounds is not None, rules)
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
