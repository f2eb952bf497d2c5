"""What every model has: named columns, a file, and a way out of Python."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from numpy.typing import ArrayLike
from pydantic import Field

from fuzzy_block.data.reading import PointTable
from fuzzy_block.data.writing import PathName
from fuzzy_block.models.columns import matched_table
from fuzzy_block.models.plain import Kinded, require
lazy from fuzzy_block.export import Exported, export_model
lazy from fuzzy_block.models.storage import save_model


@dataclass(frozen=True, eq=False)
class Model(Kinded):
    """What was learned from a table, without the table."""

    names: tuple[str, ...]  # of the columns that it takes, in order
    named: bool  # they come from a header or a frame, and are not x, y, x1…
    # Where they were in the file that it was fitted to, from 1.
    column_numbers: tuple[Annotated[int, Field(ge=1)], ...] = field(default=(), kw_only=True)

    @property
    def columns(self) -> tuple[str, ...] | tuple[int, ...] | None:
        """The `columns` to read from a file for it: names, or else numbers, if it has either."""
        distinct = self.named and len(set(self.names)) == len(self.names)
        return self.names if distinct else self.column_numbers or None

    def save(self, path: PathName) -> None:
        """Write it as JSON for `load_model`, all or nothing."""
        save_model(self, path)

    def export(self, path: PathName, **options: Any) -> Exported:
        """Write it as C source, an FMU or a .fis; the suffix decides."""
        return export_model(self, path, **options)

    def table_of(
        self, points: ArrayLike | PointTable, *, skip_incomplete: bool = False
    ) -> PointTable:
        """The model's columns of `points`, by name if both have names."""
        return matched_table(points, self.names, self.named, skip_incomplete=skip_incomplete)

    def check(self) -> None:
        """Raise a FuzzyBlockError if the fields, read from a file, do not fit together."""
        require("names", self.names)
        require("column_numbers", len(self.column_numbers) in (0, len(self.names)))
