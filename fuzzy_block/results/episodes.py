"""When the plant was in which regime."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.results.clock import Clock
from fuzzy_block.results.passages import without_passages
from fuzzy_block.results.segmenting import Runs, persists, shortest_stay, stays
from fuzzy_block.results.signals import Signals


class Episode(NamedTuple):
    cluster: int  # −1 for noise, or for a regime that the model does not know
    name: str
    rows: range
    start: Any  # datetime64, or seconds; without a time, `rows.start`
    end: Any  # when the next one starts, or the log breaks off
    duration: float  # seconds without the gaps, or rows


class Timeline:
    """The episodes as arrays. Rows whose order means nothing make one, of no cluster."""

    def __init__(
        self,
        labels: Ints,
        signals: Signals,
        clock: Clock,
        min_duration: float | Literal["auto"],
        *,
        is_log: bool,
    ) -> None:
        self._clock, self._order = clock, slice(None, None, -1 if clock.backwards else 1)
        self._row_labels = labels = labels[self._order]
        self.in_sequence = not clock.disordered and (
            min_duration != "auto" or persists(labels, is_log=is_log)
        )
        self.shortest = 0.0 if min_duration == "auto" else min_duration
        if not self.in_sequence:
            self._runs = Runs(np.array([0]), np.array([-1]), clock.lengths.sum(keepdims=True))
            return
        runs = Runs.of(labels, clock.lengths)
        if min_duration != "auto":
            self._runs = stays(runs, min_duration)
            return
        self.shortest = shortest_stay(runs, clock.count)
        self._runs = without_passages(stays(runs, self.shortest), signals, self._order)

    def episodes(self, name_of: Callable[[int], str]) -> list[Episode]:
        """In the order of the rows."""
        firsts, labels, durations = self._runs
        count = self._clock.count
        stops = np.append(firsts[1:], count)
        starts, ends = (
            times if times.dtype.kind == "M" else times.tolist()
            for times in self._clock.spans(firsts, stops)
        )
        if self._clock.backwards:
            firsts, stops = count - stops, count - firsts
        clusters = labels.tolist()
        names = {cluster: name_of(cluster) for cluster in set(clusters)}
        rows = map(range, firsts.tolist(), stops.tolist(), strict=True)
        parts = clusters, map(names.__getitem__, clusters), rows, starts, ends, durations.tolist()
        return list(map(Episode, *parts, strict=True))[self._order]

    def labels(self) -> Ints:
        """The cluster of each row's episode."""
        sizes = np.diff(self._runs.firsts, append=self._clock.count)
        return self._runs.labels.repeat(sizes)[self._order]

    def totals(self, clusters: int) -> tuple[Floats, Ints]:
        """By cluster + 1, the time and the number of episodes."""
        if not self.in_sequence:
            durations = np.bincount(self._row_labels + 1, self._clock.lengths, clusters + 1)
            return durations.astype(np.float64, copy=False), np.zeros(clusters + 1, np.intp)
        places = self._runs.labels + 1
        durations = np.bincount(places, self._runs.durations, clusters + 1)
        return durations.astype(np.float64, copy=False), np.bincount(places, minlength=clusters + 1)
