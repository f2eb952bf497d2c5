"""Rules beside a table: what they give for each row, and what was measured there."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fuzzy_block.common.arrays import Floats, read_only
from fuzzy_block.common.i18n import N_, Message
from fuzzy_block.common.progress import Progress
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.rules import RuleModel

_MARGIN = 0.1  # of an input's range: so little beyond it is no extrapolation to speak of


@dataclass(frozen=True, eq=False)
class RuleResult:
    model: RuleModel
    table: PointTable  # the inputs, in the model's order
    modelled: Floats
    measured: Floats | None  # if the table has the target
    fitted: bool = False  # to this very table, so that `error` flatters and `model.error` holds

    @classmethod
    def of(
        cls, model: RuleModel, table: PointTable, progress: Progress, *, fitted: bool = False
    ) -> Self:
        """`table` has the model's inputs, and after them perhaps its target."""
        # A copy, since the table may share its memory with the caller's array.
        values, width = read_only(table.values.copy()), len(model.names)
        numbers = table.column_numbers[:width]
        inputs = replace(table, values=values[:, :width], names=model.names, column_numbers=numbers)
        measured = values[:, width] if values.shape[1] > width else None
        modelled = read_only(model.values_at(inputs.values, progress))
        return cls(model, inputs, modelled, measured, fitted)

    @property
    def chosen(self) -> dict[str, float | str]:
        return dict(self.model.chosen)

    @cached_property
    def error(self) -> float | None:
        """The RMSE on this table."""
        if self.measured is None:
            return None
        misses = abs(self.modelled - self.measured)
        largest = misses.max()  # squares could overflow
        return float(largest and largest * np.sqrt(np.mean((misses / largest) ** 2)))

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        low, high, values = self.model.low[:-1], self.model.high[:-1], self.table.values
        margin = _MARGIN * (high - low)
        beyond = (values < low - margin) | (values > high + margin)
        if not beyond.any():
            return self.table.messages
        rows = np.flatnonzero(beyond.any(axis=1))
        first, lines = rows[0], self.table.lines
        place = (
            Message(N_("row {number}"), number=first + 1)
            if lines is None
            else Message(N_("line {number}"), number=lines[first])
        )
        text = N_(
            "Rows beyond the range that the rules were fitted to: {count}, the first in {place} "
            "({name}). The modelled values there are guesses."
        )
        name = self.model.names[beyond[first].argmax()]
        return (*self.table.messages, Message(text, count=len(rows), place=place, name=name))

    @property
    def notes(self) -> list[str]:
        return [str(message) for message in self.messages]
