"""Array type names, and the guard that keeps a result from being edited in place."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.intp]


def read_only[Array: NDArray[Any]](array: Array) -> Array:
    array.flags.writeable = False
    return array
