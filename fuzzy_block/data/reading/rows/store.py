"""The points of a file, as they pile up."""

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.data.reading.times import Stamps


class Store:
    """Values lie column by column, as polars gives them and the algorithms want them."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self._values = np.empty((width, 0))
        self._lines = np.empty(0, np.int64)
        self._stamps: list[Stamps] = []

    @property
    def values(self) -> Floats:
        return self._values[:, : self.count].T

    @property
    def lines(self) -> Ints:
        return self._lines[: self.count]

    @property
    def stamps(self) -> Stamps:
        if len(self._stamps) > 1:
            self._stamps = [np.concatenate(self._stamps)]
        return self._stamps[0]

    def reserve(self, count: int) -> None:
        """Room that is never written to takes no memory, so it pays to ask for too much."""
        if count > len(self._lines):
            values, lines = np.empty((len(self._values), count)), np.empty(count, np.int64)
            values[:, : self.count], lines[: self.count] = self.values.T, self.lines
            self._values, self._lines = values, lines

    def add(self, values: Floats, lines: Ints, stamps: Stamps | None) -> None:
        end = self.count + len(lines)
        if end > len(self._lines):
            self.reserve(max(end, 2 * self.count))
        self._values[:, self.count : end], self._lines[self.count : end] = values.T, lines
        self.count = end
        if stamps is not None:
            self._stamps.append(stamps)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        count = int(np.count_nonzero(rows))
        for column in (*self._values, self._lines):
            column[:count] = column[: self.count][rows]
        self._stamps = [self.stamps[rows]] if self._stamps else []
        self.count = count
