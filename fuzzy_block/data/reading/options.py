"""What the user has said about a file. The properties of the same names check the values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    columns: Sequence[int | str] | None = None
    time_column: int | str = "auto"
    sheet: str = ""
    header_line: int | Literal["auto", "none"] = "auto"
    last_line: int | Literal["auto"] = "auto"
    missing_values: Sequence[float] | Literal["auto", "none"] = "auto"
    decimal: str = "auto"
    encoding: str = "auto"
    skip_incomplete: bool = False
    # A column that is put last, whether `columns` has it or not, as a rule model needs.
    target: int | str = ""
    target_optional: bool = False  # whether the file may lack it
