"""A saved model on a table that it was not fitted to."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from fuzzy_block.clustering import Dataset, Fit
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models import ClusterModel

# A log of the known regimes has under 1% of its steady rows outside, and a few transients.
_MUCH_UNKNOWN = 0.05


class Applied(Fit):
    """Stands where an algorithm's fit would, so that a result is the same either way."""

    diagnostics = frozenset({"novelty", "noise"})

    def __init__(self, model: ClusterModel, table: PointTable, progress: Progress) -> None:
        super().__init__(Dataset(table), model.partition)
        self.algorithm, self.envelope = model.algorithm, model.envelope
        self.model = model
        report = partial(progress, _("Applying the model"))
        self.novelty = read_only(model.envelope.novelty(self.data.columns, report))

    @property
    def scales(self) -> Floats:
        return self.model.scales

    @cached_property
    def labels(self) -> Ints:
        return read_only(np.where(self.novelty > 1, -1, self.strongest[0]))

    def notes(self) -> Iterator[Message]:
        novel = np.flatnonzero(self.novelty > 1)
        if (share := len(novel) / self.data.count) > _MUCH_UNKNOWN:
            axis = self.envelope.farthest_axis(
                self.data.columns[:, novel[:: 1 + len(novel) // 200]]
            )
            text = N_(
                "{share:.0%} of the points are unlike anything that the model was fitted to, "
                "most of all in “{name}”. "
                "If that signal only drifts, fit the model to a longer log or without it."
            )
            yield Message(text, share=share, name=self.data.names[axis])
