"""Tables and other output into files, all or none."""

from fuzzy_block.data.writing.atomic import all_or_none, atomic_write, check_targets
from fuzzy_block.data.writing.formats import (
    check_json_file,
    check_table_file,
    could_have_written,
    write_matrix,
    write_table,
)
from fuzzy_block.data.writing.table import Computed, Table
from fuzzy_block.data.writing.targets import PathName, file_identity
from fuzzy_block.data.writing.text import DIALECTS

__all__ = [
    "DIALECTS",
    "Computed",
    "PathName",
    "Table",
    "all_or_none",
    "atomic_write",
    "check_json_file",
    "check_table_file",
    "check_targets",
    "could_have_written",
    "file_identity",
    "write_matrix",
    "write_table",
]
