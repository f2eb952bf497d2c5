"""How a model is learned: a table in, a Fit out."""

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.registry import ALGORITHMS, Algorithm, register_algorithm
from fuzzy_block.clustering.running import fit_table

__all__ = ["ALGORITHMS", "Algorithm", "Dataset", "Fit", "fit_table", "register_algorithm"]
