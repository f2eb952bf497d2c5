"""New points in the columns of a model."""

from dataclasses import replace

from numpy.typing import ArrayLike

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable, as_table


def matched_table(
    points: ArrayLike | PointTable, names: tuple[str, ...], named: bool
) -> PointTable:
    """A flat list of d values is one point."""
    table = as_table(points)
    values, width = table.values, len(names)
    if values.shape == (width, 1):
        values = values.T
    if values.shape[1] != width:
        reason = _("The clusters have {expected} coordinates, but these points have {found}.")
        raise FuzzyBlockError(reason.format(expected=width, found=values.shape[1]))
    labelled = table is points or hasattr(points, "columns")
    if labelled and table.names != names and sorted(table.names) == sorted(names):
        values = values[:, [table.names.index(name) for name in names]]
    return replace(table, values=values, names=names)
