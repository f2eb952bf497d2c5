"""The points of one run, and the scaling in which their distances are measured."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import MAX_MAGNITUDE
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.data.reading import PointTable


class Regimes(NamedTuple):
    """What the automatic choices saw in the data, for an algorithm to start from."""

    real: Floats  # the centres of the groups that the data show, in data units
    start: Floats  # the same, with more if more were asked for
    noise: Floats  # the deviation within the real ones, by axis
    rows: Ints  # the sample that they were found on
    weights: Floats


class Dataset:
    """A private copy of finite N x d points, so that lazy results outlive the caller's array.

    `columns` is d x N in data units: a contiguous row per axis is what NumPy is fast on.
    Scaled coordinates are (value − offset) / unit. While `scaling` is "auto", there is none.
    """

    regimes: Regimes | None = None
    most_clusters = 0  # if the count is automatic, how many an algorithm may find

    def __init__(self, table: PointTable, scaling: str | Floats = "none") -> None:
        points = table.values
        self.count, self.dimensions = points.shape
        self.names, self.lines = table.names, table.lines
        columns = np.empty((self.dimensions, self.count))

        def copy(rows: slice) -> tuple[Floats, Floats]:
            columns[:, rows] = points[rows].T
            return columns[:, rows].min(axis=1), columns[:, rows].max(axis=1)

        lows, highs = zip(*map_chunks(copy, self.count, chunk_length(self.dimensions)), strict=True)
        self.columns: Floats = read_only(columns)
        self.table = replace(table, values=columns.T)
        self.low: Floats = reduce(np.minimum, lows)
        self.high: Floats = reduce(np.maximum, highs)
        if max(self.high.max(), -self.low.min()) > MAX_MAGNITUDE:
            reason = _("Values beyond ±{limit:g} cannot be clustered. Change their units.")
            raise FuzzyBlockError(reason.format(limit=MAX_MAGNITUDE))
        self.varying = int(np.count_nonzero(self.high > self.low))  # axes
        if isinstance(scaling, str):
            self.scaling = scaling
            self.offset, self.unit = self._scaling()
        else:
            self.divide_by(scaling)

    def divide_by(self, scales: Floats) -> None:
        self.scaling, self.offset, self.unit = "learned", self.low, scales

    def _scaling(self) -> tuple[Floats, Floats]:
        if self.scaling in ("none", "auto"):
            return np.zeros(self.dimensions), np.ones(self.dimensions)
        span = self.high - self.low
        unit = np.where(span > 0, span, 1.0)
        if self.scaling == "minmax" or self.count == 1:
            return self.low, unit
        # The sample deviation, as in R's scale() and MATLAB's zscore().
        shares = (self.columns - self.low[:, None]) / unit[:, None]
        deviation = shares.std(axis=1, ddof=1) * unit
        return self.low + shares.mean(axis=1) * unit, np.where(span > 0, deviation, 1.0)

    def scaled(self, columns: Floats) -> Floats:
        """d x B points in scaled units; the same array if there is no scaling."""
        if self.scaling in ("none", "auto"):
            return columns
        return (columns - self.offset[:, None]) / self.unit[:, None]

    def locate(self, row: int) -> Message:
        """How a user finds a point: by its line in the file, or its place in the array."""
        if self.lines is None:
            return Message(N_("point {number}"), number=row + 1)
        return Message(N_("line {number}"), number=int(self.lines[row]))
