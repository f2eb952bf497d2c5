"""A schematic as data: its blocks and wires, its JSON file, and the engine that runs it."""

from fuzzy_block.schematic.document import Document, schematic_schema
from fuzzy_block.schematic.engine import Engine, load_block, run_schematic
from fuzzy_block.schematic.storage import load, save

__all__ = ["Document", "Engine", "load", "load_block", "run_schematic", "save", "schematic_schema"]
