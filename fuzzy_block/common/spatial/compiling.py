"""One source for each kernel: interpreted on small jobs, compiled by Numba on large ones.

Importing Numba, let alone compiling, takes longer than Python needs for a few thousand points.
A kernel therefore uses only loops, numbers and indexing of the arrays it is given. Numba's cache
watches only a kernel's own file: delete `__pycache__` after editing a helper in another.
"""

import threading
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

# Without reference counts a kernel cannot allocate, but it compiles and runs much sooner.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}

# Steps that may be interpreted, about a second's worth; past them, compiling is the better bargain.
_ALLOWANCE = 5e6

_new_helpers: list[Callable[..., Any]] = []
_lock = threading.Lock()
_spent: Counter[int] = Counter()


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that kernels call."""
    _new_helpers.append(function)
    return function


def worth_compiling(variant: int, steps: int) -> bool:
    """Whether to compile a variant of the kernels for a job of about this many steps."""
    _spent[variant] += steps
    return _spent[variant] > _ALLOWANCE


def prepare[Function: Callable[..., Any]](kernel: Function, compiled: bool) -> Function:
    with _lock:
        return _compile(kernel) if compiled else partial(_interpret, kernel)  # type: ignore[return-value]


@cache
def _compile(kernel: Callable[..., Any]) -> Any:
    import numba.extending

    while _new_helpers:
        numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_new_helpers.pop())
    try:
        return numba.njit(kernel, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # no folder for the cache can be written
        return numba.njit(kernel, nogil=True, **_OPTIONS)


def _interpret(kernel: Callable[..., Any], *arguments: object) -> Any:
    return kernel(*map(_plain, arguments))


def _plain(value: Any) -> object:
    """Arrays as memory views, whose items are Python numbers: quicker than NumPy's scalars."""
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(_plain, value))
    return value.data if isinstance(value, np.ndarray) else value
