"""The formats of a saved figure, which can be checked without loading matplotlib."""

from pathlib import Path

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing import PathName

FORMATS = ("png", "svg", "pdf")


def figure_format(path: PathName) -> str:
    kind = Path(path).suffix[1:].lower()
    if kind not in FORMATS:
        reason = _("{file}: the name of a figure must end in .png, .svg or .pdf.")
        raise FuzzyBlockError(reason.format(file=path))
    return kind
