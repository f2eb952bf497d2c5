"""What every algorithm returns."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.notes import outlier_notes, swamping_notes
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import Message
from fuzzy_block.models import Envelope, Offer, Partition
lazy from fuzzy_block.clustering.enclosing import enclose


class Fit:
    """A partition of some data, and how it was found. What is not offered is None.

    An algorithm with diagnostics or notes of its own subclasses this. Anything as long as the
    data is computed on first use, because a simulator fits again at every step.
    """

    diagnostics: ClassVar[frozenset[Offer]] = frozenset()  # offered beside the partition's own

    algorithm: str
    objective: float | None = None  # J
    history: Floats | None = None  # J after each iteration
    iterations: int | None = None
    converged: bool | None = None
    validity_table: dict[int, dict[str, float]] | None = None  # by count, if that was "auto"
    one_yardstick = True  # distances depend on the units of the axes

    def __init__(self, data: Dataset, partition: Partition) -> None:
        self.data, self.partition = data, partition
        self.chosen: dict[str, float | str] = {}  # by property name, what each "auto" chose
        self.remarks: list[Message] = []  # notes on how it chose

    @property
    def offers(self) -> frozenset[Offer]:
        return self.partition.offers | self.diagnostics

    @property
    def scales(self) -> Floats:
        return self.data.unit

    @cached_property
    def envelope(self) -> Envelope:
        return enclose(self.data, self.labels)

    @cached_property
    def novelty(self) -> Floats:
        return read_only(self.envelope.novelty(self.data.columns))

    @cached_property
    def strongest(self) -> tuple[Ints, Floats]:
        """Each point's cluster, and its membership in it."""
        return self.partition.strongest(self.data.columns)

    @property
    def labels(self) -> Ints:
        return self.strongest[0]

    @cached_property
    def sizes(self) -> Ints:
        return read_only(
            np.bincount(self.labels + 1, minlength=len(self.partition.centers) + 1)[1:]
        )

    def memberships_of(self, rows: slice | Ints) -> Floats:
        return self.partition.memberships(self.data.columns[:, rows])

    @property
    def validity(self) -> dict[str, float] | None:
        return None

    @property
    def k_distances(self) -> Floats | None:
        return None

    def notes(self) -> Iterator[Message]:
        yield from self.remarks
        yield from self.own_notes()
        if self.one_yardstick:
            yield from swamping_notes(self.data)
        if "noise" not in self.offers:
            yield from outlier_notes(self.data, self.labels, self.sizes)

    def own_notes(self) -> Iterator[Message]:
        """Notes that only this algorithm gives."""
        return iter(())
