"""One source for each kernel: interpreted on small jobs, compiled by Numba on large ones.

Importing Numba, let alone compiling, takes longer than Python needs for a few thousand points.
A kernel therefore uses only loops, numbers and indexing of the arrays it is given. Numba's cache
watches only a kernel's own file: delete `__pycache__` after editing a helper in another.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
lazy import numba
lazy from numba.extending import register_jitable

from fuzzy_block.common.i18n import _
from fuzzy_block.common.locks import fork_safe_lock
from fuzzy_block.common.progress import Progress, no_progress

type Kernel = Callable[..., Any]

_OPTIONS: frozendict[str, Any] = frozendict(no_cfunc_wrapper=True, error_model="numpy")
_ALLOWANCE = 1e6  # steps; Python takes about as long over them as Numba does to load its cache

_lock = fork_safe_lock()
_new_helpers: list[Kernel] = []
_loaded: dict[Kernel, dict[object, Kernel]] = {}  # by the types of the arguments


def helper[Function: Kernel](function: Function) -> Function:
    """Mark a function that kernels call."""
    _new_helpers.append(function)
    return function


def worth_compiling(steps: int) -> bool:
    return steps > _ALLOWANCE


def prepare[Function: Kernel](
    kernel: Function, compiled: bool, progress: Progress = no_progress
) -> Function:
    """The kernel, to be called with arguments of the same types each time."""
    if not compiled:
        return partial(_interpret, kernel)  # type: ignore[return-value]
    if kernel not in _loaded:
        progress(_("Compiling the search, which is slow only the first time"), 0.0)
    code = None

    def run(*arguments: object) -> Any:
        nonlocal code
        code = code or _load(kernel, arguments)
        return code(*arguments)

    return run  # type: ignore[return-value]


def _load(kernel: Kernel, arguments: tuple[object, ...]) -> Kernel:
    with _lock:  # or a forked child could inherit Numba's own locks, held
        while _new_helpers:
            register_jitable(forceinline=True, **_OPTIONS)(_new_helpers.pop())
        types, known = tuple(map(numba.typeof, arguments)), _loaded.setdefault(kernel, {})
        if types not in known:
            known[types] = _compile(kernel, types)
        return known[types]


def _compile(kernel: Kernel, types: object) -> Any:
    for damaged in (False, True):
        with suppress(Exception):  # a damaged cache can raise anything
            code = numba.njit(kernel, cache=True, nogil=True, **_OPTIONS)
            if damaged:
                code.recompile()  # with nothing compiled yet, this only empties the cache
            code.compile(types)
            return code
    return numba.njit([types], nogil=True, **_OPTIONS)(kernel)  # the cache cannot be written


def _interpret(kernel: Kernel, *arguments: object) -> Any:
    return kernel(*map(_plain, arguments))


def _plain(value: Any) -> object:
    """Arrays as memory views, whose items are Python numbers: quicker than NumPy's scalars."""
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(_plain, value))
    return value.data if isinstance(value, np.ndarray) else value
