"""Points as they were read, with what is needed to trace each one back to its source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import Message
from fuzzy_block.common.text import printable


@dataclass(frozen=True, eq=False)
class PointTable:
    values: Floats  # N x d, all finite
    names: tuple[str, ...]
    lines: Ints | None = None  # each point's 1-based line, if it came from a file
    skipped_above: int = 0  # lines of title, preamble and header
    skipped_incomplete: int = 0
    messages: tuple[Message, ...] = ()
    named: bool = False  # the names come from a header or a frame, and are not x, y, x1…
    times: NDArray[Any] | None = None  # datetime64 for dates; seconds for numbers and bare clocks
    time_name: str = ""
    written_times: Sequence[str] | None = None  # as the file has them, if their reading is a guess
    column_numbers: tuple[int, ...] = ()  # each column's 1-based number in its file

    @property
    def notes(self) -> list[str]:
        """What the user should know about how the file was understood."""
        return [str(message) for message in self.messages]


def excerpt(text: str) -> str:
    """Text from a file, cut short and with no control characters, for a message."""
    shown = printable(text.strip()[:61])
    return shown if len(shown) <= 60 else f"{shown[:59]}…"


def first_few(numbers: Sequence[int] | Ints) -> str:
    return ", ".join(map(str, numbers[:5])) + ", …" * (len(numbers) > 5)
