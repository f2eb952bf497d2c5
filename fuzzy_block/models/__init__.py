"""What was learned, with no training data: frozen, saved as JSON, evaluated."""

from fuzzy_block.models.base import Model
from fuzzy_block.models.clusters import ClusterModel
from fuzzy_block.models.cores import CorePartition
from fuzzy_block.models.envelope import Envelope
from fuzzy_block.models.fuzzy import (
    EllipsoidPartition,
    FuzzyPartition,
    LikelihoodPartition,
    RoundPartition,
    WorkingFrame,
)
from fuzzy_block.models.gaussians import GaussianPartition
from fuzzy_block.models.partition import Offer, Partition
from fuzzy_block.models.rules import RuleModel
from fuzzy_block.models.storage import load_model

__all__ = [
    "ClusterModel",
    "CorePartition",
    "EllipsoidPartition",
    "Envelope",
    "FuzzyPartition",
    "GaussianPartition",
    "LikelihoodPartition",
    "Model",
    "Offer",
    "Partition",
    "RoundPartition",
    "RuleModel",
    "WorkingFrame",
    "load_model",
]
