"""An add-on as its author would write it: a partition, a fit and one registration."""

from dataclasses import dataclass

import numpy as np

from fuzzy_block import Algorithm, FuzzyClusteringBlock, cluster, load_model, register_algorithm
from fuzzy_block.clustering import Fit
from fuzzy_block.models import Partition
from fuzzy_block.models.plain import Vector
from fuzzy_block.plotting.figure import save_figure


@dataclass(frozen=True, eq=False)
class Slices(Partition):
    kind = "slices"

    borders: Vector

    def assign(self, columns):
        return np.eye(len(self.centers))[:, self.borders.searchsorted(columns[0])]


def fit(data, progress, *, n_clusters):
    parts = np.array_split(data.columns[:, data.columns[0].argsort()], n_clusters, axis=1)
    centers = np.array([part.mean(axis=1) for part in parts])
    return Fit(data, Slices(centers, np.array([part[0, -1] for part in parts[:-1]])))


register_algorithm("slices", Algorithm("Equal slices", fit, settings=("n_clusters",)))

block = FuzzyClusteringBlock(x_data=[1, 2, 8, 9], y_data=[1, 1, 5, 6], algorithm="slices")
block.update(n_clusters=2)
assert block.outputs["x"].tolist() == [1.5, 8.5]
assert "n_clusters" in block.visible_properties()
assert "fuzzifier" not in block.visible_properties()

cluster(block.run().points, algorithm="slices", n_clusters=2).model.save("slices.json")
later = load_model("slices.json").apply([[8, 5], [2, 1], [500, 0]])
assert later.labels.tolist() == [1, 0, -1]
save_figure(later, "slices.svg")
