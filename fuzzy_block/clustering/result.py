"""What every algorithm returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.notes import outlier_notes, swamping_notes
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import Message, _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.data.reading import PointTable, as_table


class Result(ABC):
    """Centres, and everything that follows from them. What does not apply is None.

    Anything as long as the data is computed on first use. An algorithm subclasses this and
    says how points are assigned to its clusters.
    """

    algorithm: str
    objective: float | None = None  # J
    history: Floats | None = None  # J after each iteration
    iterations: int | None = None
    converged: bool | None = None
    covariances: Floats | None = None  # C x d x d, data units
    sigmas: Floats | None = None  # subtractive: rₐ / √8 per axis, data units
    radius: float | None = None  # DBSCAN: the radius used, scaled units
    validity_table: dict[int, dict[str, float]] | None = None  # by count, if that was "auto"
    one_yardstick = True  # distances depend on the units of the axes
    leaves_noise = False

    def __init__(self, data: Dataset, centers: Floats) -> None:
        self.data = data
        self.centers = read_only(centers)  # C x d, data units
        self.chosen: dict[str, float] = {}  # by property name, what each "auto" chose

    @abstractmethod
    def assign(self, columns: Floats) -> Floats:
        """C x B memberships of d x B finite points in data units; nothing is checked."""

    def own_notes(self) -> Iterator[Message]:
        """Notes that only this algorithm gives."""
        return iter(())

    @property
    def points(self) -> Floats:
        return self.data.columns.T

    @property
    def names(self) -> tuple[str, ...]:
        return self.data.names

    @cached_property
    def lines(self) -> Ints:
        """Each point's 1-based line in its file, or its place in the array."""
        return np.arange(1, self.data.count + 1) if self.data.lines is None else self.data.lines

    @property
    def n_clusters(self) -> int:
        return len(self.centers)

    @cached_property
    def memberships(self) -> Floats:
        """U, N x C."""
        return read_only(self._assign_all(self.data.columns))

    def memberships_of(self, rows: slice | Ints) -> Floats:
        """Some rows of U, without building the rest."""
        return self._assign_all(self.data.columns[:, rows])

    @property
    def labels(self) -> Ints:
        """Each point's 0-based cluster; −1 for noise."""
        return self._strongest[0]

    @property
    def strengths(self) -> Floats:
        """Each point's membership in its own cluster."""
        return self._strongest[1]

    @cached_property
    def sizes(self) -> Ints:
        return read_only(np.bincount(self.labels + 1, minlength=self.n_clusters + 1)[1:])

    @property
    def validity(self) -> dict[str, float] | None:
        """Validity indices by the names in `validity.INDICES`, for a fuzzy partition."""
        return None

    @property
    def k_distances(self) -> Floats | None:
        """DBSCAN: ascending radii at which points (a sample, if many) become core points."""
        return None

    @property
    def notes(self) -> list[str]:
        """Why a result that follows the formulas may not be what the user wants."""
        return [str(message) for message in self._messages]

    def predict(self, points: ArrayLike | PointTable) -> Floats:
        """N x C memberships of new points in data units. A flat list of d values is one point."""
        table = as_table(points)
        values, width = table.values, self.data.dimensions
        if values.shape == (width, 1):
            values = values.T
        if values.shape[1] != width:
            reason = _("The clusters have {expected} coordinates, but these points have {found}.")
            raise FuzzyBlockError(reason.format(expected=width, found=values.shape[1]))
        named = table is points or hasattr(points, "columns")
        if named and table.names != self.names and sorted(table.names) == sorted(self.names):
            values = values[:, [table.names.index(name) for name in self.names]]
        return self._assign_all(values.T)

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm}: {self.n_clusters} clusters, {self.data.count} points>"

    @property
    def _chunk_length(self) -> int:
        return chunk_length(max(self.n_clusters, self.data.dimensions))

    def _assign_all(self, columns: Floats) -> Floats:
        count = columns.shape[1]
        advice = _("Use the labels, or ask for the memberships of fewer points.")
        require_memory(8.0 * count * self.n_clusters, advice)
        memberships = np.empty((self.n_clusters, count))
        for_chunks(
            lambda rows: np.copyto(memberships[:, rows], self.assign(columns[:, rows])),
            count,
            self._chunk_length,
        )
        return memberships.T

    @cached_property
    def _strongest(self) -> tuple[Ints, Floats]:
        labels, strengths = np.empty(self.data.count, np.intp), np.empty(self.data.count)

        def fill(rows: slice) -> None:
            memberships = self.assign(self.data.columns[:, rows])
            strengths[rows] = memberships.max(axis=0)
            labels[rows] = (memberships == strengths[rows]).argmax(axis=0)

        for_chunks(fill, self.data.count, self._chunk_length)
        return read_only(labels), read_only(strengths)

    @cached_property
    def _messages(self) -> list[Message]:
        messages = [*self.data.messages, *self.own_notes()]
        if self.one_yardstick:
            messages += swamping_notes(self.data)
        if not self.leaves_noise:
            messages += outlier_notes(self.data, self.labels, self.sizes)
        return messages
