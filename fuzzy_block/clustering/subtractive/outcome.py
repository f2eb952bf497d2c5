"""The fit of subtractive clustering."""

from collections.abc import Iterator

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, Message
from fuzzy_block.models import GaussianPartition


class SubtractiveFit(Fit):
    def __init__(
        self, data: Dataset, centers: Floats, radii: Floats, scale: Floats, *, one_yardstick: bool
    ) -> None:
        sigmas = np.nan_to_num(radii) / np.sqrt(8)
        super().__init__(data, GaussianPartition(centers, sigmas, 2 * scale))
        self.one_yardstick = one_yardstick

    def own_notes(self) -> Iterator[Message]:
        if self.data.count >= 10 and 2 * len(self.partition.centers) > self.data.count:
            text = N_(
                "Most points are centres of their own. Raise `influence_range`: "
                "a plain number is a radius; a share of the range is written as 50%."
            )
            yield Message(text, fixes=[{"influence_range": "auto"}])
