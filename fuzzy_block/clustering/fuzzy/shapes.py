"""The search for clusters with shapes of their own. Its answer does not depend on the fuzzifier.

Round clusters in the run's scaled units come first. A shape can always be bent to a drift, a
transient or the levels of a coarse converter, so any other start has to be clearly better.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fuzzy.ellipsoids import Ellipsoids, Gaussians
from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.iteration import Step, sweep
from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_SHAPED_COLUMNS
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.models.norms import Euclidean, lifted

# The mean probability with which a cluster's points are its own, if it lies apart from the rest.
# Two like Gaussians reach it 5σ apart; the halves of one have 0.83, and those of a bar 0.92.
_APART = 0.99
_FRUITLESS = 3  # counts past the best; parallel bars gain little until each has its own cluster


def require_few_columns(data: Dataset) -> None:
    if data.varying > MAX_SHAPED_COLUMNS:
        reason = _(
            "this one learns each cluster's shape in at most {limit} columns, and the data have "
            "{found}. Choose fewer columns, or fuzzy C-means"
        )
        reason = reason.format(limit=MAX_SHAPED_COLUMNS, found=data.varying)
        raise FuzzyBlockError(reason, "algorithm", fixes=[{"algorithm": "fcm"}])


def best_ellipsoids(search: Search) -> Prototypes:
    plain = _round(search, search.stretch, search.round_centers)
    if _lie_apart(plain, search):
        return plain.following
    rivals = list(_rivals(search))
    return _clearly_best(search.crisp(plain.following), rivals, search).following


def best_gaussians(search: Search) -> Prototypes:
    """Gustafson-Kessel keeps volumes equal, so its best fit need not lead to the likeliest one."""
    plain = _round(search, search.stretch, search.round_centers)
    if _lie_apart(plain, search):
        return Gaussians.after(plain)

    def likeliest_from(start: Prototypes) -> Step:
        # At m = 2, u is the posterior probability. A step of 1e-3 is a tenth of the least margin.
        return search.relaxed(start, 2.0, 1e-3, 30)

    first = likeliest_from(Gaussians.after(plain))
    rivals = [likeliest_from(Gaussians.after(fit)) for fit in _rivals(search)]
    swapped = search.swapped(_clearly_best(first, rivals, search).following)[0]
    rivals.append(likeliest_from(swapped.following))
    return _clearly_best(first, rivals, search).following


def count_shapes(search: Search) -> int:
    """How many bars, up to `search.count`, make up points in which no round groups lie apart.

    Lines that cross or meet have no valley between them. The count is that of the least
    integrated likelihood, if it halves the volume that the points take as one cluster.
    """
    sample, fits = search.sample, list[Step]()
    costs: list[float] = []
    for count in range(1, min(search.count, sample.count // (2 * len(sample.z) + 1)) + 1):
        start = best_gaussians(replace(search, count=count, round_centers=None))
        fits.append(fit := sweep(start, sample, 1.0))
        cost = fit.objective / sample.total_weight + count * _price(sample)
        costs.append(cost if fit.degenerate <= fits[0].degenerate else np.inf)
        if count - 1 - np.argmin(costs) == _FRUITLESS:
            break
    return int(np.argmin(costs)) + 1 if costs and min(costs) < costs[0] - np.log(2) else 1


def _round(search: Search, stretch: Floats, centers: Floats | None = None) -> Step:
    """The best clusters that are round once the axes are stretched, and the shapes they lead to."""
    sample, stretch = search.sample, stretch / stretch.max()
    stretched = Points(lifted(sample.z * stretch[:, None]), sample.weights)
    if centers is None:
        centers = search.on(stretched).crisp_optima(Spheres)[0].centers / stretch
    spheres = Euclidean(centers * stretch)

    def owners(chunk: slice) -> Floats:
        return spheres.closeness(spheres.measure(stretched.rows[:, chunk]))

    start = Ellipsoids.at(centers, np.ones_like(stretch))
    return sweep(start, sample, 1.0, given_closeness=owners)


def _rivals(search: Search) -> Iterator[Step]:
    """Crisp fits from clusters that are round in equalised units, or follow the local shape."""
    if search.stretch.max() > 2 * search.stretch.min():  # or it would be the first start again
        yield search.crisp(_round(search, np.ones_like(search.stretch)).following)
    for _attempt in range(2):  # one attempt now and then leaves a cluster across two bars
        yield search.swapped(search.seeded(Ellipsoids))[0]


def _lie_apart(fit: Step, search: Search) -> bool:
    """Then any other partition would have to cut one group and join two."""
    sample, model = search.sample, Gaussians.after(fit)

    def sums(chunk: slice) -> Floats:
        chances = model.norm.memberships(sample.z[:, chunk], 2.0)
        return np.asarray(sample.weighted(chances * (chances - _APART), chunk).sum(axis=1))

    length = chunk_length(model.values_per_point)
    return bool(np.all(sum(map_chunks(sums, sample.count, length)) >= 0))


def _clearly_best(plain: Step, rivals: Sequence[Step], search: Search) -> Step:
    """A rival must gain the price of one more cluster, with no more flat clusters."""
    sample, margin = search.sample, _price(search.sample)

    def loss(fit: Step) -> float:
        assert isinstance(fit.model, Ellipsoids)
        return fit.model.loss(fit.objective, sample.total_weight) - margin * (fit is plain)

    return min((fit for fit in (plain, *rivals) if fit.degenerate <= plain.degenerate), key=loss)


def _price(sample: Points) -> float:
    """Of a cluster's centre, shape and share, in nats per point, by BIC."""
    d = len(sample.z)
    return float((d + 1) * (d + 2) / 2 * np.log(sample.count) / (2 * sample.count))
