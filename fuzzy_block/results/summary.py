"""What each regime is like, and how much of the time it takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fuzzy_block.common.arrays import Floats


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
    axes: tuple[int, int]  # the two columns on which they overlap least

    def __getitem__(self, index: Any) -> Any:
        return self.regimes[index]

    def __len__(self) -> int:
        return len(self.regimes)
