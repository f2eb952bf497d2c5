"""Gath-Geva (1989): Gaussian clusters, each of its own size, shape and weight."""

from typing import Any

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.ellipsoids import Ellipsoids, Gaussians
from fuzzy_block.clustering.fuzzy.fitting import Method, Settings, fit_method
from fuzzy_block.clustering.fuzzy.shapes import best_gaussians, require_few_columns
from fuzzy_block.common.progress import Progress


def fit(data: Dataset, progress: Progress, **settings: Any) -> Fit:
    require_few_columns(data)
    method = Method(Ellipsoids, best_gaussians, recast=Gaussians.after)
    return fit_method(data, method, Settings(**settings), progress)
