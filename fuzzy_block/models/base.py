"""What every model has: named columns, a file, and a way out of Python."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.columns import matched_table
from fuzzy_block.models.plain import Plain


@dataclass(frozen=True, eq=False)
class Model(Plain):
    """What was learned from a table, without the table."""

    kind: ClassVar[str]  # what its file calls it

    names: tuple[str, ...]  # of the columns that it takes, in order
    named: bool  # they come from a header or a frame, and are not x, y, x1…

    def check(self) -> None:
        """Raise a ValueError if the fields, read from a file, do not fit together."""

    def table_of(self, points: ArrayLike | PointTable) -> PointTable:
        """The model's columns of `points`, by name if both have names."""
        return matched_table(points, self.names, self.named)
