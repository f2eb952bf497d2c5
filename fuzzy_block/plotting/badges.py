"""Where the numbered marks of the centres go."""

from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints

PIN_DIAMETER = 6.0  # of the plain mark of a centre whose number is elsewhere, or has no room

_FEW, _MOST_NUMBERED = 30, 150
_MINOR_SHARE = 0.05  # of the largest cluster in view
_SIDESTEPS = np.array([1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j, 1.5j, 1.5, -1.5, -1.5j])


class Badges(NamedTuple):
    """All lengths are in logical pixels."""

    numbered: dict[int, tuple[float, float]]  # by cluster, where its number is
    pinned: Ints  # the clusters in view whose number is not on the centre itself
    diameter: float

    def font_size(self, cluster: int) -> float:
        return self.diameter * (0.58, 0.54, 0.45, 0.35)[len(str(cluster + 1)) - 1]


def place_badges(centers: Floats, sizes: Ints, width: float, height: float) -> Badges:
    """Number the C x 2 centres that are in view; a number steps aside rather than hide one.

    Among many centres, those of the minor clusters get their numbers on zooming in.
    """
    in_view = major = np.flatnonzero(((centers >= 0) & (centers <= (width, height))).all(axis=1))
    if len(in_view) > _FEW:
        major = in_view[sizes[in_view] >= _MINOR_SHARE * sizes[in_view].max()]
    digits = len(str(major.max(initial=0) + 1))
    diameter = max(float(np.interp(len(major), (10, 60), (24, 18))), 6.0 * digits + 2)
    if len(major) > _MOST_NUMBERED:
        return Badges({}, in_view, diameter)
    places = centers[major] @ np.array([1, 1j])
    gaps = np.abs(places[:, None] - places) + np.diag(np.full(len(places), np.inf))
    crowded = (gaps < 0.8 * diameter).any(axis=1)
    numbered = dict(zip(major[~crowded].tolist(), places[~crowded], strict=True))
    for cluster, place in zip(major[crowded].tolist(), places[crowded], strict=True):
        options = place + diameter * _SIDESTEPS
        room = np.abs(options[:, None] - [*places, *numbered.values()]).min(axis=1)
        margins = np.min(
            [options.real, options.imag, width - options.real, height - options.imag], 0
        )
        room[margins < diameter / 2] = 0
        if room.max() >= diameter:
            numbered[cluster] = options[(room >= diameter).argmax()]
    spots = {cluster: (place.real, place.imag) for cluster, place in numbered.items()}
    return Badges(spots, np.setdiff1d(in_view, major[~crowded]), diameter)
