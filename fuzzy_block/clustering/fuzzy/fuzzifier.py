"""The automatic fuzzifier: 2, or lower as far as it takes to keep the clusters.

J at m = 2 can gain by giving up a small cluster to put a second centre into a large one, and in
many dimensions by moving all centres to the mean. Both fade as m nears 1.
"""

from collections.abc import Callable

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.regimes import distances

# Halving m − 1 keeps the exponent 1 / (m − 1) a power of two, which is quick. Centres merge on
# round noise above m = d / (d − 2), so the last value parts them in any allowed dimension.
_LADDER = tuple(1 + 0.5**halvings for halvings in range(11))
_SAVING = 4  # values to try for a lost cluster; below 1.125 memberships are as good as crisp
# Σ |uⱼ − uₖ| / Σ (uⱼ + uₖ) is 0 for one cluster named twice, 0.56 for the halves of one Gaussian
# in the plane, and 1 for crisp clusters.
_DISTINCT = 0.25


def highest_fuzzifier(
    settle: Callable[[float], Prototypes], sample: Points, keeps: Callable[[Prototypes], bool]
) -> float:
    """`settle(m)` is the fit on the sample. If no value keeps every cluster, none is to blame."""
    distinct: list[float] = []
    for rung, fuzzifier in enumerate(_LADDER):
        if distinct and rung >= _SAVING:
            break
        model = settle(fuzzifier)
        if _are_distinct(model, sample, fuzzifier):
            if keeps(model):
                return fuzzifier
            distinct.append(fuzzifier)
    return distinct[0] if distinct else _LADDER[0]


def _are_distinct(model: Prototypes, sample: Points, fuzzifier: float) -> bool:
    """Each cluster is compared with that of the nearest other centre."""
    if model.count == 1:
        return True
    some = slice(None, None, 1 + sample.count // max(500, 5 * model.count))
    u = sample.weighted(model.norm.memberships(sample.z[:, some], fuzzifier), some)
    gaps = distances(model.centers, model.centers)
    np.fill_diagonal(gaps, np.inf)
    others = u[gaps.argmin(axis=1)]
    return bool((abs(u - others).sum(axis=1) >= _DISTINCT * (u + others).sum(axis=1)).all())
