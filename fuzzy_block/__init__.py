"""A clustering block for block-diagram simulators."""

import fuzzy_block.common.locks  # noqa: F401  (makes lazy imports safe around a fork)
lazy from fuzzy_block.api import cluster, load_points
lazy from fuzzy_block.block import FuzzyClusteringBlock
lazy from fuzzy_block.clustering import Algorithm, register_algorithm
lazy from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
lazy from fuzzy_block.data.reading import PointTable
lazy from fuzzy_block.models import ClusterModel, Model, RuleModel, load_model
lazy from fuzzy_block.results import Episode, Result
lazy from fuzzy_block.rules import fit_rules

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
    "RuleModel",
    "cluster",
    "fit_rules",
    "load_model",
    "load_points",
    "register_algorithm",
]
