"""New points in the columns of a model."""

from collections.abc import Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable, as_table, naming
from fuzzy_block.data.reading.table import excerpt

_NAMES_SHOWN = 12


def matched_table(
    points: ArrayLike | PointTable,
    names: tuple[str, ...],
    named: bool,
    *,
    skip_incomplete: bool = False,
) -> PointTable:
    """The columns `names` of `points`: by name if both sides are `named`, and otherwise in order.

    A flat list of d values is one point.
    """
    table = as_table(points, names=names, skip_incomplete=skip_incomplete)
    values, width = table.values, len(names)
    # A model with no header of its own still knows its x and y, or its “column 3”.
    reordered = sorted(table.names) == sorted(names) and (table.named or table is points)
    if table.names != names and ((table.named and named) or reordered):
        chosen = values[:, [_place(name, names, table.names) for name in names]]
        return replace(table, values=chosen, names=names, column_numbers=())
    if width > 1 and values.shape == (width, 1) and not table.named and table.lines is None:
        table = PointTable(values.T, names)
    if (found := table.values.shape[1]) != width:
        reason = _("The model takes {expected} coordinates, but these points have {found}.")
        raise FuzzyBlockError(reason.format(expected=width, found=found))
    return table if table.named else replace(table, names=names)


def _place(name: str, names: Sequence[str], present: Sequence[str]) -> int:
    found = naming.named(name, present)
    if len(found) > 1 or names.count(name) > 1:
        reason = _("Several columns are called “{name}”. Give them different names.")
        raise FuzzyBlockError(reason.format(name=excerpt(name)))
    if not found:
        shown = ", ".join(map(excerpt, present[:_NAMES_SHOWN]))
        shown += "…" * (len(present) > _NAMES_SHOWN)
        reason = _("The model needs the column “{name}”, but these points have: {names}.")
        raise FuzzyBlockError(reason.format(name=excerpt(name), names=shown))
    return found[0]
