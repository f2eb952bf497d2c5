"""Clusters of the latest samples of a signal."""

import math
import numbers
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.api import cluster_table
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.arrays import Floats, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_COLUMNS, require_memory
from fuzzy_block.companions.ports import Landmarks, matched
from fuzzy_block.companions.signals import as_point
from fuzzy_block.data.reading import PointTable, as_table
from fuzzy_block.properties import PROPERTIES, Properties, changed
from fuzzy_block.results import Result

WINDOW, DIMENSIONS, REFIT_EVERY = 200, 2, 1
# The block's properties that apply: those of the iterative algorithms, for a fixed count.
LIVE_PROPERTIES = tuple(
    name for name in Properties().visible() if PROPERTIES[name].stage in ("method", "algorithm")
)

# A re-fit can stay in a minimum that the data have left, so a full search checks it this often
# per window, and whenever J has risen by this share since the last one.
_SEARCHES_PER_WINDOW = 10
_ALARMING_RISE = 0.25
# The search must lower J by this share to win, or the ports would flicker between equal fits.
_REAL_GAIN = 1e-3


class LiveClustering:
    """A fixed number of clusters of the last `window` samples, each centre on its own port.

    Call `sample` once per period. `centers` (C x d) holds the initial centres, or zeros, until
    the window has filled, and is then re-fitted after every `refit_every` samples.
    """

    def __init__(
        self,
        *,
        window: int = WINDOW,
        dimensions: int = DIMENSIONS,
        refit_every: int = REFIT_EVERY,
        **properties: object,
    ) -> None:
        self.properties = _live_properties(properties)
        self.n_clusters = int(self.properties.n_clusters)
        self.window = _count("window", window, self.n_clusters, 10**9)
        self.dimensions = _count("dimensions", dimensions, 1, MAX_COLUMNS)
        self.refit_every = _count("refit_every", refit_every, 1, 10**9)
        given = self.properties.initial_centers
        if given and len(given[0]) != self.dimensions:
            reason = _("each centre needs one value per coordinate: {expected}, not {found}")
            reason = reason.format(expected=self.dimensions, found=len(given[0]))
            raise FuzzyBlockError(reason, "initial_centers")
        require_memory(32.0 * self.window * self.dimensions, _("Use a shorter window."))
        self._samples = np.zeros((self.window, self.dimensions))
        self._names = as_table(self._samples[:1]).names
        self._refits_per_search = max(1, self.window // (_SEARCHES_PER_WINDOW * self.refit_every))
        self.reset()

    def reset(self) -> None:
        """Forget every sample."""
        given = self.properties.initial_centers
        zeros = np.zeros((self.n_clusters, self.dimensions))
        self.centers: Floats = read_only(np.array(given) if given else zeros)
        self.ready = False  # the window has filled, and the centres are its own
        self.problem: FuzzyBlockError | None = None  # why a full window could not be clustered
        self._placed = bool(given)
        self._taken = 0
        self._searched_objective: float | None = None
        # Enough of them to reach back past a jump that has just left the window.
        self._landmarks = Landmarks(self.window // (self._refits_per_search * self.refit_every) + 3)

    def sample(self, signal: ArrayLike) -> None:
        """Take one sample. A lost signal is skipped, and the centres are held."""
        point = as_point(signal, self.dimensions)
        if point is None:
            return
        self._samples[self._taken % self.window] = point
        self._taken += 1
        refits, wait = divmod(self._taken - self.window, self.refit_every)
        if refits < 0 or wait:
            return
        self.problem = None
        try:
            self._refit(scheduled=refits % self._refits_per_search == 0)
        except FuzzyBlockError as refusal:
            self._rest(refusal)
        self.ready = self.problem is None

    def _refit(self, scheduled: bool) -> None:
        fit = self._followed()
        if fit and not scheduled and _rise(fit, self._searched_objective) <= _ALARMING_RISE:
            self.centers = fit.centers  # in the order of their starts
            return
        found = self._fit(None)
        if fit is None or _rise(fit, found.objective) > _REAL_GAIN:
            fit = found
        self._searched_objective, unit = fit.objective, fit.data.unit
        self._move(fit.centers, self._landmarks.settled(self.centers, unit), unit)
        if scheduled:
            self._landmarks.add(self.centers, fit)

    def _followed(self) -> Result | None:
        """The fit from the previous centres, unless they coincide: such centres never part."""
        starts = tuple(map(tuple, self.centers.tolist()))
        if self._placed and len(set(starts)) == len(starts):
            with suppress(FuzzyBlockError):
                return self._fit(starts)
        return None

    def _fit(self, starts: tuple[tuple[float, ...], ...] | None) -> Result:
        properties = self.properties.model_copy(update={"initial_centers": starts})
        return cluster_table(PointTable(self._samples, self._names), properties)

    def _rest(self, refusal: FuzzyBlockError) -> None:
        """A plant at rest has too few distinct points: the nearest centres go to them."""
        points = np.unique(self._samples, axis=0)
        if len(points) >= self.n_clusters:
            self.problem = refusal.with_traceback(None)
        elif self._placed:
            self._move(points, self.centers, np.ones(self.dimensions))
        else:
            repeated = np.sort(np.arange(self.n_clusters) % len(points))
            self._move(points[repeated], self.centers, np.ones(self.dimensions))

    def _move(self, centers: Floats, ports: Floats, unit: Floats) -> None:
        moved = (self.centers if self._placed else centers).copy()
        if self._placed:
            port, center = matched(centers, ports, unit)
            moved[port] = centers[center]
        self.centers, self._placed = read_only(moved), True


def _rise(fit: Result, objective: float | None) -> float:
    """By what share the fit's J is above `objective`."""
    if fit.objective is None or objective is None:
        return math.inf
    return (fit.objective - objective) / (abs(objective) or math.ulp(0))


def _live_properties(given: dict[str, object]) -> Properties:
    properties = changed(Properties(), given)
    if not ALGORITHMS[properties.algorithm].iterative:
        names = ", ".join(name for name, algorithm in ALGORITHMS.items() if algorithm.iterative)
        reason = _("live clustering needs a fixed number of clusters; use one of: {names}")
        raise FuzzyBlockError(reason.format(names=names), "algorithm")
    if properties.n_clusters == "auto":
        raise FuzzyBlockError(_("live clustering needs a fixed number of clusters"), "n_clusters")
    for name in given:
        if name not in LIVE_PROPERTIES:
            raise FuzzyBlockError(_("not used by live clustering"), name)
    return properties


def _count(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        number = float(value)
        if least <= number <= most and number.is_integer():
            return int(number)
    reason = _("expected a whole number from {least} to {most}; got {value}")
    raise FuzzyBlockError(reason.format(least=least, most=most, value=repr(value)), name)
