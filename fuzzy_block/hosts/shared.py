"""What the adapters have in common."""

import math
import numbers
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
lazy from matplotlib import pyplot
lazy from matplotlib.figure import Figure

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.companions.clusters import Found, HasClusters
from fuzzy_block.properties import PROPERTIES, Properties, checked
lazy from fuzzy_block.plotting.figure import scatter_figure

PERIOD = 0.1
DEFAULTS = Properties()


@contextmanager
def needs(requirement: str) -> Iterator[None]:
    """Wraps the imports of a host, to say what to install if it is missing or too old."""
    try:
        yield
    except ImportError as error:
        advice = _('This adapter needs {requirement}. Install it with: pip install "{requirement}"')
        raise ImportError(advice.format(requirement=requirement), name=error.name) from error


def edited(settings: Mapping[str, object]) -> dict[str, Any]:
    """The properties that were set. A host's editor passes them all, blank or untouched."""
    given = {name: value for name, value in settings.items() if value is not None}
    arrays = [name for name in ("x_data", "y_data") if name in given]
    # Typed points stay whole and in force; without them, a file name selects the file.
    typed = not all(_is_default(name, given[name]) for name in arrays)
    kept = [*arrays, "input_mode"] if typed else []
    return {n: v for n, v in given.items() if n in kept or not _is_default(n, v)}


def _is_default(name: str, value: object) -> bool:
    try:
        return name in PROPERTIES and checked(name, value) == getattr(DEFAULTS, name)
    except FuzzyBlockError:
        return False  # whoever takes the property explains


def checked_period(period: object) -> float:
    if isinstance(period, numbers.Real) and 0 < float(period) < math.inf:
        return float(period)
    raise FuzzyBlockError(
        _("expected a time > 0; got {value}").format(value=repr(period)), "period"
    )


def x_and_y(centers: Floats) -> list[Floats]:
    """The first two coordinates of the centres; y is zero if there is only one."""
    return [*centers.T, np.zeros(len(centers))][:2]


def warn(note: str, category: type[Warning] = UserWarning) -> None:
    """A host has no place for a result's notes, so they become warnings at the user's line."""
    warnings.warn(note, category, skip_file_prefixes=(str(Path(__file__).parent),))


class Fitted(HasClusters):
    """What a simulator's block shows of its clusters, apart from its ports."""

    def _take(self, found: Found) -> None:
        self._found = found
        for note in self.result.notes if self.result else ():
            warn(note)

    @property
    def U(self) -> Floats | None:
        """The N x C membership matrix of an iterative algorithm."""
        return self.result.memberships if self.result and self.J is not None else None

    @property
    def J(self) -> float | None:
        """The objective function of an iterative algorithm."""
        return self.result.objective if self.result else None

    def scatter(self) -> Figure:
        """The points and centres as a pyplot figure, for `plt.show()` or `savefig`."""
        if not self.result:
            raise FuzzyBlockError(_("A model holds no points, so there is no scatter to show."))
        figure = scatter_figure(self.result)
        figure.set_dpi(pyplot.rcParams["figure.dpi"])
        pyplot.figure(FigureClass=lambda **options: figure)  # type: ignore[arg-type]
        return figure
