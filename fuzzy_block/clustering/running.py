"""From a table to a fit: scale the points, then run the algorithm on them."""

from typing import Any

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.registry import run_algorithm
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import PointTable


def fit_table(
    table: PointTable, algorithm: str, scaling: str, settings: dict[str, Any], progress: Progress
) -> Fit:
    scaling = "none" if scaling == "auto" else scaling
    for name, value in (("fuzzifier", 2.0), ("max_clusters", 20)):
        if settings.get(name) == "auto":
            settings[name] = value
    return run_algorithm(algorithm, Dataset(table, scaling), progress, **settings)
