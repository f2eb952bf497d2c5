"""The fit of an iterative algorithm."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.automatic.grouping import Grouping
from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.clustering.automatic.survey import ROWS_FOR_COUNTING
from fuzzy_block.clustering.automatic.trials import deciding_indices
from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.iteration import Step
from fuzzy_block.clustering.fuzzy.points import Frame
from fuzzy_block.clustering.validity import validity_indices
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _

_COINCIDENT = 0.02  # of a cluster's radius


class Run(NamedTuple):
    step: Step
    history: Floats
    converged: bool


class FuzzyFit(Fit):
    diagnostics = frozenset({"objective", "validity"})
    history: Floats

    def __init__(
        self, data: Dataset, frame: Frame, run: Run, fuzzifier: float, *, keep_order: bool
    ) -> None:
        model = run.step.model
        # A weighted mean cannot leave the data, though rounding or a jump may try.
        centers = np.minimum(np.maximum(frame.data_centers(model.centers), data.low), data.high)
        radii = np.sqrt(model.squared_radii(run.step.objective, run.step.mass))
        order = np.arange(model.count) if keep_order else _port_order(model.centers, radii.min())
        self._model, self._radii = model.with_state(model.state[order]), radii[order]
        self._fuzzifier = fuzzifier
        super().__init__(data, self._model.partition(centers[order], frame, fuzzifier))
        self.history, self.converged = read_only(run.history), run.converged
        self.objective, self.iterations = float(run.history[-1]), len(run.history)
        self.one_yardstick = not model.adapts_shape
        if 1 < model.count == len(self._twins(0)) and (run.converged or not _spreading(run.step)):
            reason = _(
                "all {count} centres end up in one place, so these data show no clusters at "
                "this value. Try a lower one, such as {lower:.3g}"
            ).format(count=model.count, lower=1 + (fuzzifier - 1) / 4)
            raise FuzzyBlockError(reason, "fuzzifier", fixes=[{"fuzzifier": "auto"}])

    @cached_property
    def validity(self) -> dict[str, float]:
        data = self.data
        indices = validity_indices(
            data.scaled(data.columns),
            data.scaled(self.partition.centers.T).T,
            lambda chunk: self.partition.assign(data.columns[:, chunk]),
            self._fuzzifier,
        )
        if not data.varying:
            return indices
        sample = Sample(data.columns, ROWS_FOR_COUNTING, np.random.default_rng(0))
        labels = self.memberships_of(sample.rows).argmax(axis=1)
        return indices | deciding_indices(Grouping.of(sample, labels))

    def own_notes(self) -> Iterator[Message]:
        if not self.converged:
            yield Message(
                N_("The iterations ran out at {count} before convergence; raise `max_iterations`."),
                fixes=[{"max_iterations": 10 * len(self.history)}],
                count=self.iterations,
            )
        crowded = [str(j + 1) for j in range(self._model.count) if len(self._twins(j)) > 1]
        if crowded:
            yield Message(
                N_("Some centres coincide ({numbers}); try fewer clusters or a lower `fuzzifier`."),
                fixes=[{"n_clusters": "auto"}],
                numbers=", ".join(crowded),
            )

    def _twins(self, cluster: int) -> Ints:
        """The clusters that coincide with this one. A cross's arms share a centre, but differ."""
        offsets = self._model.centers - self._model.centers[cluster]
        gaps = np.sqrt(np.vecdot(offsets, offsets))
        near = gaps <= _COINCIDENT * np.minimum(self._radii, self._radii[cluster])
        return self._model.shaped_like(cluster, near.nonzero()[0])


def _spreading(step: Step) -> bool:
    """A random start that was cut short has centres close together too, but moving apart."""
    now, then = (np.ptp(model.state, axis=0).sum() for model in (step.model, step.following))
    return bool(then > now)


def _port_order(centers: Floats, radius: float) -> Ints:
    """By x, then y. Coordinates that differ by less than the iteration's error count as equal."""
    keys = []
    for values in centers.T[::-1]:
        order = values.argsort()
        ranks = np.zeros(len(values), np.intp)
        ranks[order[1:]] = np.cumsum(np.diff(values[order]) > 1e-9 * radius)
        keys.append(ranks)
    return np.lexsort(keys)
