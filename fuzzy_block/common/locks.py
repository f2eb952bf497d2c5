"""Locks that a host may fork around."""

import os
import threading
from contextlib import suppress


def fork_safe_lock() -> threading.RLock:
    """A lock that a fork waits for, so that no child finds it held by a thread that is gone.

    Make it once, at import. While holding it, take only locks that were made before it.
    """
    lock = threading.RLock()

    def release() -> None:
        with suppress(RuntimeError):  # it was made while the fork waited for another lock
            lock.release()

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=release, after_in_child=release)
    return lock
