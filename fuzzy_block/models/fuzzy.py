"""The partitions of fuzzy C-means, Gustafson-Kessel and Gath-Geva."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.limits import MAX_MAGNITUDE
from fuzzy_block.models.norms import Euclidean, ExactWhitened, Exponential, Manhattan, Norm
from fuzzy_block.models.partition import Offer, Partition, share_slopes
from fuzzy_block.models.plain import Indices, Matrices, Plain, Vector, require, require_shape

FAR = 1e100  # farther points have the same memberships, and their squares would overflow
SHARPEST = 1e45  # a whitening with larger entries would overflow them all the same


@dataclass(frozen=True, eq=False)
class WorkingFrame(Plain):
    """z = (x[axes] − origin) / unit, held within ±FAR: centred and of order one in any units."""

    axes: Indices  # the columns that take part, ascending
    origin: Vector
    unit: Vector

    def working(self, columns: Floats) -> Floats:
        origin, unit, low, high = self._as_columns
        z = np.maximum(columns if len(columns) == len(unit) else columns[self.axes], low)
        np.minimum(z, high, out=z)
        z -= origin
        z /= unit
        return z

    def working_point(self, point: Floats) -> Floats:
        if len(point) == len(self.unit) and math.hypot(*point.tolist()) < self._unclipped:
            return (point - self.origin) / self.unit
        return self.working(point[:, None])[:, 0]

    def check(self, dimensions: int) -> None:
        axes = self.axes
        require("axes", len(axes) and (np.diff(axes) > 0).all() and axes[-1] < dimensions)
        require_shape("origin", self.origin, len(axes), most=MAX_MAGNITUDE)
        require_shape("unit", self.unit, len(axes))
        require("unit", (self.unit > 0).all())

    @cached_property
    @np.errstate(over="ignore")
    def _unclipped(self) -> float:
        return float((FAR * self.unit - abs(self.origin)).min())

    @cached_property
    @np.errstate(over="ignore")
    def _as_columns(self) -> tuple[Floats, Floats, Floats, Floats]:
        origin, unit = self.origin[:, None], self.unit[:, None]
        return origin, unit, origin - FAR * unit, origin + FAR * unit


@dataclass(frozen=True, eq=False)
class FuzzyPartition(Partition):
    """uⱼ = 1 / Σₖ (D²ⱼ / D²ₖ)^(1 / (m − 1)), with the distances of `norm` in the `frame`."""

    frame: WorkingFrame
    fuzzifier: Annotated[float, Field(gt=1)]

    @cached_property
    def norm(self) -> Norm:
        """About the centres as they are reported, so that U follows from them to the last bit."""
        return self._norm_about(np.ascontiguousarray(self.frame.working(self.centers.T).T))

    @abstractmethod
    def _norm_about(self, centers: Floats) -> Norm: ...

    def assign(self, columns: Floats) -> Floats:
        return self.norm.memberships(self.frame.working(columns), self.fuzzifier)

    def assign_point(self, point: Floats) -> Floats:
        return self.norm.memberships_at(self.frame.working_point(point), self.fuzzifier)

    def jacobian(self, point: Floats) -> Floats:
        odds = self.norm.log_slopes(self.frame.working_point(point)) / (1 - self.fuzzifier)
        slopes = np.zeros(self.centers.shape)
        slopes[:, self.frame.axes] = share_slopes(self.assign_point(point), odds) / self.frame.unit
        return slopes

    def check(self, dimensions: int) -> None:
        super().check(dimensions)
        self.frame.check(dimensions)


@dataclass(frozen=True, eq=False)
class RoundPartition(FuzzyPartition):
    """Fuzzy C-means: D² is ‖z − c‖², or ‖z − c‖₁."""

    kind: ClassVar[str] = "round"

    metric: Literal["euclidean", "manhattan"]

    def _norm_about(self, centers: Floats) -> Norm:
        return Manhattan(centers) if self.metric == "manhattan" else Euclidean(centers)


@dataclass(frozen=True, eq=False)
class EllipsoidPartition(FuzzyPartition):
    """Gustafson-Kessel: D² = ‖A (z − c)‖², A being the cluster's `whitening`."""

    kind: ClassVar[str] = "ellipsoids"
    offers: ClassVar[frozenset[Offer]] = frozenset({"graded", "covariances"})

    whitening: Matrices  # on the frame's axes
    covariances: Matrices  # C x d x d in data units; they are shown, and play no part in D²

    def _norm_about(self, centers: Floats) -> Norm:
        return ExactWhitened(centers, self.whitening)

    def check(self, dimensions: int) -> None:
        super().check(dimensions)
        count, axes = len(self.centers), len(self.frame.axes)
        require_shape("whitening", self.whitening, count, axes, axes, most=SHARPEST)
        require_shape("covariances", self.covariances, count, dimensions, dimensions)


@dataclass(frozen=True, eq=False)
class LikelihoodPartition(EllipsoidPartition):
    """Gath-Geva: ln D² = ‖A (z − c)‖² + the cluster's penalty."""

    kind: ClassVar[str] = "likelihood"

    penalties: Vector  # ln(√det F / α), α being the cluster's prior

    def _norm_about(self, centers: Floats) -> Norm:
        return Exponential(centers, self.whitening, self.penalties)

    def check(self, dimensions: int) -> None:
        super().check(dimensions)
        require_shape("penalties", self.penalties, len(self.centers), most=FAR)
