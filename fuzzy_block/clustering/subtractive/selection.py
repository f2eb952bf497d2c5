"""Chiu's choice of centres: take the highest potential, suppress its surroundings, repeat."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.clustering.subtractive.cloud import REACH, RUN, Cloud
from fuzzy_block.clustering.subtractive.potentials import ERROR, estimate_potentials
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_CLUSTERS

TIE = 1e-10  # of P₁: potentials this close are equal

_MAX_RIVALS = 8


class Selection:
    """Estimates shortlist a point; its direct sum decides, and is what suppresses the others.

    A `rough` estimate is only an upper bound. It is made sharp when it comes to the top.
    """

    def __init__(
        self, cloud: Cloud, estimates: Floats, rough: bool, rules: tuple[float, float, float]
    ) -> None:
        self._cloud, (self._squash, self._accept, self._reject) = cloud, rules
        self._remaining = estimates  # less what the centres took; −∞ once a point is out
        self._rough = np.arange(len(estimates) if rough else 0)
        self._taken = np.zeros(len(estimates))
        self._nearest = np.ones(len(estimates))  # d_min / rₐ; above 1 its value does not matter
        self._tops = self._run_tops()
        self._first = float(self._tops.max())  # P₁
        self._reach = REACH * max(1, self._squash)
        self._direct_sums: dict[int, float] = {}
        self._around = lru_cache(32)(cloud.around)  # a centre's sum and its suppression share it
        self._centers: list[int] = []

    def centers(self, report: Callable[[float], object], limit: int | None = None) -> Ints:
        """Their places in the cloud, in the order found."""
        self._first = self._sharp_top(0.0, lambda _done: report(0.0))
        row = self._highest()
        self._first = self._exact(row)
        self._add_center(row, self._first)
        # Below the reject ratio, or at zero, the search ends.
        least, done = (max(self._reject - TIE, TIE) - ERROR) * self._first, 0.0
        while len(self._centers) != limit:
            if (top := self._sharp_top(least, lambda _done: report(done))) <= least:
                break
            report(done := min(1.0, max(0.0, (1 - top / self._first) / (1 - self._reject))))
            row = self._highest()
            potential = self._exact(row)
            if self._passes(potential / self._first, self._nearest[row]):
                self._add_center(row, potential)
            else:
                self._remaining[row] = -np.inf
                self._tops[row // RUN] = self._run(row // RUN).max()
        return np.array(self._centers)

    def _sharp_top(self, least: float, report: Callable[[float], object]) -> float:
        """The highest potential, once no rough one above `least` comes near a tie with it."""
        batch = 64
        while len(self._rough):
            bounds = self._remaining[self._rough]
            if bounds.max() <= max(least, self._tops.max() - 2 * TIE * self._first):
                break
            order = np.argpartition(-bounds, min(batch, len(bounds) - 1))
            order = order[bounds[order] > least]
            rows, self._rough = np.sort(self._rough[order[:batch]]), self._rough[order[batch:]]
            sums = estimate_potentials(self._cloud.columns[:, rows], self._cloud, report)
            self._lower(rows, sums - self._taken[rows])
            self._tops, batch = self._run_tops(), 2 * batch
        return float(self._tops.max())

    def _lower(self, rows: Ints, remaining: Floats) -> None:
        # Potentials and d_min only fall, so a point that fails now would fail in its turn.
        # Dropping it at once spares the middle zone its one-by-one rejections.
        stays = self._passes(remaining / self._first + ERROR, self._nearest[rows])
        self._remaining[rows] = np.where(stays | (not self._centers), remaining, -np.inf)

    def _passes(self, ratio: Floats | float, nearest: Floats) -> NDArray[np.bool_]:
        middle_zone = (ratio >= self._reject - TIE) & (nearest + ratio >= 1 - TIE)
        return (ratio > TIE) & ((ratio > self._accept + TIE) | middle_zone)

    def _add_center(self, row: int, potential: float) -> None:
        if len(self._centers) == MAX_CLUSTERS:
            reason = _(
                "gives more than {limit} centres. Raise it or `reject_ratio`. "
                "A plain number is a radius; a share of the range is written as 50%."
            )
            raise FuzzyBlockError(reason.format(limit=MAX_CLUSTERS), "influence_range")
        self._centers.append(row)

        @np.errstate(over="ignore")
        def suppress(run: int) -> None:
            if self._tops[run] == -np.inf:
                return
            near, squares = self._around(row, self._reach, run)
            still_in = np.flatnonzero(self._remaining[near] > -np.inf)
            near, distances = near[still_in], np.sqrt(squares[still_in])
            taken = potential * np.exp(-4 * (distances / self._squash) ** 2)
            self._taken[near] += taken
            self._nearest[near] = np.minimum(self._nearest[near], distances)
            self._lower(near, self._remaining[near] - taken)
            self._tops[run] = self._run(run).max()

        self._cloud.map_runs(suppress, row, self._reach)

    def _exact(self, row: int) -> float:
        if row not in self._direct_sums:
            self._direct_sums[row] = self._direct_sum(row)
        return self._direct_sums[row] - float(self._taken[row])

    def _direct_sum(self, row: int) -> float:
        """Pᵢ = Σⱼ exp(−4 ‖xᵢ − xⱼ‖² / rₐ²)"""

        def add(run: int) -> float:
            near, squares = self._around(row, self._reach, run)
            within = np.flatnonzero(squares <= REACH**2)
            return float(self._cloud.weights[near[within]] @ np.exp(-4 * squares[within]))

        return sum(self._cloud.map_runs(add, row, REACH))

    def _highest(self) -> int:
        """The first point within a tie of the highest potential."""
        top, tie, doubt = float(self._tops.max()), TIE * self._first, 2 * ERROR * self._first
        run = int((self._tops >= top - tie - doubt).argmax())
        row = run * RUN + int((self._run(run) >= top - tie - doubt).argmax())
        if self._remaining[row] >= top - tie + doubt:
            return row
        # Too near the edge of the tie for estimates. On a plateau every point is a rival for the
        # top, but their sums differ only by rounding, so a few of the highest are enough.
        close = np.flatnonzero(self._remaining >= top - tie - doubt)
        rivals = close[self._remaining[close].argsort(kind="stable")[-_MAX_RIVALS:]]
        top = max(
            self._exact(row) for row in rivals.tolist() if self._remaining[row] >= top - doubt
        )
        return next(row for row in map(int, close) if self._exact(row) >= top - tie)

    def _run_tops(self) -> Floats:
        return np.maximum.reduceat(self._remaining, np.arange(0, len(self._remaining), RUN))

    def _run(self, run: int) -> Floats:
        return self._remaining[run * RUN : (run + 1) * RUN]
