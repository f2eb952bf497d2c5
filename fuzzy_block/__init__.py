"""A clustering block for block-diagram simulators."""

lazy from fuzzy_block.api import cluster, load_points
lazy from fuzzy_block.block import FuzzyClusteringBlock
lazy from fuzzy_block.clustering import Algorithm, register_algorithm
lazy from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
lazy from fuzzy_block.data.reading import PointTable
lazy from fuzzy_block.models import ClusterModel, Model, load_model
lazy from fuzzy_block.results import Episode, Result

__all__ = [
    "Algorithm",
    "Cancelled",
    "ClusterModel",
    "Episode",
    "FuzzyBlockError",
    "FuzzyClusteringBlock",
    "Model",
    "PointTable",
    "Result",
    "cluster",
    "load_model",
    "load_points",
    "register_algorithm",
]
