"""Gustafson-Kessel (1979): each cluster has its own ellipsoidal norm of unit volume."""

from typing import Any

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.ellipsoids import Ellipsoids
from fuzzy_block.clustering.fuzzy.fitting import Method, Settings, fit_method
from fuzzy_block.clustering.fuzzy.shapes import best_ellipsoids, require_few_columns
from fuzzy_block.common.progress import Progress


def fit(data: Dataset, progress: Progress, **settings: Any) -> Fit:
    require_few_columns(data)
    return fit_method(data, Method(Ellipsoids, best_ellipsoids), Settings(**settings), progress)
