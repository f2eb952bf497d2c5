"""Takagi-Sugeno rules from subtractive clustering of the inputs and the target (Chiu 1994)."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.clustering.rules.folds import Folds, deal
from fuzzy_block.clustering.rules.lines import RIDGES, Conditions, fit_lines
from fuzzy_block.clustering.rules.search import Search, costs, straight_line
from fuzzy_block.clustering.subtractive import Range, find_centers, radii_of
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_MAGNITUDE
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.rules import ANY, RuleModel

MAX_COEFFICIENTS = 2000  # the fit takes their cube in time: at this many, ten seconds

FEWEST_ROWS = 3
_ROUNDING = 1e-14  # a column that varies by less than this share of its size is a constant


def fit(
    table: PointTable,
    progress: Progress,
    *,
    influence_range: Range | tuple[Range, ...],
    ridge: float | Literal["auto"],
    max_rules: int | Literal["auto"],
) -> RuleModel:
    """Rules for the last column of the table, from all the others."""
    columns, searching = np.ascontiguousarray(table.values.T), influence_range == "auto"
    _refuse_unfit(columns)
    if searching and (spikes := spike_rows(columns)).any():
        columns = columns[:, ~spikes]
    low, high = columns.min(axis=1), columns.max(axis=1)
    # Constant inputs stay out of the fit, and get no slope and no condition.
    used = high - low > _ROUNDING * np.maximum(high, -low)
    used[:-1] &= (high - low)[:-1] > 1e3 / MAX_MAGNITUDE
    if not used[:-1].any():
        raise FuzzyBlockError(_("Every input is constant, so no rule can be learned."))
    varies, used[-1] = used[-1], True
    columns = columns if used.all() else columns[used]
    folds = deal(columns)

    ridges = RIDGES if ridge == "auto" else np.array([ridge])
    limit, optimism = None if max_rules == "auto" else max_rules, 1.0
    if not varies:
        conditions, ridges = straight_line(folds), ridges[:1]
    elif searching:
        search = Search(folds, ridges, limit, partial(progress, _("Trying sets of rules")))
        conditions, optimism = search.best()
    else:
        radii = radii_of(influence_range, high - low)[used]
        radii = radii.clip(np.maximum(_ROUNDING * folds.span, 10 / ANY), ANY)
        centers = find_centers(columns, radii, progress, limit=limit)
        conditions = Conditions(centers[:, :-1].copy(), radii[:-1])
        _refuse_too_many(conditions, folds, ridge)

    report = partial(progress, _("Fitting the rules"))
    lines = fit_lines(conditions, folds, ridges, report)
    best = int(costs(lines, folds).argmin()) if varies else 0
    line = fit_lines(straight_line(folds), folds, np.zeros(1), lambda _done: report(1.0))

    count, inputs = len(conditions.centers), used[:-1]
    centers, widths = np.tile(low[:-1], (count, 1)), np.full(len(inputs), ANY)
    coefficients = np.zeros((count, len(used)))
    centers[:, inputs], widths[inputs] = conditions.centers, conditions.sigmas
    coefficients[:, used] = lines.coefficients(best, folds)
    chosen: dict[str, float | str] = {}
    if searching:
        narrowest = (conditions.radii / folds.span[:-1]).min()
        chosen["influence_range"] = f"{narrowest:.0%}" if conditions.terms else "none"
    if ridge == "auto":
        chosen["ridge"] = float(ridges[best])
    return RuleModel(
        names=table.names[:-1],
        named=table.named,
        column_numbers=table.column_numbers[: len(inputs)],
        target=table.names[-1],
        centers=centers,
        widths=widths,
        coefficients=coefficients,
        low=low,
        high=high,
        lost_value=float(columns[-1].mean()),
        spread=float(folds.spread * folds.span[-1]),
        error=float(lines.errors[best] * optimism * folds.span[-1]),
        linear_error=float(line.errors[0] * folds.span[-1]),
        rows=folds.rows,
        spikes=len(table.values) - folds.rows,
        chosen=chosen,
    )


def spike_rows(columns: Floats) -> NDArray[np.bool_]:
    """Rows with a stray reading, which would take over the ranges and the least squares.

    That is a value among the outermost 0.2% of its column, and beyond the rest by three times
    their whole range. Fewer rows than 50 do not show that range.
    """
    count = columns.shape[1]
    spikes, outer = np.zeros(count, bool), 1 + count // 500
    for values in columns if count >= 50 else ():
        low, high = np.partition(values, [outer, -1 - outer])[[outer, -1 - outer]]
        if margin := 3 * (high - low):
            spikes |= (values < low - margin) | (values > high + margin)
    return spikes


def _refuse_unfit(columns: Floats) -> None:
    if len(columns) < 2:
        raise FuzzyBlockError(_("Rules need at least one input besides the target."))
    if columns.shape[1] < FEWEST_ROWS:
        reason = _("Rules need at least {least} rows, but there are only {count}.")
        raise FuzzyBlockError(reason.format(least=FEWEST_ROWS, count=columns.shape[1]))
    if max(columns.max(), -columns.min()) > MAX_MAGNITUDE:
        reason = _("Values beyond ±{limit:g} cannot be clustered. Change their units.")
        raise FuzzyBlockError(reason.format(limit=MAX_MAGNITUDE))


def _refuse_too_many(conditions: Conditions, folds: Folds, ridge: float | str) -> None:
    facts = {"rules": len(conditions.centers), "count": conditions.terms}
    if conditions.terms > MAX_COEFFICIENTS:
        reason = _(
            "gives {rules} rules with {count} coefficients, and the limit is {limit}. "
            "Raise it, or set `max_rules`."
        )
        raise FuzzyBlockError(reason.format(**facts, limit=MAX_COEFFICIENTS), "influence_range")
    if ridge == 0 and conditions.terms > folds.rows:
        reason = _(
            "{rows} rows cannot settle the {count} coefficients of {rules} rules without a ridge. "
            "Set it to auto, or raise `influence_range`."
        )
        raise FuzzyBlockError(reason.format(**facts, rows=folds.rows), "ridge")
