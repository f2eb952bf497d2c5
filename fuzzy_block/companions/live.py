"""Clusters of the latest samples of a signal."""

import math
import numbers
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.clustering import ALGORITHMS, Fit, fit_table
from fuzzy_block.clustering.fuzzy.points import count_distinct
from fuzzy_block.common.arrays import Floats, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_COLUMNS, require_memory
from fuzzy_block.common.progress import no_progress
from fuzzy_block.common.threads import shared_threads
from fuzzy_block.companions.ports import Ports
from fuzzy_block.companions.regimes import PARTED, UNMISTAKABLE, WindowRegimes
from fuzzy_block.companions.signals import as_point
from fuzzy_block.data.reading import PointTable, as_table
from fuzzy_block.properties import PROPERTIES, Properties, changed

WINDOW, DIMENSIONS, REFIT_EVERY = 200, 2, 1
# The block's properties that apply: those of the iterative algorithms, for a fixed count.
LIVE_PROPERTIES = tuple(
    name for name in Properties().visible() if PROPERTIES[name].stage in ("method", "algorithm")
)

# A re-fit sees no regime come or go, so the window is reviewed this often while it is renewed
# once, unless all is steady, and whenever J has risen by this share since the last review.
_REVIEWS_PER_WINDOW = 10
_ALARMING_RISE = 0.25
# A search must lower J by this share to win, or the ports would flicker between equal fits.
_REAL_GAIN = 1e-3
_SAVED = ("ready", "chosen", "_taken", "_reviewed_objective", "_best_clarity")


class LiveClustering:
    """A fixed number of clusters of the last `window` samples, each regime on its own port.

    Call `sample` once per period. `centers` (C x d) holds the initial centres, or zeros, until
    the window has filled, and is then re-fitted after every `refit_every` samples. The first fit
    makes the automatic choices, and they are held; only scales that hide later regimes give way.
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
        self._settings = self.properties.for_stage("algorithm")
        scaling, searches = self.properties.scaling, self.properties.init != "random"
        self._learns_scales = scaling == "learned" or (scaling == "auto" and searches)
        self._refits_per_review = max(1, self.window // (_REVIEWS_PER_WINDOW * self.refit_every))
        self.reset()

    @property
    def centers(self) -> Floats:
        """C x d, in port order."""
        centers = self._ports.centers
        return read_only(np.zeros_like(centers)) if math.isnan(centers[0, 0]) else centers

    def reset(self) -> None:
        """Forget every sample, regime and choice."""
        none = np.full((self.n_clusters, self.dimensions), np.nan)
        given = self.properties.initial_centers
        self._ports = Ports.starting_at(read_only(np.array(given) if given else none))
        self.ready = False  # the window has filled, and the centres are its own
        self.problem: FuzzyBlockError | None = None  # why a full window could not be clustered
        self.chosen: dict[str, float | str] = {}  # by property name, what each "auto" chose
        self.scales: Floats = np.ones(self.dimensions)  # each axis's divisor
        self._taken = 0
        self._reviewed_objective: float | None = None  # J; None until the first fit
        self._best_clarity = PARTED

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
        due = refits % self._refits_per_review == 0
        scheduled = due and not self._ports.are_steady(self._ports.centers)
        with shared_threads():
            if self._rests():
                if scheduled:
                    self._review()
            else:
                try:
                    self._refit(scheduled)
                except FuzzyBlockError as refusal:
                    self.problem = None if self._rests() else refusal.with_traceback(None)
        self.ready = self.problem is None

    def state(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """All that it has learned, as plain values and as arrays, for `restore`."""
        values = {name: getattr(self, name) for name in _SAVED}
        return values, {
            "samples": self._samples.copy(),
            "scales": self.scales,
            **asdict(self._ports),
        }

    def restore(self, values: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
        """Go on from a `state`. If it is that of a block of another size, start afresh."""
        own = {name: np.array(array) for name, array in arrays.items()}
        sizes = np.shape(own.get("samples", ())), np.shape(own.get("held", ()))
        if sizes != (self._samples.shape, (self.n_clusters,)):
            self.reset()
            return
        self._samples, self.scales = own.pop("samples"), own.pop("scales")
        self._ports = Ports(read_only(own.pop("centers")), **own)
        self.problem = None
        for name in _SAVED:
            setattr(self, name, values[name])

    def _rests(self) -> bool:
        """A plant at rest has too few distinct points to fit: the nearest centres go to them."""
        needed = self.n_clusters if self._reviewed_objective is None else self._fitted_count()
        if count_distinct(self._samples.T, needed) == needed:
            return False
        points = np.unique(self._samples, axis=0)
        if self._learns_scales and self._reviewed_objective is None:  # ranges stand in for them
            spans = np.ptp(np.vstack([points, self._ports.homes[self._ports.owned]]), axis=0)
            self.scales = np.where(spans > 0, spans, 1.0)
        self._ports.place(points, self.scales)
        return True

    def _refit(self, scheduled: bool) -> None:
        if self._reviewed_objective is None:  # as the clustering block would fit this window
            first = self._run(self._in_order(), self.properties.scaling, self._settings)
            self.chosen, self._reviewed_objective = dict(first.chosen), first.objective
            self._adopt(first)
            self._ports.review(self._regimes(), self.scales)
            return
        fit = None if scheduled else self._fit_from(self._ports.centers)
        if fit is None or _rise(fit, self._reviewed_objective) > _ALARMING_RISE:
            self._review()
            fit = self._searched()
            self._reviewed_objective = fit.objective
        self._adopt(fit)

    def _review(self) -> None:
        regimes = self._regimes()
        if self._learns_scales and len(regimes.places) > 1:
            self._uncover(regimes)
        self._ports.review(regimes, self.scales)

    def _uncover(self, regimes: WindowRegimes) -> None:
        """Scales that were learned before these regimes came may hide them, and then give way."""
        if regimes.clarity(self.scales) < PARTED:
            scales = regimes.scales()
            if regimes.clarity(scales) > min(self._best_clarity, UNMISTAKABLE):
                self.scales = scales
                if "scaling" in self.chosen:
                    self.chosen = self.chosen | {"scaling": "learned"}
                if regimes.crowded:  # no room for both them and what the old scales showed
                    self._ports.free(self._ports.owned)
        self._best_clarity = max(self._best_clarity, regimes.clarity(self.scales))

    def _searched(self) -> Fit:
        """From the regimes if every port has one, or else the better of a re-fit and a search."""
        if self._ports.owned.all() and (fit := self._fit_from(self._ports.homes)):
            return fit
        followed, found = self._fit_from(self._ports.centers), self._fit()
        return followed if followed and _rise(followed, found.objective) <= _REAL_GAIN else found

    def _fit_from(self, centers: Floats) -> Fit | None:
        """From these centres, less the held ones, unless they coincide: such centres never part."""
        starts = tuple(map(tuple, centers[~self._ports.held].tolist()))
        if len(set(starts)) == len(starts):
            with suppress(FuzzyBlockError):
                return self._fit(starts)
        return None

    def _fit(self, starts: tuple[tuple[float, ...], ...] | None = None) -> Fit:
        settings = self._settings | self.chosen
        settings.update(n_clusters=self._fitted_count(), initial_centers=starts)
        scaling = str(settings.pop("scaling", self.properties.scaling))
        return self._run(self._samples, self.scales if scaling == "learned" else scaling, settings)

    def _run(self, samples: Floats, scaling: str | Floats, settings: dict[str, Any]) -> Fit:
        table = PointTable(samples, self._names)
        return fit_table(table, self.properties.algorithm, scaling, settings, no_progress)

    def _adopt(self, fit: Fit) -> None:
        self.scales = fit.scales
        self._ports.place(fit.partition.centers, self.scales)

    def _fitted_count(self) -> int:
        return self.n_clusters - int(np.count_nonzero(self._ports.held))

    def _regimes(self) -> WindowRegimes:
        known = self._ports.homes[self._ports.owned]
        return WindowRegimes(self._in_order(), self.n_clusters, self.properties.seed, known)

    def _in_order(self) -> Floats:
        return np.roll(self._samples, -self._taken, axis=0)


def _rise(fit: Fit, objective: float | None) -> float:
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
