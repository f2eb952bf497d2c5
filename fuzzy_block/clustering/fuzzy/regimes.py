"""Whether a fit still has the regimes that the survey saw."""

import numpy as np

from fuzzy_block.clustering.dataset import Regimes
from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.models.norms import Euclidean

_DRAGGED = 0.25  # of the way to the next regime, which moves their border by an eighth
_STRAYED = 0.05  # of a regime's points; transients alone are a few in a hundred


class KnownRegimes:
    """Two or more regimes, in the scaled units of a run."""

    def __init__(self, regimes: Regimes, frame: Frame) -> None:
        self._stretch = frame.stretch / frame.stretch.max()
        self._centers = frame.working(regimes.real.T).T * self._stretch
        self._radius = np.linalg.norm(regimes.noise[frame.axes] / frame.map.unit * self._stretch)

    def have_centers(self, model: Prototypes) -> bool:
        return len(set(self._owners(model))) == len(self._centers)

    def keep_their_centers(self, model: Prototypes) -> bool:
        """With one centre each, it must not have been dragged out of its regime towards another."""
        if model.count > len(self._centers):
            return self.have_centers(model)
        offsets = distances(model.centers * self._stretch, self._centers).min(axis=0)
        gaps = np.partition(distances(self._centers, self._centers), 1)[:, 1]
        return bool((offsets <= np.maximum(_DRAGGED * gaps, self._radius)).all())

    def keep_their_points(self, start: Prototypes, model: Prototypes, sample: Points) -> bool:
        """A cluster with a shape can reach into another regime without moving its centre."""
        owners, count = self._owners(start), len(self._centers)
        before, after = (
            owners[fit.norm.measure(sample.rows).distances.argmin(axis=0)] for fit in (start, model)
        )
        strayed = sample.weighted((before != after).astype(float))
        changes = np.bincount(before, strayed, count) + np.bincount(after, strayed, count)
        return bool((changes <= _STRAYED * np.bincount(before, sample.weights, count)).all())

    def _owners(self, model: Prototypes) -> Ints:
        """The regime that each cluster's centre is in."""
        return np.asarray(distances(model.centers * self._stretch, self._centers).argmin(axis=1))


def distances(first: Floats, second: Floats) -> Floats:
    return np.sqrt(Euclidean(first).measure_coordinates(second.T).distances)
