"""When the iteration has converged."""

import math
from dataclasses import dataclass

import numpy as np

from fuzzy_block.clustering.fuzzy.iteration import Step, rounding
from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, map_chunks


@dataclass
class StopRule:
    points: Points
    stretch: Floats
    fuzzifier: float
    tolerance: float
    by_partition: bool
    _leaving_start: bool = False
    _last_change: float = 0.0

    def objective(self, step: Step) -> float:
        return step.model.reported_objective(step.objective, self.stretch, self.points.total_weight)

    def is_met(self, before: Step, after: Step) -> bool:
        change = abs(after.objective - before.objective)
        at_rounding = change <= rounding(after, self.points)
        # From all-centres-equal the steps start tiny and grow; they say nothing of convergence.
        growing, self._last_change = change > self._last_change, change
        self._leaving_start = self._undecided(before) or (self._leaving_start and growing)
        if self._leaving_start and not at_rounding:
            return False
        if self.by_partition:
            return self._partition_is_still(before, after)
        # Below J = 1 the test is relative, or data in small units would stop at once.
        reported = self.objective(after)
        change = abs(reported - self.objective(before))
        if reported == 0 and after.objective:  # the data's units are too small to square
            change, reported = abs(1 - before.objective / after.objective), 1.0
        return at_rounding or change < self.tolerance * min(1.0, abs(reported))

    def _undecided(self, step: Step) -> bool:
        """Is U within a few percent of 1 / C everywhere? Σ uᵐ is least there, at N · C^(1 − m)."""
        m, count, mass = self.fuzzifier, step.model.count, float(step.mass.sum())
        if count == 1 or mass == 0:
            return False
        excess = math.log(mass) - math.log(self.points.total_weight) + (m - 1) * math.log(count)
        # If u = (1 + ε) / C, the excess is m (m − 1) / 2 times the mean ε²; here ε = 3%.
        return excess < 1e-3 * min(m * (m - 1) / 2, 10)

    def _partition_is_still(self, before: Step, after: Step) -> bool:
        """‖ΔU‖ < tolerance. A few points usually show the opposite, so the rest are spared."""

        def squared_change(chunk: slice) -> float:
            z = self.points.z[:, chunk]
            change = after.model.norm.memberships(z, self.fuzzifier)
            change -= before.model.norm.memberships(z, self.fuzzifier)
            return float(np.vdot(change, change))

        count, length = self.points.count, chunk_length(after.model.values_per_point)
        allowed = self.tolerance**2 + 1e-28 * count * after.model.count
        # Every k-th point has about 1 / k of the sum, and seldom four times that.
        stride = max(16, count // length + 1)
        if count > 512 and squared_change(slice(0, None, stride)) >= 4 / stride * allowed:
            return False
        return sum(map_chunks(squared_change, count, length)) < allowed
