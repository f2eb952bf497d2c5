"""What the companions accept on their inputs."""

import math

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_MAGNITUDE


def as_point(signal: ArrayLike, dimensions: int) -> Floats | None:
    """One value per coordinate, or None if the signal is lost: NaN, infinite or overflowing."""
    point = np.asarray(signal, float).ravel()
    if len(point) != dimensions:
        reason = _("The input needs one value per coordinate: {expected}, not {found}.")
        raise FuzzyBlockError(reason.format(expected=dimensions, found=len(point)))
    # On a few values this is several times quicker than any NumPy reduction.
    return point if math.hypot(*point.tolist()) <= MAX_MAGNITUDE else None
