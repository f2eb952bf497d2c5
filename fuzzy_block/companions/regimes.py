"""The regimes that one window of samples shows, whatever its units."""

import math

import numpy as np

from fuzzy_block.common.arrays import Floats
lazy from fuzzy_block.clustering.automatic.converter import converter_step
lazy from fuzzy_block.clustering.automatic.scales import learned_scales
lazy from fuzzy_block.clustering.automatic.survey import survey_for_count

_BRIEF = 5  # samples; fewer are a spike, as in the survey
_BODY = 0.9  # of a regime's samples; the rest may be the way in and out. 1.64 deviations of noise
_SETTLED = 0.02  # of the range of the known regimes: the usual band for a settling time
# Of `clarity`. At 2 the bodies of two regimes touch. A slowly wandering signal lingers in groups
# that reach about 3.2, as the temperatures in a pump's log do.
PARTED, UNMISTAKABLE = 2.0, 3.5


class WindowRegimes:
    """The `places` of up to `count` regimes. If it is `crowded` with more, some are joined.

    By axis, `noise` is the step from one sample of a regime to the next, and `spread` is how far
    they lie from its place. A drift, or a regime that is not yet told apart, swells only `spread`.
    """

    def __init__(self, samples: Floats, count: int, seed: int, known: Floats) -> None:
        """The samples are in time order, and `known` are the places of earlier regimes."""
        # A converter's levels, and the ever finer tail of a noiseless transient, are no regimes.
        jitter = np.random.default_rng(seed).uniform(-0.5, 0.5, samples.shape)
        samples = samples + jitter * _converter_steps(samples)
        blurred = samples + jitter * (_SETTLED * np.ptp(known, axis=0) if len(known) else 0)
        groups, self.crowded, self._survey = [np.arange(len(samples))], False, None
        if np.ptp(samples, axis=0).any():
            survey = survey_for_count(np.ascontiguousarray(blurred.T), count + 1, seed, _no_tick)
            self.crowded = survey.real.count > count
            if self.crowded:
                survey = survey.limited_to(count)
            self._survey = survey._replace(asked=survey.real)
            drawn, labels = survey.real.sample.rows, survey.real.labels
            lasting = np.flatnonzero(np.bincount(labels) >= _BRIEF)
            groups = [drawn[labels == label] for label in lasting] or groups
        self.places = np.array([np.median(samples[rows], axis=0) for rows in groups])
        offsets = [blurred[rows] - place for rows, place in zip(groups, self.places, strict=True)]
        self._offsets = np.vstack(offsets)
        self.noise = _body(np.vstack([np.diff(part, axis=0, prepend=part[:1]) for part in offsets]))
        self.spread = _body(self._offsets)

    def clarity(self, scales: Floats) -> float:
        """The least gap between the regimes over their radius, in `scales` per axis."""
        radius = float(_body(np.hypot.reduce(self._offsets / scales, axis=1)))
        return least_gap(self.places, scales) / radius if radius else math.inf

    def scales(self) -> Floats:
        """The divisors that the clustering block would learn from these regimes."""
        axes = len(self.noise)
        return learned_scales(self._survey, axes) if self._survey else np.ones(axes)


def distances(first: Floats, second: Floats, scales: Floats) -> Floats:
    """A x B, in `scales` per axis."""
    return np.asarray(np.hypot.reduce((first[:, None] - second) / scales, axis=2, initial=0))


def least_gap(places: Floats, scales: Floats) -> float:
    """Between any two of them; 0 if there are fewer."""
    gaps = np.sort(distances(places, places, scales), axis=None)[len(places) :]
    return float(gaps[0]) if len(gaps) else 0.0


def _converter_steps(samples: Floats) -> list[float]:
    """The survey sees flicker only where it can tell that the rows are in time order, which one
    steady regime does not show."""
    padded = np.pad(samples.T, ((0, 0), (1, 1)), mode="edge")
    return [converter_step(row[:-2], row[1:-1], row[2:], in_order=True) for row in padded]


def _body(values: Floats) -> Floats:
    return np.asarray(np.sort(abs(values), axis=0)[int(_BODY * (len(values) - 1))])


def _no_tick() -> None:
    pass
