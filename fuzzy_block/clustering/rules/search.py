"""The choice of the range, the widths and the ridge by cross-validation."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from fuzzy_block.clustering.rules.bends import bends_of, suspects
from fuzzy_block.clustering.rules.folds import Folds
from fuzzy_block.clustering.rules.lines import Conditions, Lines, fit_lines
from fuzzy_block.clustering.subtractive import find_centers
from fuzzy_block.common.arrays import Floats
from fuzzy_block.models.gaussians import squared_distances
from fuzzy_block.models.rules import ANY

_RANGES = 1.6 * 0.75 ** np.arange(15)  # from one that gives a single rule, down to 3%
_WIDTHS = (0.7, 1.4, 2.8)  # times Chiu's; narrower rules are steps, and wider ones all alike
_MOST_RULES = 48  # unless the user allows more
# A fit costs the cube of its terms. Up to the first figure it is too cheap to economise on.
_FEW_TERMS, _MOST_TERMS = 100, 330
# Enough rows to place the centres, to see which inputs bend the target, and to compare errors.
_CENTER_ROWS, _PILOT_ROWS, _SEARCH_ROWS = 1000, 2500, 10_000
_ABOUT_THE_SAME = 1.02  # merging goes on past a step that costs no more than this
_LUCK = 0.8  # rules with less than this share of a line's error do not owe it to luck
_NEAR = 0.1  # of the target's deviation: a line this near the model at its centre reads true
_EXACT = 0.002  # of the target's deviation: finer than any instrument, so not worth more rules


def costs(lines: Lines, folds: Folds, without: int | None = None, enough: float = 0.0) -> Floats:
    """The error at each ridge, with a surcharge for what makes rules hard to read.

    Twice the rules must lower the error by 0.5% at 10,000 rows, and by 2.5% at 100, where the
    cross-validation itself is less sure. So must lines that are four times as wild: they cancel
    one another, and mean nothing singly. `without` is a fold to disregard, and `enough` an error
    that need not be bettered, as a share of the target's deviation.
    """
    squares = lines.squares if without is None else np.delete(lines.squares, without, axis=1)
    errors = np.maximum(np.sqrt(squares.mean(axis=1)), enough * folds.spread)
    wild = (1 + lines.departures / folds.spread) * np.hypot(1, lines.strays / folds.spread / _NEAR)
    burden = len(lines.conditions.centers) * np.sqrt(wild)
    return np.asarray(errors * burden ** (0.005 + 0.3 / math.sqrt(folds.rows)))


def straight_line(folds: Folds) -> Conditions:
    middle = folds.low[:-1] + folds.span[:-1] / 2
    return Conditions(middle[None], np.full(len(middle), ANY))


class Search:
    """A pilot with one range for all inputs shows which of them bend the target. Those get the
    narrow ranges in the search proper, so that idle inputs use up no rules."""

    def __init__(
        self, folds: Folds, ridges: Floats, limit: int | None, report: Callable[[float], object]
    ) -> None:
        self._folds, self._ridges, self._report = folds, ridges, report
        self._most_rules = limit or _MOST_RULES
        self._points = np.hstack(folds.thinned(_CENTER_ROWS).parts)
        self._done = 0.0

    def best(self) -> tuple[Conditions, float]:
        """The winner, and the factor by which its being the winner makes its error too low."""
        few, many = self._folds.thinned(_PILOT_ROWS), self._folds.thinned(_SEARCH_ROWS)
        line = straight_line(few)
        pilot, bends = self._pilot(few)
        trials = [self._fit(line, many), self._fit(pilot, many)]
        terms = _MOST_TERMS * max(1, min(self._most_rules // _MOST_RULES, 4))
        trials += self._climb(bends, many, terms, 0.9)
        trials += self._descend(_winner(trials, many)[0], many)
        winner, ridge = _winner(trials, many)
        # Each fold judges the choice that the other folds would have made.
        picks = [_winner(trials, many, fold) for fold in range(len(many.parts))]
        fair = math.sqrt(np.mean([each.squares[k, fold] for fold, (each, k) in enumerate(picks)]))
        error, straight = winner.errors[ridge], trials[0].errors.min()
        if fair >= straight and error > _LUCK * straight:
            return line, 1.0
        return winner.conditions, max(1.0, min(fair, straight) / error)

    def _pilot(self, folds: Folds) -> tuple[Conditions, Floats]:
        """The best few rules, and the bends that they show."""
        trials = [self._fit(straight_line(folds), folds)]
        likely = suspects(*_winner(trials, folds), folds)
        starts = [np.ones_like(likely), *([likely] if np.ptp(likely) else [])]
        for number, bends in enumerate(starts, 1):
            # However many the inputs, it takes a few rules to show a bend.
            terms = min(max(_FEW_TERMS, 3 * int(bends.sum() + 1)), _MOST_TERMS)
            trials += self._climb(bends, folds, terms, 0.2 * number)
        best, ridge = _winner(trials, folds)
        bends = bends_of(best, ridge, folds, self._points[:-1])
        return best.conditions, bends if bends.any() else starts[-1]

    def _climb(self, bends: Floats, folds: Folds, most_terms: int, end: float) -> Iterator[Lines]:
        """Fit ever more rules. Large sets keep the width that suited the last small one."""
        widths: tuple[float, ...] = _WIDTHS
        start, terms = self._done, min(most_terms, 2 * folds.rows)
        most = min(self._most_rules, terms // (int(np.count_nonzero(bends)) + 1))
        for conditions in self._ladder(bends, most):
            trials = [self._fit(conditions._replace(width=width), folds) for width in widths]
            yield from trials
            self._done = start + (end - start) * len(conditions.centers) / most
            if conditions.terms > _FEW_TERMS:
                widths = (_winner(trials, folds)[0].conditions.width,)

    def _descend(self, start: Lines, folds: Folds) -> Iterator[Lines]:
        """Merge a third of the rules at a time. Noise in the target makes many nearly alike."""
        last, least = start, costs(start, folds, enough=_EXACT).min()
        while (count := len(last.conditions.centers)) > 2:
            fewer = _merged(last.conditions, count * 2 // 3)
            trials = [self._fit(fewer._replace(width=fewer.width * k), folds) for k in (1, 1.4)]
            yield from trials
            last = _winner(trials, folds)[0]
            cost = costs(last, folds, enough=_EXACT).min()
            if cost > _ABOUT_THE_SAME * least:
                return
            least = min(least, cost)

    def _ladder(self, bends: Floats, most: int) -> Iterator[Conditions]:
        """The first centres of subtractive clustering: a quarter to a half more at each step.

        Chiu's reject ratio would give no rule to the working states of a plant that mostly idles,
        so there is none. The range shrinks when its centres run out.
        """
        axes, span, count = np.flatnonzero(bends), self._folds.span, 1
        # Distances grow as the root of the number of axes.
        for share in _RANGES * max(1, math.sqrt(bends @ bends / 2)):
            if count >= most:
                return
            radii = np.full(len(span), ANY)
            radii[axes], radii[-1] = share * span[axes] / bends[axes], share * span[-1]
            centers = find_centers(self._points, radii, reject_ratio=0.0, limit=most)
            while len(centers) >= min(most, count * 5 // 4 + 1) > count:
                count = min(len(centers), count * 3 // 2 + 1)
                yield Conditions(centers[:count, :-1].copy(), radii[:-1])

    def _fit(self, conditions: Conditions, folds: Folds) -> Lines:
        return fit_lines(conditions, folds, self._ridges, lambda _done: self._report(self._done))


def _merged(conditions: Conditions, count: int) -> Conditions:
    """Join the closest two centres at their mean, as in Ward's method, until `count` are left."""
    centers, sizes = conditions.centers.copy(), np.ones(len(conditions.centers))
    while len(centers) > count:
        gaps = squared_distances(centers.T, centers.T, 1 / conditions.radii)
        gaps *= sizes * sizes[:, None] / (sizes + sizes[:, None])
        gaps[np.tril_indices(len(centers))] = np.inf
        kept, gone = divmod(int(gaps.argmin()), len(centers))
        sizes[kept] += sizes[gone]
        centers[kept] += (centers[gone] - centers[kept]) * (sizes[gone] / sizes[kept])
        centers, sizes = np.delete(centers, gone, axis=0), np.delete(sizes, gone)
    return conditions._replace(centers=centers)


def _winner(trials: list[Lines], folds: Folds, without: int | None = None) -> tuple[Lines, int]:
    """The cheapest trial, and the index of its ridge."""
    table = np.array([costs(trial, folds, without, _EXACT) for trial in trials])
    trial, ridge = divmod(int(table.argmin()), table.shape[1])
    return trials[trial], ridge
