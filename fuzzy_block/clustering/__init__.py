"""The numerics: arrays in, a Result out."""

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.registry import ALGORITHMS, run_algorithm
from fuzzy_block.clustering.result import Result
from fuzzy_block.common.threads import shared_threads

__all__ = ["ALGORITHMS", "Dataset", "Result", "run_algorithm", "shared_threads"]
