"""A whole run: find a start, choose the fuzzifier, iterate until the stop rule is met."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fuzzy.fuzzifier import highest_fuzzifier
from fuzzy_block.clustering.fuzzy.iteration import Step, random_start, steps
from fuzzy_block.clustering.fuzzy.outcome import FuzzyFit, Run
from fuzzy_block.clustering.fuzzy.points import Frame, Points, count_distinct
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.regimes import KnownRegimes
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.clustering.fuzzy.shapes import count_shapes
from fuzzy_block.clustering.fuzzy.stopping import StopRule
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import Progress

_MOST_BARS = 20  # sizes the sample on which they are counted


class Method(NamedTuple):
    """What sets one iterative algorithm apart."""

    family: type[Prototypes]
    find_start: Callable[[Search], Prototypes]
    # Without the search: the algorithm runs on from the fit of `family`, recast by this.
    recast: Callable[[Step], Prototypes] | None = None


@dataclass(frozen=True)
class Settings:
    n_clusters: int
    tolerance: float
    max_iterations: int
    fuzzifier: float | Literal["auto"]
    init: str
    initial_centers: Sequence[Sequence[float]] | None
    seed: int
    stop_rule: str


def fit_method(data: Dataset, method: Method, settings: Settings, progress: Progress) -> FuzzyFit:
    count, shaped = settings.n_clusters, method.family.adapts_shape
    _refuse_unfit(data, settings)
    covariances = 800 * max(count, 8) * data.dimensions**2 if shaped else 0
    advice = _("Use fewer points, columns or clusters.")
    require_memory(8 * data.count * (data.dimensions + 4) + covariances, advice)
    frame = Frame(data, each_axis=shaped)
    job = partial(_Job, data, method, frame, frame.points(data.columns), progress)
    if shaped and count == 1 and data.most_clusters > 1:
        most = count_distinct(data.columns, min(data.most_clusters, _MOST_BARS))
        count = count_shapes(job(replace(settings, n_clusters=most)).search)
    return job(replace(settings, n_clusters=count)).fit()


def _refuse_unfit(data: Dataset, settings: Settings) -> None:
    count = settings.n_clusters
    if (distinct := count_distinct(data.columns, count)) < count:
        reason = _("{count} clusters need as many distinct points, but the data have {distinct}")
        reason = reason.format(count=count, distinct=distinct)
        raise FuzzyBlockError(reason, "n_clusters", fixes=[{"n_clusters": distinct}])
    if settings.initial_centers and (found := len(settings.initial_centers[0])) != data.dimensions:
        reason = _("each needs {expected} coordinates, like the points, not {found}")
        reason = reason.format(expected=data.dimensions, found=found)
        raise FuzzyBlockError(reason, "initial_centers")


@dataclass(frozen=True)
class _Job:
    data: Dataset
    method: Method
    frame: Frame
    points: Points
    progress: Progress
    settings: Settings
    _fits: dict[float, Prototypes] = field(default_factory=dict)  # on the sample, by fuzzifier

    @property
    def searching(self) -> bool:
        return self.settings.init == "search" and not self.settings.initial_centers

    def fit(self) -> FuzzyFit:
        if self.settings.fuzzifier != "auto":
            return self._fit_at(self.settings.fuzzifier)
        fuzzifier = self._choose_fuzzifier()
        try:
            fit = self._fit_at(fuzzifier)
        except FuzzyBlockError:  # centres that just stay apart on a sample can merge on the whole
            fit = self._fit_at(fuzzifier := (1 + fuzzifier) / 2)
        fit.chosen["fuzzifier"] = fuzzifier
        return fit

    def _fit_at(self, fuzzifier: float) -> FuzzyFit:
        run = self._searched_run(fuzzifier) if self.searching else self._plain_run(fuzzifier)
        pinned = bool(self.settings.initial_centers)
        return FuzzyFit(self.data, self.frame, run, fuzzifier, keep_order=pinned)

    def _choose_fuzzifier(self) -> float:
        sample, known = self.search.sample, self._known

        def keeps(model: Prototypes) -> bool:
            # At m = 2 Gath-Geva's memberships are probabilities, which lose no cluster.
            if known is None or self.method.recast:
                return True
            if model.adapts_shape:
                return known.keep_their_points(self._start, model, sample)
            return known.keep_their_centers(model)

        return highest_fuzzifier(self._settled, sample, keeps)

    def _searched_run(self, fuzzifier: float) -> Run:
        # Steps on the sample are cheap, so most of the way is gone there.
        whole = self.search.sample is self.points and not self.method.family.adapts_shape
        start = self._start if whole else self._settled(fuzzifier)
        return self._iterate(start, fuzzifier)

    def _plain_run(self, fuzzifier: float) -> Run:
        """The documented procedure: one run, from random memberships or the given centres."""
        family, settings, axes = self.method.family, self.settings, len(self.frame.axes)
        if settings.initial_centers:
            run = self._iterate(self._at(np.array(settings.initial_centers)), fuzzifier)
        else:
            blank = family.at(np.zeros((settings.n_clusters, axes)), np.ones(axes))
            start = random_start(blank, self.points, fuzzifier, settings.seed)
            run = self._iterate(start, fuzzifier, start_is_first=True)
        recast = self.method.recast
        return self._iterate(recast(run.step), fuzzifier) if recast else run

    @cached_property
    def _is_surveyed(self) -> bool:
        """In learned scales the regimes are the best round clusters, if as many were asked for."""
        regimes, learned = self.data.regimes, self.data.scaling == "learned"
        return learned and regimes is not None and len(regimes.real) == self.settings.n_clusters

    @cached_property
    def search(self) -> Search:
        def tick(_part: float) -> None:
            self.progress(_("Searching for a start"), 0.0)

        settings, regimes = self.settings, self.data.regimes
        random = np.random.default_rng(settings.seed)
        count, fuzzifier = settings.n_clusters, settings.fuzzifier
        fuzzifier = 2.0 if fuzzifier == "auto" else fuzzifier
        search = Search(self.points, self.frame.stretch, count, fuzzifier, random, tick)
        if regimes and self._is_surveyed and len(regimes.rows) < self.points.count:
            return search.on(Points(self.points.rows.take(regimes.rows, axis=1), regimes.weights))
        return search.sampled()

    @cached_property
    def _known(self) -> KnownRegimes | None:
        regimes = self.data.regimes
        return KnownRegimes(regimes, self.frame) if regimes and len(regimes.real) > 1 else None

    @cached_property
    def _start(self) -> Prototypes:
        """The search's start, unless it misses a regime that the survey saw."""
        regimes = self.data.regimes
        if self.settings.initial_centers:
            return self._recast(np.array(self.settings.initial_centers))
        search = self.search
        if regimes and self._is_surveyed:
            if not self.method.family.adapts_shape:
                return self._at(regimes.real)
            search = replace(search, round_centers=self.frame.working(regimes.real.T).T)
        start = self.method.find_start(search)
        missed = self._known is not None and not self._known.have_centers(start)
        if regimes and missed and len(regimes.start) == start.count:
            return self._recast(regimes.start)
        return start

    def _settled(self, fuzzifier: float) -> Prototypes:
        if fuzzifier not in self._fits:
            same = fuzzifier == self.search.fuzzifier  # then it may have settled this start
            search = self.search if same else replace(self.search, fuzzifier=fuzzifier)
            self._fits[fuzzifier] = search.settled(self._start).model
        return self._fits[fuzzifier]

    def _at(self, centers: Floats) -> Prototypes:
        return self.method.family.at(self.frame.working(centers.T).T, self.frame.stretch)

    def _recast(self, centers: Floats) -> Prototypes:
        start, recast = self._at(centers), self.method.recast
        return recast(self.search.crisp(start)) if recast else start

    def _iterate(self, start: Prototypes, fuzzifier: float, *, start_is_first: bool = False) -> Run:
        settings, points, stage = self.settings, self.points, _("Iterating")
        rule = settings.stop_rule
        by_partition = rule == "partition" or (rule == "auto" and start.adapts_shape)
        stop = StopRule(points, self.frame.stretch, fuzzifier, settings.tolerance, by_partition)
        history: list[float] = []

        def tick(_part: float) -> None:
            self.progress(stage, len(history) / settings.max_iterations)

        run = steps(start, points, fuzzifier, tick, extrapolate=self.searching)
        step, converged = next(run), False
        if start_is_first:
            history.append(stop.objective(step))
        while not converged and len(history) < settings.max_iterations:
            before, step = step, next(run)
            history.append(stop.objective(step))
            converged = stop.is_met(before, step)
        self.progress(stage, 1.0)
        return Run(step, np.array(history), converged)
