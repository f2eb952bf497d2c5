"""A clustering block for block-diagram simulators."""

from fuzzy_block.api import cluster, load_points
from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
from fuzzy_block.data.reading import PointTable

__all__ = [
    "Cancelled",
    "FuzzyBlockError",
    "FuzzyClusteringBlock",
    "PointTable",
    "Result",
    "cluster",
    "load_points",
]
