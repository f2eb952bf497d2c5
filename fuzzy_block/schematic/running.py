"""Until the command line has moved to the engine."""

from collections.abc import Iterable

from fuzzy_block.data.writing import check_targets
from fuzzy_block.schematic.types import Block


def refuse_shared_file(blocks: Iterable[Block], file_name: str) -> None:
    check_targets([*(name for block in blocks for name in block.files_written()), file_name])
