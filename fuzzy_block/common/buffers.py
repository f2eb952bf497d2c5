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
_BLOCKS = 6  # of one size: a pass has fewer arrays at once, so more are being kept by someone
_CACHE_LINE = 64


class _Store(threading.local):
    """By size, blocks and the array last made on each. They stay warm in this thread's core."""

    def __init__(self) -> None:
        self.blocks: defaultdict[int, list[tuple[memoryview, weakref.ref[Floats]]]]
        self.blocks = defaultdict(list)


_store = _Store()


def work_array(*shape: int) -> Floats:
    """`np.empty(shape)`, whose memory is used again once it and all its views are gone."""
    count = math.prod(shape)
    if not _SMALL < count <= _LARGE:
        return np.empty(shape)
    size = 8 << (count - 1).bit_length()
    blocks = _store.blocks[size]
    for place, (_block, user) in enumerate(blocks):
        if user() is None:
            block = blocks.pop(place)[0]
            break
    else:
        block = _aligned(size)
        del blocks[_BLOCKS - 1 :]
    owner = np.frombuffer(block, count=count)  # every view of it keeps it alive
    blocks.insert(0, (block, weakref.ref(owner)))
    return owner.reshape(shape)


def _aligned(size: int) -> memoryview:
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :].data
