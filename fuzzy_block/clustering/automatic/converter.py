"""The step of the converter that a signal came through.

Each level of a converter looks like a perfect cluster until it is spread over its step. The
states of a valve or a set point are few exact values too, and must stay as they are. Only time
tells the two apart: a converter flickers between its levels, and a plant holds its states.
"""

import numpy as np

from fuzzy_block.common.arrays import Floats

# More exact values than this are a converter's levels. Rows in time order show any flicker, so
# there the limit can be that of a selector with many positions.
_MOST_STATES = 3
_MOST_HELD_STATES = 16
_FLICKER = 0.02  # of the rows; rarer blips are spikes


def converter_step(before: Floats, values: Floats, after: Floats, *, in_order: bool) -> float:
    """From some readings and those of the rows around them; 0 for a smooth signal."""
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 0]
    if len(gaps) > len(values) / 4:
        return 0.0
    many = len(gaps) >= (_MOST_HELD_STATES if in_order else _MOST_STATES)
    step = _quantile(gaps, 0.25) if many else 0.0
    if in_order:
        step = max(step, _flicker(np.minimum(abs(values - before), abs(values - after))))
    return step


def _flicker(blips: Floats) -> float:
    """The least size of one-row excursions, if there is next to nothing between it and zero.

    It finds levels that a calibration has blurred into 31.98, 32 and 32.02, too.
    """
    large = blips[blips > _quantile(blips, 1 - _FLICKER) / 4]
    if len(large) < _FLICKER * len(blips):
        return 0.0
    step = _quantile(large, 0.25)
    between = np.count_nonzero((blips > step / 4) & (blips < step * 3 / 4))
    return step if between < len(large) / 10 else 0.0


def _quantile(values: Floats, share: float) -> float:
    place = int(share * len(values))
    return float(np.partition(values, place)[place])
