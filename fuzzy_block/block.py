"""The block itself: properties in, ports and parameters out."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fuzzy_block.api import cluster_table
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading import PointTable, as_table, read_table
from fuzzy_block.properties import Properties, changed
from fuzzy_block.results import Result
lazy from fuzzy_block.gui.scatter import show_scatter
lazy from fuzzy_block.gui.scatter.window import ScatterWindow

PORTS = ("x", "y")
PARAMETER_LABELS = {"U": N_("Membership matrix"), "J": N_("Objective function")}

_SMALL_FILE = 2**20


class FuzzyClusteringBlock:
    """A source block whose `x` and `y` ports carry the coordinates of the cluster centres.

    `run` may be called on a worker thread while `update` is called on another: a result is
    stored with the settings that made it, and served only while they are current.
    """

    inputs: Mapping[str, Floats] = frozendict()

    def __init__(self, **properties: object) -> None:
        self._properties = changed(Properties(), properties)
        self._read: tuple[object, PointTable] | None = None
        self._clustered: tuple[object, Result] | None = None
        # Each is called after every applied update, on the thread that made it.
        self.observers: list[Callable[[], object]] = []

    @property
    def properties(self) -> Properties:
        return self._properties

    def update(self, **changes: object) -> None:
        """Change some properties, all or nothing."""
        self._properties = changed(self._properties, changes)
        for observer in tuple(self.observers):
            observer()

    def visible_properties(self) -> list[str]:
        return self._properties.visible()

    def read_points(self, progress: Progress = no_progress) -> PointTable:
        return self._points(self._properties, progress)

    def run(self, progress: Progress = no_progress) -> Result:
        """The result for the current properties and data, computed unless it is at hand."""
        properties, last = self._properties, self._clustered
        self._clustered = None
        table = self._points(properties, progress)
        job = (table, properties.for_stage("method"), properties.for_stage("algorithm"))
        if last is None or last[0] != job:
            last = None  # frees the stale result before the next one is built
            last = (job, cluster_table(table, properties, progress))
        self._clustered = last
        return last[1]

    @property
    def outputs(self) -> Mapping[str, Floats]:
        return port_values(self.run())

    @property
    def parameters(self) -> Mapping[str, Any]:
        """U and J for the iterative algorithms; otherwise empty."""
        return _Parameters(self.run())

    def show_scatter(self, *, wait: bool = False) -> ScatterWindow:
        """Open or raise this block's scatter window. In a script, `wait` until it is closed."""
        return show_scatter(self, wait=wait)

    def _points(self, properties: Properties, progress: Progress) -> PointTable:
        options, last = properties.for_stage("reading"), self._read
        from_file = properties.input_mode == "file"
        version = _version(properties.file_name) if from_file else None
        source = (properties.for_stage("input"), options, version)
        if last is None or last[0] != source:
            last = self._read = None
            if not from_file:
                table = typed_points(properties)
            elif properties.file_name:
                table = read_table(properties.file_name, progress=progress, **options)
            else:
                raise FuzzyBlockError(_("choose the file to read"), "file_name")
            last = self._read = (source, table)
        return last[1]


def port_values(result: Result) -> Mapping[str, Floats]:
    return frozendict(zip(PORTS, result.centers.T, strict=False))


def typed_points(properties: Properties) -> PointTable:
    x, y = properties.x_data, properties.y_data
    if len(x) != len(y):
        reason = _("the arrays differ in length: x_data has {x} values and y_data has {y}")
        raise FuzzyBlockError(reason.format(x=len(x), y=len(y)), "y_data")
    return as_table(np.column_stack([x, y]))


def _version(file_name: str) -> object:
    """Something that changes whenever the file does."""
    path = Path(file_name)
    try:
        status = path.stat()
        # A small file can be rewritten within one tick of the file system's clock.
        small = path.is_file() and status.st_size <= _SMALL_FILE
        checksum = zlib.crc32(path.read_bytes()) if small else None
    except OSError, ValueError:
        return object()  # equals nothing, so the reader runs and explains
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, checksum


class _Parameters(Mapping[str, Any]):
    """Read-only, and builds U only when U is asked for."""

    def __init__(self, result: Result) -> None:
        self._result = result
        iterative = "objective" in result.offers
        self._attributes = {"U": "memberships", "J": "objective"} if iterative else {}

    def __getitem__(self, name: str) -> Any:
        return getattr(self._result, self._attributes[name])

    def __contains__(self, name: object) -> bool:
        return name in self._attributes

    def __iter__(self) -> Iterator[str]:
        return iter(self._attributes)

    def __len__(self) -> int:
        return len(self._attributes)

    def __repr__(self) -> str:
        return repr(dict(self))
