"""Text files, workbooks, typed arrays and Python objects into points."""

from fuzzy_block.data.reading.arrays import as_table
from fuzzy_block.data.reading.naming import find_column, find_columns
from fuzzy_block.data.reading.table import PointTable
from fuzzy_block.data.reading.typed import parse_matrix, parse_number, parse_numbers
lazy from fuzzy_block.data.reading.files import read_table
lazy from fuzzy_block.data.reading.previewing import Preview, preview

__all__ = [
    "PointTable",
    "Preview",
    "as_table",
    "find_column",
    "find_columns",
    "parse_matrix",
    "parse_number",
    "parse_numbers",
    "preview",
    "read_table",
]
