"""A table to be written, in whichever format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress

_CHUNK_VALUES = 2**17  # about a megabyte, which stays in the cache


@dataclass(frozen=True)
class Computed:
    """Columns of numbers that are too large to hold, and are made some rows at a time."""

    count: int
    rows: Callable[[slice], NDArray[Any]]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return self.rows(rows)


# N numbers (NaN is an empty cell), N x k numbers, N of datetime64, or N texts.
type Column = NDArray[Any] | Computed | Sequence[str]


@dataclass(frozen=True)
class Table:
    names: Sequence[str]  # none for a bare matrix
    columns: Sequence[Column]  # of one length
    title: str = ""  # of its sheet in a workbook

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def width(self) -> int:
        return len(self.names) or sum(np.size(column[:1]) for column in self.columns)

    def chunks(self, progress: Progress) -> Iterator[slice]:
        step = max(1, _CHUNK_VALUES // max(self.width, 1))
        for start in range(0, len(self), step):
            progress(_("Writing"), start / len(self))
            yield slice(start, start + step)
        progress(_("Writing"), 1.0)


def kind_of(column: Column) -> Literal["numbers", "dates", "texts"]:
    if isinstance(column, Computed):
        return "numbers"
    if not isinstance(column, np.ndarray) or column.dtype.kind in "OTU":
        return "texts"
    return "dates" if column.dtype.kind == "M" else "numbers"


def coarsest_unit(dates: NDArray[np.datetime64]) -> Literal["D", "s", "ms", "us", "ns"]:
    """The longest step in which all these dates are whole."""
    known = dates[~np.isnat(dates)]
    for unit in ("D", "s", "ms", "us"):
        if (known.astype(f"datetime64[{unit}]") == known).all():
            return unit
    return "ns"
