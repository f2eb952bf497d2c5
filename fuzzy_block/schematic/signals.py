"""What wires carry: a PointTable, whose rows are samples and whose columns are signals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, _, ngettext
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models import Model
lazy from fuzzy_block.plotting.wording import whole


class Column(NamedTuple):
    name: str
    values: Any  # numbers, datetime64 or texts
    ours: bool = False  # the name is not the user's, so it is translated on the screen

    @property
    def title(self) -> str:
        return _(self.name) if self.ours else self.name


@dataclass(frozen=True, eq=False)
class Signal(PointTable):
    """Values that a block worked out for each row of a table."""

    result: Any = None  # what they came from

    @classmethod
    def beside(cls, table: PointTable, values: Floats, names: Iterable[str], result: Any) -> Self:
        return cls(
            values if values.ndim == 2 else values[:, None],
            tuple(names),
            table.lines,
            named=True,
            times=table.times,
            time_name=table.time_name,
            written_times=table.written_times,
            result=result,
        )


class Regimes(Signal):
    """Each row's cluster, from 1 in port order; 0 where it is unlike all of them."""


class Memberships(Signal):
    """A column for each cluster."""


class Novelty(Signal):
    """Above 1 where a row is unlike anything in the training log."""


def columns_of(signals: Iterable[PointTable]) -> list[Column]:
    """Side by side, each after its time unless that is the time of the one before."""
    columns, times = [], None
    for signal in signals:
        if signal.times is not None and (times is None or not np.array_equal(signal.times, times)):
            times = signal.times
            written = times if signal.written_times is None else signal.written_times
            columns.append(Column(signal.time_name or N_("time"), written, not signal.time_name))
        ours = isinstance(signal, Regimes | Novelty)
        columns += [Column(*pair, ours) for pair in zip(signal.names, signal.values.T, strict=True)]
        if isinstance(signal, Regimes):
            columns += _names(signal)
    return columns


def for_model(signal: PointTable, model: Model) -> PointTable:
    """A model of a log with no header takes the same columns of another, by their numbers."""
    wanted, present = model.column_numbers, signal.column_numbers
    if model.columns != wanted or len(wanted) >= len(present) or not set(wanted) <= set(present):
        return signal
    values = signal.values[:, [present.index(number) for number in wanted]]
    return replace(signal, values=values, names=model.names, column_numbers=wanted)


def size_of(signals: Sequence[PointTable]) -> str:
    """Such as "8 signals · 2880 rows"."""
    width, rows = sum(len(s.names) for s in signals), max(len(s.values) for s in signals)
    return " · ".join(
        [
            ngettext("{count} signal", "{count} signals", width).format(count=width),
            ngettext("{count} row", "{count} rows", rows).format(count=whole(rows)),
        ]
    )


def _names(regimes: Regimes) -> list[Column]:
    """A column of the regimes' names, if the user gave any."""
    result = regimes.result
    if not result.has_cluster_names:
        return []
    names = np.array([*result.cluster_names, ""], object)
    return [Column(N_("name"), names[result.labels], ours=True)]
