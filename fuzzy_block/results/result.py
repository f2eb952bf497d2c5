"""What a run gives the user, whether it fitted the table or applied a saved model to it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzy_block.clustering import Fit
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models import ClusterModel, Offer
from fuzzy_block.models.columns import matched_table
from fuzzy_block.results.applied import Applied
from fuzzy_block.results.clock import Clock
from fuzzy_block.results.episodes import Episode, Timeline
from fuzzy_block.results.signals import Signals
from fuzzy_block.results.summary import Summary, summarise

_FEW_KNOWN = 0.1


class Result:
    """A model beside a table. `offers` says what it has; whatever else is asked for is None.

    Anything as long as the data is computed on first use.
    """

    def __init__(
        self,
        fit: Fit,
        cluster_names: Sequence[str] = (),
        min_duration: float | Literal["auto"] = "auto",
    ) -> None:
        self.fit, self.data, self.partition = fit, fit.data, fit.partition
        self.algorithm, self.offers = fit.algorithm, fit.offers
        self.centers: Floats = fit.partition.centers  # C x d, data units
        self.objective, self.history = fit.objective, fit.history
        self.iterations, self.converged = fit.iterations, fit.converged
        self.validity_table = fit.validity_table
        self._given_names, self._min_duration = tuple(cluster_names), min_duration

    def reported(
        self,
        cluster_names: Sequence[str] | None = None,
        min_duration: float | Literal["auto"] | None = None,
    ) -> Result:
        """The same clusters under other names, or cut into other episodes. Nothing is checked."""
        names = self._given_names if cluster_names is None else tuple(cluster_names)
        shortest = self._min_duration if min_duration is None else min_duration
        same = (names, shortest) == (self._given_names, self._min_duration)
        return self if same else Result(self.fit, names, shortest)

    @cached_property
    def model(self) -> ClusterModel:
        """What was learned, without the table."""
        if isinstance(self.fit, Applied):
            return replace(self.fit.model, cluster_names=self.cluster_names)
        return ClusterModel(
            self.names,
            self.table.named,
            self.algorithm,
            self.cluster_names,
            self.scales,
            self.partition,
            self.fit.envelope,
            column_numbers=self.table.column_numbers,
        )

    @cached_property
    def chosen(self) -> dict[str, float | str]:
        """By property name, what each "auto" chose."""
        if self._min_duration == "auto" and self.times is not None and self.in_sequence:
            return self.fit.chosen | {"min_duration": self._timeline.shortest}
        return self.fit.chosen

    @property
    def table(self) -> PointTable:
        return self.data.table

    @property
    def points(self) -> Floats:
        return self.table.values

    @property
    def names(self) -> tuple[str, ...]:
        return self.table.names

    @property
    def times(self) -> NDArray[Any] | None:
        """datetime64 for dates, seconds for numbers and bare clocks, None without a time column."""
        return self.table.times

    @cached_property
    def lines(self) -> Ints:
        """Each point's 1-based line in its file, or its place in the array."""
        return np.arange(1, self.data.count + 1) if self.data.lines is None else self.data.lines

    @property
    def scales(self) -> Floats:
        """Each axis's divisor."""
        return self.fit.scales

    @property
    def n_clusters(self) -> int:
        return len(self.centers)

    @cached_property
    def memberships(self) -> Floats:
        """U, N x C."""
        return read_only(self.memberships_of(slice(None)))

    def memberships_of(self, rows: slice | Ints) -> Floats:
        """Some rows of U, without building the rest."""
        return self.fit.memberships_of(rows)

    @property
    def labels(self) -> Ints:
        """Each point's 0-based cluster; −1 for noise, or where an applied model finds it novel."""
        return self.fit.labels

    @property
    def strengths(self) -> Floats:
        """Each point's largest membership."""
        return self.fit.strongest[1]

    @property
    def sizes(self) -> Ints:
        return self.fit.sizes

    @property
    def novelty(self) -> Floats:
        """Above 1, a point is unlike any regime that the model was fitted to."""
        return self.fit.novelty

    @cached_property
    def cluster_names(self) -> tuple[str, ...]:
        """In the order of the ports. A cluster with no name is called by its number."""
        given = self._given_names + ("",) * self.n_clusters
        return tuple(given[k] or str(k + 1) for k in range(self.n_clusters))

    @property
    def has_cluster_names(self) -> bool:
        return any(name != str(k) for k, name in enumerate(self.cluster_names, 1))

    def name_of(self, cluster: int) -> str:
        """The name for a label, −1 included."""
        if cluster >= 0:
            return self.cluster_names[cluster]
        return _("unknown") if "novelty" in self.offers else _("noise")

    @property
    def in_sequence(self) -> bool:
        """Whether the order of the rows means anything. If not, they are one episode, "mixed"."""
        return self._timeline.in_sequence

    @cached_property
    def episodes(self) -> list[Episode]:
        """Stays in one cluster, which together cover every row in order."""
        return self._timeline.episodes(self.name_of if self.in_sequence else lambda _k: _("mixed"))

    @cached_property
    def episode_labels(self) -> Ints:
        """The cluster of each row's episode: `labels` without the flicker."""
        return read_only(self._timeline.labels())

    @property
    def gaps(self) -> Ints:
        """The rows after which the log breaks off, or its clock is set back."""
        return self._clock.gaps

    @cached_property
    def best_axes(self) -> tuple[int, int]:
        """The two columns that separate the clusters best."""
        if self.data.dimensions <= 2:
            return 0, 1
        if self.sizes.sum() < _FEW_KNOWN * self.data.count:  # the memberships still show clusters
            return Signals(self.data, self.fit.strongest[0], self.centers, applied=False).best_axes
        return self._signals.best_axes

    @cached_property
    def summary(self) -> Summary:
        return summarise(self, self._signals, *self._timeline.totals(self.n_clusters))

    @property
    def covariances(self) -> Floats | None:
        """C x d x d, in data units."""
        return self._offered("covariances")

    @property
    def sigmas(self) -> Floats | None:
        """Subtractive: rₐ / √8 per axis, in data units."""
        return self._offered("sigmas")

    @property
    def radius(self) -> float | None:
        """DBSCAN: the radius used, in scaled units."""
        return self._offered("radius")

    @property
    def validity(self) -> dict[str, float] | None:
        """Validity indices by the names in `validity.INDICES`."""
        return self.fit.validity

    @property
    def k_distances(self) -> Floats | None:
        """DBSCAN: ascending radii at which points (a sample, if many) become core points."""
        return self.fit.k_distances

    @property
    def notes(self) -> list[str]:
        """Why a result that follows the formulas may not be what the user wants."""
        return [str(message) for message in self.messages]

    def predict(self, points: ArrayLike | PointTable) -> Floats:
        """N x C memberships of new points in data units. A flat list of d values is one point."""
        table = matched_table(points, self.names, self.table.named)
        return self.partition.memberships(table.values.T)

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm}: {self.n_clusters} clusters, {self.data.count} points>"

    def _offered[T](self, name: Offer) -> T | None:
        return getattr(self.partition, name) if name in self.offers else None

    @cached_property
    def messages(self) -> list[Message]:
        """The notes, untranslated."""
        messages = [*self.table.messages, *self.fit.notes()]
        if len(self._given_names) > self.n_clusters:
            text = N_("`cluster_names` has {names} names, but there are only {count} clusters.")
            messages.append(Message(text, names=len(self._given_names), count=self.n_clusters))
        return messages

    @cached_property
    def _clock(self) -> Clock:
        return Clock(self.times, self.data.count)

    @cached_property
    def _signals(self) -> Signals:
        return Signals(self.data, self.labels, self.centers, applied="novelty" in self.offers)

    @cached_property
    def _timeline(self) -> Timeline:
        is_log = self.times is not None or "novelty" in self.offers
        return Timeline(self.labels, self._signals, self._clock, self._min_duration, is_log=is_log)
