"""Logs of random plants, with the regime of each row known."""

import numpy as np
from scipy.signal import lfilter

from fuzzy_block.common.arrays import Floats, Ints


def plant_log(seed: int, *, colour: float = 0.0, lag: float = 3.0) -> tuple[Floats, Ints]:
    """Two to seven regimes, 7 deviations of the noise apart or more, among idle signals.

    The plant settles with a time constant of `lag` rows, and `colour` is the noise's correlation
    from row to row. Every signal has its own unit and zero.
    """
    random = np.random.default_rng([seed, 1])
    count, telling = int(random.integers(2, 8)), int(random.integers(1, 5))
    lattice = np.indices([count] * telling).reshape(telling, -1).T
    levels = random.permutation(lattice)[:count] * 10 + random.uniform(-1.5, 1.5, (count, telling))
    order = np.concatenate([random.permutation(count) for _round in range(4)])
    regimes = order.repeat(
        random.integers(60, 200, count)[order] + random.integers(0, 99, len(order))
    )
    rows, pole = len(regimes), np.exp(-1 / lag)

    def noise(columns: int) -> Floats:
        white = random.normal(size=(rows, columns))
        return np.asarray(lfilter([np.sqrt(1 - colour**2)], [1, -colour], white, axis=0))

    settling = lfilter([1 - pole], [1, -pole], levels[regimes] - levels[regimes[0]], axis=0)
    idle = [
        noise(1),
        noise(1) + 0.3 * noise(3),  # the three phases of a supply
        np.round(noise(1) / 1.5),  # a coarse converter
        np.linspace(0, 4, rows)[:, None] + noise(1),  # warming up
        random.standard_t(3, (rows, 1)),  # spikes
        np.ones((rows, 1)),
    ]
    present = [signal for signal in idle if random.random() < 0.5]
    signals = random.permuted(np.arange(telling + sum(part.shape[1] for part in present)))
    values = np.hstack([settling + noise(telling), *present])[:, signals]
    return (values + random.uniform(-50, 500, len(signals))) * 10 ** random.uniform(
        -3, 3, len(signals)
    ), regimes
