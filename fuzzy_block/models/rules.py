"""A first-order Takagi-Sugeno model: Gaussian conditions, each with a straight line."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_MAGNITUDE
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.base import Model
from fuzzy_block.models.columns import matched_table
from fuzzy_block.models.fuzzy import FAR
from fuzzy_block.models.gaussians import GaussianPartition
from fuzzy_block.models.plain import Matrix, Vector, require, require_shape
lazy from fuzzy_block.models import rule_wording
lazy from fuzzy_block.results.rules import RuleResult

ANY = MAX_MAGNITUDE  # the σ of an input that no condition mentions

_Amount = Annotated[float, Field(ge=0)]
_Count = Annotated[int, Field(ge=0)]


def firing(centers: Floats, widths: Floats) -> GaussianPartition:
    """wᵣ / Σ w, with wᵣ = exp(−½ Σ ((x − cᵣ) / σ)²)."""
    return GaussianPartition(centers, widths, np.where(widths < ANY, np.sqrt(0.5) / widths, 0.0))


def gradients(
    partition: GaussianPartition, slopes: Floats, weights: Floats, lines: Floats
) -> Floats:
    """The output's derivative by each input, from … x R weights and values of the lines."""
    deviations = weights * (lines - np.vecdot(weights, lines)[..., None])
    # The deviations sum to zero, so any origin will do for the centres.
    pulls = deviations @ (partition.centers - partition.centers[0])
    found: Floats = weights @ slopes + 2 * partition.steepness * (partition.steepness * pulls)
    return found


@dataclass(frozen=True, eq=False)
class RuleModel(Model):
    """target = Σ wᵣ (aᵣ·x + bᵣ) / Σ wᵣ, for R rules and d inputs. All is in data units."""

    kind: ClassVar[str] = "rules"

    target: str
    centers: Matrix  # R x d
    widths: Vector  # each input's σ, which all the rules share
    coefficients: Matrix  # R x (d + 1): aᵣ, then bᵣ
    low: Vector  # the range of each input in training, and then the target's
    high: Vector
    lost_value: float  # the target's mean: what a block gives while an input is lost
    spread: _Amount  # the target's standard deviation
    error: _Amount  # cross-validated RMSE
    linear_error: _Amount  # the same for one straight line
    rows: _Count  # that it was fitted to
    spikes: _Count  # further rows, left out
    chosen: dict[str, float | str]  # what each "auto" chose

    @property
    def n_rules(self) -> int:
        return len(self.centers)

    @property
    def sigmas(self) -> Floats:
        """R x d."""
        return np.broadcast_to(self.widths, self.centers.shape)

    @property
    def conditions(self) -> list[int]:
        """The inputs that the conditions mention. The others count only in the straight lines."""
        return [axis for axis, width in enumerate(self.widths) if width < ANY]

    def evaluate(self, points: ArrayLike | PointTable) -> Floats:
        """The target at N x d points. A flat list of d values is one point."""
        rows = self.table_of(points).values
        return np.array([self.value(rows[0])]) if len(rows) == 1 else self.values_at(rows)

    def values_at(self, points: Floats, progress: Progress = no_progress) -> Floats:
        """`evaluate` for finite N x d points in the model's order; nothing is checked."""
        values = np.empty(len(points))
        lowest, highest = self.reach[:, :, None]

        def fill(rows: slice) -> None:
            columns = np.clip(points[rows].T, lowest, highest, order="C")
            lines = self._slopes @ columns
            lines += self._constants[:, None]
            values[rows] = np.einsum("rb,rb->b", self.partition.assign(columns), lines)

        stage = _("Evaluating the rules")
        length = chunk_length(max(self.centers.shape))
        for_chunks(fill, len(points), length, lambda done: progress(stage, done))
        return values

    def value(self, point: Floats) -> float:
        """The target at d finite values, for a simulator's step; nothing is checked."""
        weights, lines = self._rules_at(point)
        return float(weights.dot(lines))

    def gradient(self, point: Floats) -> Floats:
        """The derivative of `value` by each input."""
        return gradients(self.partition, self._slopes, *self._rules_at(point))

    def apply(
        self,
        points: ArrayLike | PointTable,
        *,
        progress: Progress = no_progress,
        skip_incomplete: bool = False,
    ) -> RuleResult:
        """The model beside a table. If that has the target's column too, the two are compared."""
        present = points.names if isinstance(points, PointTable) else getattr(points, "columns", ())
        if not (self.named and self.target.casefold() in (str(n).casefold() for n in present)):
            table = self.table_of(points, skip_incomplete=skip_incomplete)
            return RuleResult.of(self, table, progress)
        names = (*self.names, self.target)
        table = matched_table(points, names, self.named, skip_incomplete=skip_incomplete)
        return RuleResult.of(self, table, progress)

    def sentences(self) -> list[str]:
        """Each rule as a person reads it, in the current language."""
        return rule_wording.sentences(self)

    def __str__(self) -> str:
        return rule_wording.report(self)

    def check(self) -> None:
        super().check()
        count, width = max(1, self.n_rules), len(self.names)
        require_shape("centers", self.centers, count, width)
        require_shape("widths", self.widths, width)
        require_shape("coefficients", self.coefficients, count, width + 1)
        require_shape("low", self.low, width + 1)
        require_shape("high", self.high, width + 1)
        require("widths", self.widths.min() >= 1 / ANY)
        require("low", self.low.min() >= -ANY and (self.low <= self.high).all())
        require("high", self.high.max() <= ANY)

    @cached_property
    def partition(self) -> GaussianPartition:
        """How strongly each rule fires."""
        return firing(self.centers, self.widths)

    @cached_property
    def reach(self) -> Floats:
        """2 x d: the limits at which inputs are held, so that the lines cannot overflow."""
        low, high = self.low[:-1], self.high[:-1]
        return np.array([low - FAR * (high - low), high + FAR * (high - low)])

    @cached_property
    def _slopes(self) -> Floats:
        return np.ascontiguousarray(self.coefficients[:, :-1])

    @cached_property
    def _constants(self) -> Floats:
        return np.ascontiguousarray(self.coefficients[:, -1])

    def _rules_at(self, point: Floats) -> tuple[Floats, Floats]:
        point = np.minimum(np.maximum(point, self.reach[0]), self.reach[1])
        return self.partition.assign_point(point), self._slopes.dot(point) + self._constants
