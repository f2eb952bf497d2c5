"""Which centre goes on which port: a port belongs to a regime, and remembers where that was."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import linear_sum_assignment

from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.companions.regimes import UNMISTAKABLE, WindowRegimes, distances, least_gap

type Flags = NDArray[np.bool]

# A place is a port's regime if it is as near to its home as either of these allows.
_NOISE_STEPS = 1.5  # on every axis: 3.5 deviations, where two regimes would have no valley
_TERRITORY = 0.25  # of the least gap between homes: half the way to their border


@dataclass
class Ports:
    """The centres on C ports. A port is spare until a regime makes it its home.

    A port whose regime has left the window is held at its home until that regime returns, or
    until a new one finds no spare port.
    """

    centers: Floats  # C x d; NaN until there are any
    homes: Floats  # where each port's regime was last seen; before that its initial centre, or NaN
    owned: Flags
    held: Flags
    noise: Floats  # as last seen in a settled window; regimes that are not told apart swell it
    gap: float | Floats = 0.0  # the least between two homes, in the scales of the last review

    @classmethod
    def starting_at(cls, centers: Floats) -> Self:
        count, axes = centers.shape
        owned, held = np.zeros((2, count), bool)
        return cls(centers, centers.copy(), owned, held, np.full(axes, np.inf))

    def are_steady(self, centers: Floats) -> bool:
        """Whether there is a centre for every port, each within a deviation of its home."""
        if not all(self.owned) or any(self.held) or len(centers) < len(self.homes):
            return False
        return self.noise[0] < np.inf and bool((abs(centers - self.homes) <= self.noise / 2).all())

    def review(self, regimes: WindowRegimes, scales: Floats) -> None:
        """Give each regime its port, and hold the ports of absent ones."""
        reach, places = _NOISE_STEPS * np.minimum(self.noise, regimes.noise), regimes.places
        places = places[~np.tril(_within(places, places, reach), -1).any(axis=1)]
        moves = distances(np.where(np.isnan(self.homes), self.centers, self.homes), places, scales)
        owned, self.gap = self.owned[:, None], least_gap(self.homes[self.owned], scales)
        close = owned & _within(self.homes, places, reach)
        known = close | self._in_territory(moves)
        amid = owned & _within(self.homes, places, regimes.spread)
        settled = known.any(axis=0).all() or not owned.any()
        if settled and len(places) > 1 and not regimes.crowded:
            self.noise = regimes.noise

        # A regime takes its own port, or else a spare one, or else, if it is wholly new and the
        # window has room for it, that of an absent regime.
        claims = 3 * known + ~owned
        port, regime = _matched(moves, claims)
        new = ~(known | amid).any(axis=0) & (not regimes.crowded)
        if regimes.clarity(scales) < UNMISTAKABLE:  # then it must be as far off as the old one
            beside = distances(places, places[known.any(axis=0)], scales) < self.gap
            new &= ~beside.any(axis=1)
        taken = (claims[port, regime] > 0) | new[regime]
        port, regime = port[taken], regime[taken]
        self.free(close.any(axis=1))  # two homes may have turned out to be one regime
        self.homes[port], self.owned[port] = places[regime], True
        if self.owned.sum() == 1:  # one group alone may be a sweep, which all the ports share
            self.free(self.owned)

        self.gap = least_gap(self.homes[self.owned], scales)
        self.held = self.owned & ~amid.any(axis=1) & (not regimes.crowded)
        self.held[port] = False
        self.centers = read_only(np.where(self.held[:, None], self.homes, self.centers))

    def place(self, centers: Floats, scales: Floats) -> None:
        """Put each of up to C centres on the port of its regime, or else on the nearest."""
        if np.isnan(self.centers[0, 0]):
            self.centers = read_only(centers[np.sort(np.arange(len(self.held)) % len(centers))])
            return
        if self.are_steady(centers):
            self.centers = read_only(centers)
            return
        owned = self.owned[:, None]
        moves = distances(np.where(owned, self.homes, self.centers), centers, scales)
        claims = 2 * self._in_territory(moves) + ~self.held[:, None]
        port, center = _matched(moves, claims)
        moved = self.centers.copy()
        moved[port] = centers[center]
        self.centers = read_only(moved)

    def _in_territory(self, moves: Floats) -> Flags:
        return self.owned[:, None] & (moves <= _TERRITORY * self.gap)

    def free(self, ports: Flags) -> None:
        """Make these ports spare."""
        self.homes[ports], self.owned = np.nan, self.owned & ~ports


def _within(first: Floats, second: Floats, reach: Floats) -> Flags:
    """A x B: whether two places are within `reach` of each other on every axis."""
    return np.asarray((abs(first[:, None] - second) <= reach).all(axis=2))


def _matched(moves: Floats, claims: Ints) -> tuple[Ints, Ints]:
    """Pairs (port, place) with the most `claims`, and among those the least squared `moves`,
    which keeps the arrangement of places that all shift together."""
    moves = moves / (moves.max() * moves.size or 1.0)  # together, less than one claim
    pairs: tuple[Ints, Ints] = linear_sum_assignment(moves**2 - claims)
    return pairs
