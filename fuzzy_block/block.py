"""The block itself: properties in, ports and parameters out."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from fuzzy_block.cache import Cache
from fuzzy_block.common.arrays import Floats, read_only
from fuzzy_block.common.i18n import N_
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.properties import Properties, changed
from fuzzy_block.results import Result
lazy from fuzzy_block.gui.scatter import show_scatter
lazy from fuzzy_block.gui.scatter.window import ScatterWindow

PORTS = ("x", "y")
PARAMETER_LABELS = {"U": N_("Membership matrix"), "J": N_("Objective function")}


class FuzzyClusteringBlock:
    """A source block whose `x` and `y` ports carry the coordinates of the cluster centres.

    `run` may be called on a worker thread while `update` is called on another.
    """

    inputs: Mapping[str, Floats] = frozendict()

    def __init__(self, **properties: object) -> None:
        self._properties = changed(Properties(), properties)
        self.cache = Cache()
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

    def run(self, progress: Progress = no_progress) -> Result:
        """The result for the current properties and data, computed unless it is at hand."""
        return self.cache.result(self._properties, progress)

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


def port_values(result: Result) -> Mapping[str, Floats]:
    """The first two coordinates of the centres; with one column, y is zeros."""
    x, *others = result.centers.T
    return frozendict(x=x, y=others[0] if others else read_only(np.zeros_like(x)))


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
