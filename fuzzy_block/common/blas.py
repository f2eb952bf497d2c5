"""Holds NumPy's BLAS to one thread while we work, and hands it back to the host as it was.

A BLAS that threads splits its sums by the number of threads, which changes their last bits.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

from fuzzy_block.common.locks import fork_safe_lock

type _Counts = list[tuple[LibController, int]]

_lock = fork_safe_lock()
_users: list[int] = []  # the thread of each piece of work under way
_owed: _Counts = []  # process-wide counts, which the last user gives back


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    user = threading.get_ident()
    with _lock:
        own, common = _libraries()
        owed_here = _lowered(own)
        if not _users:
            _owed[:] = _lowered(common)
        _users.append(user)
    try:
        yield
    finally:
        with _lock:
            _users.remove(user)
            _set(owed_here)
            _repay_if_idle()


@cache
def _libraries() -> tuple[list[LibController], list[LibController]]:
    """Those whose count threadpoolctl sets for the calling thread, and for the whole process."""
    found = ThreadpoolController().select(user_api="blas").lib_controllers
    own = [
        library
        for library in found
        if library.internal_api == "mkl"
        or (library.internal_api == "openblas" and library.threading_layer == "openmp")
    ]
    return own, [library for library in found if library not in own]


def _lowered(libraries: Iterable[LibController]) -> _Counts:
    before = [(library, count) for library in libraries if (count := library.num_threads) != 1]
    _set([(library, 1) for library, _count in before])
    return before


def _set(counts: _Counts) -> None:
    # threadpoolctl lets only the first thread that sets OpenBLAS's count change it again, and
    # silently ignores the rest. Here the last to leave must, so no thread keeps that right.
    for library, count in counts:
        OpenBLASController.clear_controlling_thread(force=True)
        library.set_num_threads(count)
        OpenBLASController.clear_controlling_thread(force=True)


def _repay_if_idle() -> None:
    if not _users:
        _set(_owed)
        _owed.clear()


def _forget_other_threads() -> None:
    _users[:] = [user for user in _users if user == threading.get_ident()]
    _repay_if_idle()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
