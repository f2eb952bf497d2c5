"""What a block keeps between runs, and when it is stale."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from fuzzy_block.api import cluster_table
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading import PointTable, as_table, read_table
from fuzzy_block.properties import FileProperties, Properties
from fuzzy_block.results import Result

_SMALL_FILE = 2**20  # bytes; its checksum takes under a millisecond


class Cache:
    """A block's last table, last result, and whatever else it wants `kept`.

    Each is stored with what made it, and served only for the same, so any thread may ask.
    """

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}
        self._clustered: tuple[object, Result] | None = None

    def kept[T](self, what: str, key: object, make: Callable[[], T]) -> T:
        """What was last made under this name, if that was for an equal key."""
        last = self._kept.get(what)
        if last is None or last[0] != key:
            last = None  # frees the stale one before the next is built
            self._kept.pop(what, None)
            last = self._kept[what] = (key, make())
        made: T = last[1]
        return made

    def table(self, properties: FileProperties, progress: Progress = no_progress) -> PointTable:
        """The typed points, or those of the file as it is now."""
        given, options = properties.for_stage("input"), properties.for_stage("reading")
        if isinstance(properties, Properties) and not properties.shows("file_name"):
            return self.kept("table", given, lambda: typed_points(properties))
        if not (name := properties.file_name):
            raise FuzzyBlockError(_("choose the file to read"), "file_name")
        source = (given, options, file_version(name))
        return self.kept("table", source, lambda: read_table(name, progress=progress, **options))

    def result(self, properties: Properties, progress: Progress = no_progress) -> Result:
        last, self._clustered = self._clustered, None
        table = self.table(properties, progress)
        job = (table, properties.for_stage("method"), properties.for_stage("algorithm"))
        if last is None or last[0] != job:
            last = None  # frees the stale result before the next one is built
            last = (job, cluster_table(table, properties, progress))
        result = last[1].reported(**properties.for_stage("report"))
        self._clustered = job, result
        return result


def file_version(file_name: str) -> object:
    """Something that stays equal until the file changes."""
    path = Path(file_name)
    try:
        status = path.stat()
        # A small file can be rewritten within one tick of the file system's clock.
        small = path.is_file() and status.st_size <= _SMALL_FILE
        checksum = zlib.crc32(path.read_bytes()) if small else None
    except OSError, ValueError:
        return object()  # equals nothing, so the reader runs and explains
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, checksum


def typed_points(properties: Properties) -> PointTable:
    x, y = properties.x_data, properties.y_data
    if len(x) != len(y):
        reason = _("the arrays differ in length: x_data has {x} values and y_data has {y}")
        raise FuzzyBlockError(reason.format(x=len(x), y=len(y)), "y_data")
    return as_table(np.column_stack([x, y]))
