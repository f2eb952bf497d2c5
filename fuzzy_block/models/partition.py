"""The formula at the heart of a cluster model: how far any point belongs to each cluster."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_MAGNITUDE, require_memory
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.models.plain import Kinded, Matrix, require, require_shape

# "graded": memberships between 0 and 1. "noise": a point may be in no cluster. "objective": J,
# its history and how the iteration ended. "novelty": a model was applied, and −1 means unknown.
# Each other is the result's attribute of that name.
type Offer = Literal[
    "graded",
    "noise",
    "covariances",
    "sigmas",
    "radius",
    "objective",
    "validity",
    "k_distances",
    "novelty",
]

_STEP = 6e-6  # the cube root of a float's precision, where truncation and rounding are equal


def share_slopes(shares: Floats, log_slopes: Floats) -> Floats:
    """The C x d derivatives of odds / Σ odds, from those of ln odds."""
    # The largest share's own slope has no bound near its centre, and would cancel badly.
    relative = log_slopes - log_slopes[shares.argmax()]
    slopes: Floats = shares[:, None] * (relative - shares @ relative)
    return slopes


@dataclass(frozen=True, eq=False)
class Partition(Kinded, ABC):
    """A subclass adds its fields, its `assign` and its `kind`, and can then be saved and loaded."""

    offers: ClassVar[frozenset[Offer]] = frozenset({"graded"})

    centers: Matrix  # C x d, data units

    @abstractmethod
    def assign(self, columns: Floats) -> Floats:
        """C x B memberships of d x B finite points in data units; nothing is checked."""

    def assign_point(self, point: Floats) -> Floats:
        """C memberships of d values within ±MAX_MAGNITUDE, for a simulator's step."""
        return self.assign(point[:, None])[:, 0]

    def jacobian(self, point: Floats) -> Floats:
        """C x d derivatives of `assign_point`. Without a formula, by central differences."""
        steps = np.diag(_STEP * np.maximum(np.ptp(self.centers, axis=0), _STEP * abs(point)))
        above, below = point[:, None] + steps, point[:, None] - steps
        rises = self.assign(above) - self.assign(below)
        slopes: Floats = rises / np.diag(above - below).clip(1e-300)
        return slopes

    def check(self, dimensions: int) -> None:
        """Raise a FuzzyBlockError if the fields, read from a file, do not fit together."""
        require("centers", len(self.centers) or "noise" in self.offers)
        require_shape("centers", self.centers, len(self.centers), dimensions, most=MAX_MAGNITUDE)

    def memberships(self, columns: Floats) -> Floats:
        """N x C, for any number of points."""
        count, clusters = columns.shape[1], len(self.centers)
        advice = _("Use the labels, or ask for the memberships of fewer points.")
        require_memory(8.0 * count * clusters, advice)
        memberships = np.empty((clusters, count))
        for_chunks(
            lambda rows: np.copyto(memberships[:, rows], self.assign(columns[:, rows])),
            count,
            chunk_length(max(clusters, len(columns))),
        )
        return memberships.T

    def strongest(self, columns: Floats) -> tuple[Ints, Floats]:
        """Each point's cluster, −1 for none, and its membership in it."""
        count = columns.shape[1]
        labels, strengths = np.empty(count, np.intp), np.empty(count)

        def fill(rows: slice) -> None:
            memberships = self.assign(columns[:, rows])
            strengths[rows] = memberships.max(axis=0)
            labels[rows] = (memberships == strengths[rows]).argmax(axis=0)

        for_chunks(fill, count, chunk_length(max(len(self.centers), len(columns))))
        return read_only(labels), read_only(strengths)
