"""What a picture of rules shows, for the window and for matplotlib alike."""

from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.models.rule_wording import figure, rule_count
from fuzzy_block.models.rules import RuleModel
from fuzzy_block.plotting.colours import HUES
from fuzzy_block.plotting.scene import padded
from fuzzy_block.plotting.wording import short_name
from fuzzy_block.results.rules import RuleResult

_MOST_DOTS = 5000
_WORST_DOTS = 500  # of them: thinning must not hide the misses
_CURVE_POINTS = 201


class InputCurves(NamedTuple):
    """One input's membership functions, over its range in training."""

    name: str
    x: Floats  # K
    curves: Floats  # R x K
    peaks: Floats  # R: where each is 1


class RulesScene:
    def __init__(self, result: RuleResult) -> None:
        self.result, self.model = result, result.model
        self.target = short_name(self.model.target, 40)
        self.colours = [HUES[rule % len(HUES)] for rule in range(self.model.n_rules)]
        self.inputs = input_curves(self.model)
        self.rows = _shown_rows(result)
        self.modelled = result.modelled[self.rows]
        self.measured = None if result.measured is None else result.measured[self.rows]
        # Each shown row takes the colour of the rule that fires most, unless colours repeat.
        self.tells_rules = 1 < self.model.n_rules <= len(HUES)
        strongest = self.model.partition.strongest(result.table.values[self.rows].T)[0]
        self.rules = strongest * self.tells_rules
        self.in_sequence = result.table.times is not None or _is_smooth(result.modelled)
        both = [values for values in (result.modelled, result.measured) if values is not None]
        self.bounds = padded(min(map(np.min, both)), max(map(np.max, both)))

    @property
    def title(self) -> str:
        return f"{self.target}: {rule_count(self.model)}"

    @property
    def subtitle(self) -> str:
        model, error = self.model, self.result.error
        text = _("cross-validated RMSE {error} · straight line {linear}")
        text = text.format(error=figure(model.error), linear=figure(model.linear_error))
        if error is None or self.result.fitted:
            return text
        return _("RMSE here {error}").format(error=figure(error)) + " · " + text


def input_curves(model: RuleModel) -> list[InputCurves]:
    """The inputs that the conditions mention; first those that they divide most finely."""
    found = []
    for axis in sorted(
        model.conditions, key=lambda k: (model.low[k] - model.high[k]) / model.widths[k]
    ):
        peaks = model.centers[:, axis]
        x = np.union1d(np.linspace(model.low[axis], model.high[axis], _CURVE_POINTS), peaks)
        curves = np.exp(-0.5 * ((x - peaks[:, None]) / model.widths[axis]).clip(-30, 30) ** 2)
        found.append(InputCurves(short_name(model.names[axis]), x, curves, peaks))
    return found


def peak_labels(curves: InputCurves, letters: float) -> list[tuple[float, str]]:
    """Where to write the rules' numbers, along an axis with room for so many letters.

    Numbers that would overlap share one label. There are none if they would fill the axis.
    """
    numbers = [str(rule + 1) for rule in range(len(curves.peaks))]
    if len(",".join(numbers)) > letters:
        return []
    letter = (curves.x[-1] - curves.x[0]) / letters
    groups: list[list[int]] = []

    def label(group: list[int]) -> tuple[float, str]:
        text = ",".join(numbers[rule] for rule in group)
        half = len(text) * letter / 2
        middle = np.clip(curves.peaks[group].mean(), curves.x[0] + half, curves.x[-1] - half)
        return float(middle), text

    for rule in np.argsort(curves.peaks, kind="stable").tolist():
        groups.append([rule])
        while len(groups) > 1:
            (a, first), (b, second) = map(label, groups[-2:])
            if b - a >= letter * (len(first + second) / 2 + 0.7):
                break
            groups[-2:] = [groups[-2] + groups[-1]]
    return list(map(label, groups))


def _is_smooth(values: Floats) -> bool:
    """Neighbours are alike. In shuffled rows they are no closer than rows far apart."""
    near, far = (abs(values - np.roll(values, lag)).mean() for lag in (1, len(values) * 38 // 100))
    return bool(near < 0.7 * far)


def _shown_rows(result: RuleResult) -> Ints:
    count = len(result.modelled)
    if count <= _MOST_DOTS:
        return np.arange(count)
    rows = np.random.default_rng(0).choice(count, _MOST_DOTS - _WORST_DOTS, replace=False)
    if result.measured is None:
        return np.sort(rows)
    misses = abs(result.modelled - result.measured)
    return np.union1d(rows, np.argpartition(misses, -_WORST_DOTS)[-_WORST_DOTS:])
