"""What each regime is like, and how much of the time it takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.results.signals import Signals
lazy from fuzzy_block.results.result import Result


class Regime(NamedTuple):
    cluster: int
    name: str
    center: Floats
    spread: Floats  # each signal's standard deviation over the cluster's points
    share: float  # of the time, 0 to 1
    duration: float  # of all its episodes: seconds, or rows without a time
    episodes: int
    size: int  # points


@dataclass(frozen=True, eq=False)
class Summary(Sequence[Regime]):
    """A regime for each cluster, in the order of the ports."""

    regimes: tuple[Regime, ...]
    unassigned: Regime | None  # noise, or what the model does not know
    separation: Floats  # the share of each signal's variance that the regimes explain
    telling: tuple[str, ...]  # the signals that tell the regimes apart, the best first
    axes: tuple[int, int]  # the most telling column and its best partner, ascending

    def __getitem__(self, index: Any) -> Any:
        return self.regimes[index]

    def __len__(self) -> int:
        return len(self.regimes)


def summarise(result: Result, signals: Signals, durations: Floats, episodes: Ints) -> Summary:
    """The `durations` and the counts of `episodes` are by cluster + 1."""
    centers, spreads = np.vstack([result.centers, signals.means[-1]]), signals.spreads
    shares, sizes = durations / durations.sum(), np.append(result.sizes, np.sum(result.labels < 0))
    unassigned, *regimes = (
        Regime(
            k,
            result.name_of(k),
            centers[k],
            spreads[k],
            float(shares[k + 1]),
            float(durations[k + 1]),
            int(episodes[k + 1]),
            int(sizes[k]),
        )
        for k in range(-1, result.n_clusters)
    )
    return Summary(
        tuple(regimes),
        unassigned if unassigned.size else None,
        signals.separation,
        tuple(result.names[axis] for axis in signals.telling),
        result.best_axes,
    )
