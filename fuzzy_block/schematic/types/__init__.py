"""The block types, one to a module. Importing one registers it, in the order of the palette."""

from fuzzy_block.schematic.types.base import BLOCK_TYPES, MODEL, Block, Job, Unready, register

# isort: off
from fuzzy_block.schematic.types.fuzzy_clustering import Clustering
from fuzzy_block.schematic.types.from_file import FromFile
from fuzzy_block.schematic.types.membership import Membership
from fuzzy_block.schematic.types.fuzzy_model import FuzzyModel
from fuzzy_block.schematic.types.scope import Scope
from fuzzy_block.schematic.types.display import Display
from fuzzy_block.schematic.types.to_file import ToFile

__all__ = [
    "BLOCK_TYPES",
    "MODEL",
    "Block",
    "Clustering",
    "Display",
    "FromFile",
    "FuzzyModel",
    "Job",
    "Membership",
    "Scope",
    "ToFile",
    "Unready",
    "register",
]
