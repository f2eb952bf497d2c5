"""A clustering block for block-diagram simulators."""

lazy from fuzzy_block.api import cluster, load_points
lazy from fuzzy_block.block import FuzzyClusteringBlock
lazy from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
lazy from fuzzy_block.data.reading import PointTable
lazy from fuzzy_block.results import Result

__all__ = [
    "Cancelled",
    "FuzzyBlockError",
    "FuzzyClusteringBlock",
    "PointTable",
    "Result",
    "cluster",
    "load_points",
]
