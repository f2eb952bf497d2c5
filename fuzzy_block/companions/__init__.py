"""Blocks that put models to work on a signal. They know no simulator; `hosts` adapts them."""

from fuzzy_block.companions.fuzzy_model import FuzzyModel
from fuzzy_block.companions.live import LiveClustering
from fuzzy_block.companions.membership import Membership

__all__ = ["FuzzyModel", "LiveClustering", "Membership"]
