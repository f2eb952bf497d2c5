"""Memory for the temporary arrays of a chunk, used again by the next chunk.

Allocators hand large freed blocks back to the system, and getting one again costs a page fault
for every 4 kB: more than the arithmetic that is done on it.
"""

import math
import threading
import weakref
from collections import defaultdict

import numpy as np

from fuzzy_block.common.arrays import Floats

_SMALL = 2**13  # values; allocators keep blocks under 128 kB themselves
_LARGE = 2**20  # values; more is no chunk, and is not worth holding on to
_CACHE_LINE = 64


class _Spares(threading.local):
    """Free blocks by their size. Each thread has its own, still warm in its core's cache."""

    def __init__(self) -> None:
        self.by_size: defaultdict[int, list[memoryview]] = defaultdict(list)


_spares = _Spares()


def work_array(*shape: int) -> Floats:
    """`np.empty(shape)`, whose memory is used again once it and all its views are gone."""
    count = math.prod(shape)
    if not _SMALL < count <= _LARGE:
        return np.empty(shape)
    size = 8 << (count - 1).bit_length()
    spares = _spares.by_size[size]
    block = spares.pop() if spares else _aligned(size)
    owner = np.frombuffer(block, count=count)  # every view of it keeps it alive
    weakref.finalize(owner, spares.append, block).atexit = False
    return owner.reshape(shape)


def _aligned(size: int) -> memoryview:
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :].data
