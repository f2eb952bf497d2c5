"""Results into files."""

from fuzzy_block.data.writing.atomic import atomic_write
from fuzzy_block.data.writing.tables import write_matrix, write_points

__all__ = ["atomic_write", "write_matrix", "write_points"]
