"""Lets a host fork while another thread is in a run: no child finds a lock held for ever.

That goes for the locks of modules too. Most of this package and of its libraries loads lazily,
in the middle of a run, and Python has no public way to see or free those.
"""

import concurrent.futures.thread  # noqa: F401  (its fork hooks must not appear during a fork)
import os
import sys
import threading
import time
from collections.abc import Callable

_PACKAGE = __name__.partition(".")[0]
_PATIENCE = 30  # seconds; an import that takes longer is waiting for the fork itself

_locks: list[threading.RLock] = []
_forking = threading.local()  # `held`: the locks that this thread took for its fork


def fork_safe_lock() -> threading.RLock:
    """A lock that a fork waits for. Make it once, at import; its holder takes only older ones."""
    _locks.append(lock := threading.RLock())
    return lock


def _take_locks() -> None:
    """At a moment when no import of ours is under way, which may hold any library's locks."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        _forking.held = _locks[::-1]
        for lock in _forking.held:
            lock.acquire()
        importing = any(_is_ours(*each) for each in _others_imports().items())
        if (not importing and len(_forking.held) == len(_locks)) or time.monotonic() > deadline:
            return
        _release_locks()
        time.sleep(0.005)


def _release_locks() -> None:
    for lock in vars(_forking).pop("held", ()):
        lock.release()


def _start_child() -> None:
    _release_locks()
    # An import may have begun between the wait and the fork. The child does it afresh.
    for name in _others_imports():
        _module_locks().pop(name, None)
        if getattr(getattr(sys.modules.get(name), "__spec__", None), "_initializing", False):
            del sys.modules[name]


def _module_locks() -> dict[str, Callable[[], object]]:
    return getattr(sys.modules.get("_frozen_importlib"), "_module_locks", {})


def _others_imports() -> dict[str, int | None]:
    """The modules that other threads are importing, each with its thread if it has one yet."""
    owners = {name: getattr(lock(), "owner", None) for name, lock in _module_locks().copy().items()}
    return {name: owner for name, owner in owners.items() if owner != threading.get_ident()}


def _is_ours(name: str, thread: int | None) -> bool:
    """A fork does not wait for the host's own imports."""
    frame = sys._current_frames().get(thread or 0)
    while frame and not name.startswith(_PACKAGE):
        name, frame = frame.f_globals.get("__name__", ""), frame.f_back
    return name.startswith(_PACKAGE)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_take_locks, after_in_parent=_release_locks, after_in_child=_start_child
    )
