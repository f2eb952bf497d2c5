"""DataFrames and Series of pandas and polars, taken apart without importing either."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.data.reading.spellings import spelling_of
from fuzzy_block.data.reading.table import excerpt
from fuzzy_block.data.reading.times import Unreadable, as_stamps, read_stamps


class Frame(NamedTuple):
    cells: Any  # the signals, N x d
    labels: list[str]  # "" where a column has no name
    time: dict[str, Any]  # the fields of a PointTable that tell the time


def take_apart(points: Any, names: Collection[str]) -> Frame | None:
    """None for anything but a frame, a Series, or one point that maps `names` to its values."""
    if hasattr(points, "iter_columns"):
        columns = [(column.name, column) for column in points.iter_columns()]
    elif hasattr(points, "columns") and hasattr(points, "items"):
        columns = list(points.items())
    elif names and _is_one_point(points, names):
        columns = [(name, np.array([value])) for name, value in points.items()]
    elif hasattr(points, "name") and hasattr(points, "to_numpy"):
        columns = [(points.name, points)]
    else:
        return None
    numbered = all(type(label) is int and label == k for k, (label, _column) in enumerate(columns))
    labels = ["" if numbered or label is None else str(label) for label, _column in columns]
    timed = [k for k, (_label, column) in enumerate(columns) if _holds_time(column)]
    times = [_time(columns[k][1], labels[k]) for k in timed[:2]]
    index: Any = getattr(points, "index", None)
    if hasattr(index, "dtype") and _holds_time(index):
        times.insert(0, _time(index, "" if index.name is None else str(index.name)))
    time = _joined(*times[:2]) if len(times) > 1 else times[0] if times else {}
    kept = [k for k in range(len(columns)) if k not in timed] or timed
    if names and set(names) <= set(labels):
        kept = [k for k in kept if labels[k] in names] or kept
    arrays = [np.asarray(columns[k][1]) for k in kept]
    if not all(array.dtype.kind in "biuf" for array in arrays):
        arrays = [np.array(list(columns[k][1]), object) for k in kept]
    return Frame(np.array(arrays).T, [labels[k] for k in kept], time)


def _is_one_point(points: Any, names: Collection[str]) -> bool:
    if not (isinstance(points, Mapping) or hasattr(points, "keys")):
        return False
    is_the_column = len(names) == 1 and not any(name in points for name in names)
    keys = points.keys()
    return not is_the_column and all(isinstance(key, str) for key in keys) and not _holds_time(keys)


def _holds_time(column: Any) -> bool:
    first = np.asarray(column[:1] if hasattr(column, "dtype") else [])
    if first.dtype.kind in "biuf" or not first.size:
        return False
    text = str(first.flat[0])
    return first.dtype.kind in "mM" or (not text.isdecimal() and spelling_of(text) is not None)


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The first time, unless the two are a date and a clock."""
    kinds = {part["times"].dtype.kind: part["times"] for part in (first, second) if "times" in part}
    if len(kinds) < 2 or (kinds["M"] != kinds["M"].astype("datetime64[D]")).any():
        return first
    clock = np.round(kinds["f"] % 86_400 * 1e6).astype("timedelta64[us]")
    return {
        "times": kinds["M"] + clock,
        "time_name": f"{first['time_name']} {second['time_name']}",
        "messages": first.get("messages", ()) + second.get("messages", ()),
    }


def _time(column: Any, name: str) -> dict[str, Any]:
    zone = getattr(column.dtype, "tz", None) or getattr(column.dtype, "time_zone", None)
    values: NDArray[Any] = np.asarray(column, "datetime64[us]" if zone else None)
    time: dict[str, Any] = {"time_name": name or _("time")}
    try:
        if values.dtype.kind not in "mM":
            texts = "\n".join(str(value).replace("\n", " ") for value in values)
            stamps = as_stamps(texts, len(values))
            return time | read_stamps(stamps).fields(stamps)
        if np.isnat(values).any():
            raise Unreadable(int(np.isnat(values).argmax()))
    except Unreadable as fault:
        text = N_("The time “{text}” in row {row} cannot be read, so rows stand in for time.")
        return {
            "messages": (Message(text, text=excerpt(str(values[fault.row])), row=fault.row + 1),)
        }
    if values.dtype.kind == "m":
        return time | {"times": values / np.timedelta64(1, "s")}
    if zone and str(zone) != "UTC":
        time["messages"] = (Message(N_("Times are given in UTC.")),)
    return time | {"times": values.astype("datetime64[us]")}
