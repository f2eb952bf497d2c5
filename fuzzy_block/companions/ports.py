"""Which centre goes on which port, as the centres move."""

from collections import deque

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.results import Result

# A centre has stayed if it moved less than this share of the way to its nearest neighbour.
_STAYED = 0.25
# A fit is settled if its scatter is within this factor of the lowest in recent fits.
_SETTLED = 1.2


def matched(centers: Floats, ports: Floats, unit: Floats) -> tuple[Ints, Ints]:
    """Pairs (port, centre) by assignment, with distances in `unit` per axis.

    Centres that stayed keep their ports. The others take the least squared movement, which
    keeps their arrangement when they all shift together.
    """
    ports = ports / unit
    moves, gaps = cdist(ports, centers / unit), cdist(ports, ports)
    np.fill_diagonal(gaps, np.inf)
    stayed = moves < _STAYED * gaps.min(axis=1, keepdims=True)
    cost = (moves / (moves.max() or 1.0)) ** 2 / len(ports) - stayed
    pairs: tuple[Ints, Ints] = linear_sum_assignment(cost)
    return pairs


class Landmarks:
    """Recent fits, to tell where the ports were before a jump.

    While a jump passes through the window, the window holds more regimes than there are
    clusters, and centres slide from one regime to the next. Following them step by step would
    leave even a regime that never moved on another port. Such fits have a high scatter, so the
    ports are matched to the last fit that had not.
    """

    def __init__(self, length: int) -> None:
        self._fits: deque[tuple[Floats, Floats]] = deque(maxlen=length)

    def add(self, ports: Floats, fit: Result) -> None:
        scatter = np.mean((fit.points - fit.centers[fit.labels]) ** 2, axis=0)
        self._fits.append((ports, scatter))

    def settled(self, latest: Floats, unit: Floats) -> Floats:
        """The ports at the last settled fit; `latest` if no jump has come since."""
        scatters = np.array([np.sum(scatter / unit / unit) for _ports, scatter in self._fits])
        if not self._fits or scatters[-1] <= _SETTLED * scatters.min():
            return latest
        return self._fits[np.flatnonzero(scatters <= _SETTLED * scatters.min())[-1]][0]
