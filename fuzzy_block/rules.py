"""Fitting fuzzy rules to arrays, frames and tables."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.api import working_on
from fuzzy_block.clustering import rules
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading import PointTable, as_table, find_column
from fuzzy_block.models.rules import RuleModel
from fuzzy_block.properties import changed
from fuzzy_block.properties.rules import RuleProperties
from fuzzy_block.results.rules import RuleResult


def fit_rules(
    inputs: ArrayLike | PointTable,
    target: ArrayLike | PointTable | str | int,
    *,
    progress: Progress = no_progress,
    skip_incomplete: bool = False,
    **settings: object,
) -> RuleModel:
    """A Takagi-Sugeno model of `target` from N x d `inputs`.

    `target` is N values, or the name or number (from 1) of one of the columns of `inputs`.
    The settings are `max_rules`, `influence_range` and `ridge`.
    """
    properties = changed(RuleProperties(), settings)
    if isinstance(target, str | int | np.integer):
        column = changed(properties, {"target": target}).target
        table = _target_last(as_table(inputs, skip_incomplete=skip_incomplete), column)
    elif skip_incomplete:
        reason = _("keep the target among the columns, and give its name or number")
        raise FuzzyBlockError(reason, "skip_incomplete")
    else:
        _check_order(inputs, target)
        table = _joined(as_table(inputs), target)
    return _fit(table, properties, progress)


def fit_rules_to(
    table: PointTable, properties: RuleProperties, progress: Progress = no_progress
) -> RuleResult:
    """Fit the last column of a table that is already read, and set the rules beside it."""
    return RuleResult.of(_fit(table, properties, progress), table, progress, fitted=True)


def _fit(table: PointTable, properties: RuleProperties, progress: Progress) -> RuleModel:
    with working_on(table):
        return rules.fit(table, progress, **properties.for_stage("algorithm"))


def _target_last(table: PointTable, target: str | int) -> PointTable:
    names = table.names
    try:
        found = find_column(target, names)
    except FuzzyBlockError as error:
        raise FuzzyBlockError(error.reason, "target") from None
    order = [*range(found), *range(found + 1, len(names)), found]
    return replace(
        table,
        values=table.values[:, order],
        names=tuple(names[k] for k in order),
        column_numbers=table.column_numbers and tuple(table.column_numbers[k] for k in order),
    )


def _check_order(inputs: Any, target: Any) -> None:
    """Rows pair by position, where a user of pandas may expect them to pair by label."""
    if not (hasattr(inputs, "reindex") and hasattr(target, "reindex")):
        return
    first, second = inputs.index, target.index
    if not first.equals(second) and len(first) == len(second) and first.isin(second).all():
        reason = _(
            "it has the index of the inputs in another order. "
            "Sort both alike, or give its values alone to pair the rows by position"
        )
        raise FuzzyBlockError(reason, "target")


def _joined(inputs: PointTable, target: ArrayLike | PointTable) -> PointTable:
    try:
        given = as_table(target)
    except FuzzyBlockError as error:
        raise FuzzyBlockError(error.reason, "target") from None
    count, values = len(inputs.values), given.values
    if values.shape not in ((count, 1), (1, count)):
        reason = _("expected one value for each of the {count} rows of the inputs; got {shape}")
        shape = " x ".join(map(str, values.shape))
        raise FuzzyBlockError(reason.format(count=count, shape=shape), "target")
    values = values.ravel()
    name = given.names[0] if given.named and len(given.names) == 1 else "y"
    twin = inputs.values[:, inputs.names.index(name)] if name in inputs.names else None
    # With itself among its inputs, the target would be modelled perfectly and uselessly.
    if given.named and twin is not None and np.array_equal(twin, values):
        return _target_last(inputs, name)
    while name in inputs.names:
        name = "z" if name == "y" else name + "′"
    joined = np.vstack([inputs.values.T, values]).T
    return replace(inputs, values=joined, names=(*inputs.names, name))
