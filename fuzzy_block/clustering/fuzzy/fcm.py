"""Fuzzy C-means (Bezdek 1981): round clusters, in the Euclidean or the Manhattan metric."""

from functools import partial
from typing import Any

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.fitting import Method, Settings, fit_method
from fuzzy_block.clustering.fuzzy.manhattan import Diamonds
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.clustering.validity import smallest_gap
from fuzzy_block.common.progress import Progress


def _least_objective(search: Search, family: type[Prototypes]) -> Prototypes:
    """J decides between fits that are as good when crisp, unless it crowds two centres together."""
    starts = search.crisp_optima(family)
    if len(starts) == 1:
        return starts[0]
    gaps = {start: smallest_gap(search.settled(start).model.centers) for start in starts}
    # Two centres in one group lie 1.6 deviations apart, under two thirds of any visible gap.
    roomy = (start for start in starts if gaps[start] >= gaps[starts[0]] * 2 / 3)
    return min(roomy, key=lambda start: search.settled(start).objective)


def fit(data: Dataset, progress: Progress, *, metric: str, **settings: Any) -> Fit:
    family = Diamonds if metric == "manhattan" else Spheres
    method = Method(family, partial(_least_objective, family=family))
    return fit_method(data, method, Settings(**settings), progress)
