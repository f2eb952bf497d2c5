"""What the adapters have in common."""

import math
import numbers
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.properties import PROPERTIES, Properties, checked
from fuzzy_block.results import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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


def edited(settings: Mapping[str, object]) -> dict[str, object]:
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


class Fitted:
    """What a simulator's block shows of its clusters, apart from its ports."""

    result: Result

    def _adopt(self, result: Result) -> None:
        """A simulator has no place for the notes, so they become warnings."""
        self.result = result
        for note in result.notes:
            warnings.warn(note, stacklevel=3)

    @property
    def U(self) -> Floats | None:
        """The N x C membership matrix of an iterative algorithm."""
        return None if self.J is None else self.result.memberships

    @property
    def J(self) -> float | None:
        """The objective function of an iterative algorithm."""
        return self.result.objective

    def scatter(self) -> Figure:
        """The points and centres as a pyplot figure, for `plt.show()` or `savefig`."""
        from matplotlib import pyplot

        from fuzzy_block.plotting.figure import scatter_figure

        figure = scatter_figure(self.result)
        figure.set_dpi(pyplot.rcParams["figure.dpi"])
        pyplot.figure(FigureClass=lambda **options: figure)  # type: ignore[arg-type]
        return figure
