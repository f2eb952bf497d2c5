"""Results as text for people, and as JSON for programs. Both take results by block name."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fuzzy_block.block import port_values
from fuzzy_block.clustering import ALGORITHMS, Result
from fuzzy_block.clustering.validity import INDICES
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable


def what_was_read(table: PointTable) -> str:
    line = _("Rows read: {rows}. Columns: {names}. Lines skipped above the data: {skipped}.")
    names = "; ".join(map(_printable, table.names))
    return line.format(rows=len(table.values), names=names, skipped=table.skipped_above)


def notes(results: Mapping[str, Result]) -> Iterator[str]:
    for name, result in results.items():
        for note in result.notes:
            text = f"{name}: {note}" if len(results) > 1 else note
            yield _("Note: {text}").format(text=_printable(text))


def as_text(results: Mapping[str, Result]) -> str:
    return "\n\n".join("\n".join(_lines(name, result)) for name, result in results.items())


def as_json(results: Mapping[str, Result]) -> str:
    """The first block's values at the top level; with several blocks, all of them as well."""
    objects = {name: _as_object(result) for name, result in results.items()}
    first = next(iter(objects.values()))
    return json.dumps(first | {"blocks": objects} if len(objects) > 1 else first, allow_nan=False)


def _as_object(result: Result) -> dict[str, Any]:
    values = {
        **port_values(result),
        "centers": result.centers,
        "J": result.objective,
        "algorithm": result.algorithm,
        "names": result.names,
        "rows": result.data.count,
        "sizes": result.sizes,
        "iterations": result.iterations,
        "converged": result.converged,
        "covariances": result.covariances,
        "sigmas": result.sigmas,
        "chosen": result.chosen,
        "validity_table": result.validity_table,
        "notes": result.notes,
    }
    return {key: _plain(value) for key, value in values.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _lines(name: str, result: Result) -> Iterator[str]:
    title = _(ALGORITHMS[result.algorithm].label)
    yield f"{_printable(name)}: {title}" if name else title
    if table := result.validity_table:
        indices = list(next(iter(table.values())))
        rows = [[str(count), *(f"{row[i]:.4g}" for i in indices)] for count, row in table.items()]
        yield from _aligned([["C", *(INDICES[index].short for index in indices)], *rows])
    for key, value in result.chosen.items():
        yield _("auto chose {name} = {value:.6g}").format(name=key, value=value)
    # Enough digits to tell centres apart on an axis far from zero, such as timestamps.
    data = result.data
    reach = np.maximum(abs(data.low), abs(data.high)) + 1e-300
    lost = np.log10(reach / np.maximum(data.high - data.low, reach * 1e-9)).clip(0).astype(int)
    rows = [
        [str(j + 1), *(f"{v:.{6 + n}g}" for v, n in zip(center, lost, strict=True)), str(size)]
        for j, (center, size) in enumerate(zip(result.centers, result.sizes, strict=True))
    ]
    yield from _aligned([[_("Centre"), *map(_printable, result.names), _("Points")], *rows])
    if result.leaves_noise:
        yield _("Noise points: {count}").format(count=data.count - int(result.sizes.sum()))
    if result.objective is not None:
        line = _("J = {objective:.8g}; iterations: {count}")
        yield line.format(objective=result.objective, count=result.iterations)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))


def _printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
