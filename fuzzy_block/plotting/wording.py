"""A result's numbers as people read them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.i18n import N_, _, ngettext
from fuzzy_block.common.text import printable
from fuzzy_block.data.writing.table import coarsest_unit
from fuzzy_block.results import Episode, Result
from fuzzy_block.results.tables import episode_rows

_MOST_TELLING = 4
# From how many seconds a duration is put this way, and its two units.
_DURATIONS = (
    (2 * 86_400, N_("{large} d {small} h"), 86_400, 3600),
    (3600, N_("{large} h {small} min"), 3600, 60),
    (60, N_("{large} min {small} s"), 60, 1),
)


def short_name(name: str, longest: int = 60) -> str:
    """A long name loses its middle, since its end has the number or the unit."""
    name = " ".join(printable(name).split())
    tail = max(longest // 3, 1)
    return name if len(name) <= longest else f"{name[: max(longest - tail - 1, 1)]}…{name[-tail:]}"


def whole(count: int) -> str:
    """Digit groups are split by a no-break space, which no language takes for a decimal mark."""
    return f"{count:,}".replace(",", "\N{NO-BREAK SPACE}") if count >= 10_000 else str(count)


def to_resolution(value: float, resolution: float) -> str:
    """`value` with just the digits that show a change of `resolution`."""
    places = max(0, math.ceil(-math.log10(resolution) - 1e-9))
    if (places <= 7 or abs(value) >= 1e-3) and abs(value) < 1e13 and resolution < 1e8:
        return f"{value:z.{places}f}"
    if abs(value) < resolution / 2:
        return "0"
    digits = math.floor(math.log10(abs(value)) + 1e-12) - math.floor(math.log10(resolution) + 1e-9)
    mantissa, exponent = f"{value:.{min(max(digits, 0), 16)}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def percent(share: float) -> str:
    """Neither a little nor nearly all is rounded to nothing or to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def duration(seconds: float) -> str:
    """Such as "2 h 05 min"."""
    for least, text, large, small in _DURATIONS:
        if (rounded := round(seconds / small) * small) >= least and seconds >= least - 0.5:
            return _(text).format(large=rounded // large, small=f"{rounded % large // small:02}")
    return _("{value} s").format(value=f"{seconds:.3g}")


def episode_duration(result: Result, length: float) -> str:
    """Without a time column, a duration is a number of rows."""
    return whole(round(length)) if result.times is None else duration(length)


def time_text(time: Any) -> str:
    if not isinstance(time, np.datetime64):
        return f"{time:.12g}"
    unit = coarsest_unit(np.array([time]))
    return str(np.datetime_as_string(time, "s" if unit == "D" else unit)).replace("T", " ")


def moment(result: Result, row: int) -> str:
    """When a row was logged: as its file says if that could be misread, or else its line."""
    if result.table.written_times is not None:
        return short_name(result.table.written_times[row])
    return str(result.lines[row]) if result.times is None else time_text(result.times[row])


def period(result: Result) -> str:
    if result.times is None:
        return ""
    start, end = (
        moment(result, int(row)) for row in (result.times.argmin(), result.times.argmax())
    )
    return f"{start} – {end}"


def episode_ends(result: Result, episode: Episode) -> tuple[str, str]:
    """When it starts and ends; without a time column, its first and last lines."""
    if result.times is None or result.table.written_times is not None:
        first, last = episode_rows(result, episode)
        return moment(result, first), moment(result, last)
    return time_text(episode.start), time_text(episode.end)


def given_name(result: Result, cluster: int) -> str:
    """Empty for a cluster that has only its number."""
    name = result.name_of(cluster)
    return "" if name == str(cluster + 1) else short_name(name)


def cluster_title(result: Result, cluster: int) -> str:
    """Such as "2 open": the number of its port, and its name."""
    return f"{cluster + 1 if cluster >= 0 else ''} {given_name(result, cluster)}".strip()


def telling_signals(result: Result) -> str:
    names = [short_name(name, 40) for name in result.summary.telling]
    if not names or len(result.names) == 1:
        return ""
    listed = "; ".join(names[:_MOST_TELLING] + ["…"] * (len(names) > _MOST_TELLING))
    return _("Told apart by: {names}").format(names=listed)


def no_episodes() -> str:
    return _("The clusters do not follow the time, so there are no episodes.")


def auto_chose(chosen: Mapping[str, float | str]) -> str:
    choices = ", ".join(
        f"{name} = {value if isinstance(value, str) else format(value, '.6g')}"
        for name, value in chosen.items()
    )
    return _("auto chose {choices}").format(choices=choices)


def counts(result: Result) -> str:
    """Such as "3 clusters · 150 points"."""
    clusters, points = result.n_clusters, result.data.count
    parts = [
        ngettext("{count} cluster", "{count} clusters", clusters).format(count=whole(clusters)),
        ngettext("{count} point", "{count} points", points).format(count=whole(points)),
    ]
    if noise := points - int(result.sizes.sum()):
        text = _("unknown: {count}") if "novelty" in result.offers else _("noise: {count}")
        parts.append(text.format(count=whole(noise)))
    return " · ".join(parts)


def algorithm_name(result: Result) -> str:
    """A saved model may come from an add-on that is not installed."""
    known = ALGORITHMS.get(result.algorithm)
    return _(known.label) if known else short_name(result.algorithm)


def convergence(result: Result) -> str:
    steps = result.iterations or 0
    if result.converged:
        text = ngettext("converged in {count} iteration", "converged in {count} iterations", steps)
    else:
        text = ngettext(
            "stopped after {count} iteration", "stopped after {count} iterations", steps
        )
    return text.format(count=steps)
