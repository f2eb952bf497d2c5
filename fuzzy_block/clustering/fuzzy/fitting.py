"""A whole run: find a start, choose the fuzzifier, iterate until the stop rule is met."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fuzzy.fuzzifier import highest_fuzzifier, holds
from fuzzy_block.clustering.fuzzy.iteration import Step, random_start, steps
from fuzzy_block.clustering.fuzzy.outcome import FuzzyFit, Run
from fuzzy_block.clustering.fuzzy.points import Frame, Points, count_distinct
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.clustering.fuzzy.stopping import StopRule
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import Progress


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
    job = _Job(data, method, settings, frame, frame.points(data.columns), progress)
    fuzzifier = job.choose_fuzzifier() if settings.fuzzifier == "auto" else settings.fuzzifier
    run = job.searched_run(fuzzifier) if job.searching else job.plain_run(fuzzifier)
    fit = FuzzyFit(data, frame, run, fuzzifier, keep_order=bool(settings.initial_centers))
    if settings.fuzzifier == "auto":
        fit.chosen["fuzzifier"] = fuzzifier
    return fit


def _refuse_unfit(data: Dataset, settings: Settings) -> None:
    count = settings.n_clusters
    if (distinct := count_distinct(data.columns, count)) < count:
        reason = _("{count} clusters need as many distinct points, but the data have {distinct}")
        raise FuzzyBlockError(reason.format(count=count, distinct=distinct), "n_clusters")
    if settings.initial_centers and (found := len(settings.initial_centers[0])) != data.dimensions:
        reason = _("each needs {expected} coordinates, like the points, not {found}")
        reason = reason.format(expected=data.dimensions, found=found)
        raise FuzzyBlockError(reason, "initial_centers")


@dataclass(frozen=True)
class _Job:
    data: Dataset
    method: Method
    settings: Settings
    frame: Frame
    points: Points
    progress: Progress
    _starts: dict[float, tuple[Search, Prototypes]] = field(default_factory=dict)

    @property
    def searching(self) -> bool:
        return self.settings.init == "search" and not self.settings.initial_centers

    def choose_fuzzifier(self) -> float:
        regimes = self.data.regimes
        real = self.data.columns[:, :0].T if regimes is None else regimes.real

        def keeps(model: Prototypes) -> bool:
            return self._holds(model, real, closely=model.count == len(real))

        return highest_fuzzifier(self._settled, self._search.sample, keeps)

    def searched_run(self, fuzzifier: float) -> Run:
        # Steps on the sample are cheap, so most of the way is gone there.
        whole = self._search.sample is self.points
        start = self._start(fuzzifier)[1] if whole else self._settled(fuzzifier)
        return self._iterate(start, fuzzifier)

    def plain_run(self, fuzzifier: float) -> Run:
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
        """Round clusters in learned scales are the regimes, if there are as many as asked for."""
        regimes, learned = self.data.regimes, self.data.scaling == "learned"
        found = regimes is not None and len(regimes.real) == self.settings.n_clusters
        return learned and found and not self.method.family.adapts_shape

    @cached_property
    def _search(self) -> Search:
        def tick(_part: float) -> None:
            self.progress(_("Searching for a start"), 0.0)

        settings, regimes = self.settings, self.data.regimes
        random = np.random.default_rng(settings.seed)
        search = Search(self.points, self.frame.stretch, settings.n_clusters, 2.0, random, tick)
        if regimes and self._is_surveyed and len(regimes.rows) < self.points.count:
            return search.on(Points(self.points.rows.take(regimes.rows, axis=1), regimes.weights))
        return search.sampled()

    def _start(self, fuzzifier: float) -> tuple[Search, Prototypes]:
        """The search's start, unless it misses a regime that the survey saw."""
        if fuzzifier in self._starts:
            return self._starts[fuzzifier]
        search, regimes = replace(self._search, fuzzifier=fuzzifier), self.data.regimes
        if self.settings.initial_centers:
            start = self._recast(np.array(self.settings.initial_centers), search)
        elif regimes and self._is_surveyed:
            start = self._at(regimes.real)
        elif self._starts and not self.method.family.adapts_shape:
            start = self._starts[2.0][1]  # it is crisp, and serves any fuzzifier
        else:
            start = self.method.find_start(search)
            complete = regimes and len(regimes.start) == start.count
            if regimes and complete and not self._holds(start, regimes.real, closely=False):
                start = self._recast(regimes.start, search)
        self._starts[fuzzifier] = search, start
        return search, start

    def _settled(self, fuzzifier: float) -> Prototypes:
        search, start = self._start(fuzzifier)
        return search.settled(start).model

    def _at(self, centers: Floats) -> Prototypes:
        return self.method.family.at(self.frame.working(centers.T).T, self.frame.stretch)

    def _recast(self, centers: Floats, search: Search) -> Prototypes:
        start, recast = self._at(centers), self.method.recast
        return recast(search.settled(start)) if recast else start

    def _holds(self, model: Prototypes, regimes: Floats, *, closely: bool) -> bool:
        stretch = self.frame.stretch / self.frame.stretch.max()
        scaled = self.frame.working(regimes.T).T * stretch
        return holds(model.centers * stretch, scaled, closely=closely)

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
