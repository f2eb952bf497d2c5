"""The stated limits, past which input is refused at once."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

lazy import psutil

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _

MAX_FILE_BYTES = 2 * 1024**3
MAX_COLUMNS = 1000
MAX_SHAPED_COLUMNS = 150  # a shape is 11,325 numbers there, and a step costs the cube of this
MAX_CLUSTERS = 2000
MAX_MAGNITUDE = 1e150  # squared distances must stay finite

_ALWAYS_FITS = 2**25  # less than the interpreter and NumPy have taken already
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
# By the controller's name, which cgroups v2 leaves empty: limit, usage, prefix in memory.stat.
_GROUP_FILES = frozendict(
    {
        "": ("memory.max", "memory.current", ""),
        "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    }
)


def require_memory(size: float, advice: str) -> None:
    """Refuse a job of `size` bytes that would swap or be killed; `advice` says what to change."""
    if size <= _ALWAYS_FITS:
        return
    free = min([psutil.virtual_memory().available, *_room_in_groups()])
    if size > free:
        shortage = _("This needs about {needed:.1f} GB of memory, but {free:.1f} GB is free.")
        raise FuzzyBlockError(f"{shortage.format(needed=size / 1e9, free=free / 1e9)} {advice}")


def _room_in_groups() -> Iterator[int]:
    """Bytes left under each cgroup limit on this process, such as a container's. Linux only."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_bytes().splitlines():
            _number, controller, path = line.decode(errors="surrogateescape").split(":", 2)
            if controller in _GROUP_FILES:
                # A parent's limit binds too, and a container may see its own group as the root.
                group = PurePosixPath(path.lstrip("/"))
                for folder in (group, *group.parents):
                    with suppress(OSError, ValueError):  # no such group, or its limit is "max"
                        yield _room(_GROUPS / controller / folder, *_GROUP_FILES[controller])


def _room(group: Path, limit: str, usage: str, prefix: str) -> int:
    room = int((group / limit).read_bytes()) - int((group / usage).read_bytes())
    counters = dict(map(str.split, (group / "memory.stat").read_text("ascii").splitlines()))
    # Cached files count as usage, but the kernel drops them before it kills.
    cached = sum(int(counters.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
    return max(0, room + cached)
