"""What was learned, with no training data: frozen, saved as JSON, evaluated."""

from fuzzy_block.models.base import Model
from fuzzy_block.models.clusters import ClusterModel
from fuzzy_block.models.cores import CorePartition
from fuzzy_block.models.fuzzy import (
    EllipsoidPartition,
    FuzzyPartition,
    LikelihoodPartition,
    RoundPartition,
    WorkingFrame,
)
from fuzzy_block.models.gaussians import GaussianPartition
from fuzzy_block.models.partition import Offer, Partition

__all__ = [
    "ClusterModel",
    "CorePartition",
    "EllipsoidPartition",
    "FuzzyPartition",
    "GaussianPartition",
    "LikelihoodPartition",
    "Model",
    "Offer",
    "Partition",
    "RoundPartition",
    "WorkingFrame",
]
