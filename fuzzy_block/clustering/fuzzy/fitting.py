"""A whole run: choose the count, find a start, iterate until the stop rule is met."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fuzzy.counting import Trial, assess, best_count
from fuzzy_block.clustering.fuzzy.iteration import Step, random_start, steps
from fuzzy_block.clustering.fuzzy.outcome import FuzzyFit, Run
from fuzzy_block.clustering.fuzzy.points import Frame, Points, count_distinct
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.clustering.fuzzy.stopping import StopRule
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
    n_clusters: int | Literal["auto"]
    tolerance: float
    max_iterations: int
    fuzzifier: float
    init: str
    initial_centers: Sequence[Sequence[float]] | None
    seed: int
    stop_rule: str
    max_clusters: int = 0


def fit_method(data: Dataset, method: Method, settings: Settings, progress: Progress) -> FuzzyFit:
    count, shaped = _largest_count(data, settings), method.family.adapts_shape
    covariances = 800 * max(count, 8) * data.dimensions**2 if shaped else 0
    advice = _("Use fewer points, columns or clusters.")
    require_memory(8 * data.count * (data.dimensions + 4) + covariances, advice)
    frame = Frame(data, each_axis=shaped)
    job, points = _Job(method, settings, frame, progress), frame.points(data.columns)
    table = None
    if settings.n_clusters == "auto":
        search = job.search(points, count)
        starts, table = job.compare_counts(search)
        count = best_count(table, round_clusters=not shaped)
    elif job.searching:
        search = job.search(points, count)
        starts = {count: method.find_start(search)}
    if job.searching:
        # Steps on the sample are cheap, so most of the way is gone there.
        start = starts[count] if search.sample is points else search.settled(starts[count]).model
        run = job.iterate(start, points)
    else:
        run = job.plain_run(points, count)
    pinned = bool(settings.initial_centers)
    result = FuzzyFit(data, frame, run, settings.fuzzifier, keep_order=pinned)
    if table:
        result.validity_table = {tried: trial.indices for tried, trial in table.items()}
        result.chosen["n_clusters"] = count
    return result


def _largest_count(data: Dataset, settings: Settings) -> int:
    """How many clusters to fit, at most; refuses data that cannot have them."""
    least, most = settings.n_clusters, settings.n_clusters
    if least == "auto" or most == "auto":
        least, most = 2, settings.max_clusters
    distinct = count_distinct(data.columns, most)
    if distinct < least:
        reason = _("{count} clusters need as many distinct points, but the data have {distinct}")
        raise FuzzyBlockError(reason.format(count=least, distinct=distinct), "n_clusters")
    if settings.initial_centers and (found := len(settings.initial_centers[0])) != data.dimensions:
        reason = _("each needs {expected} coordinates, like the points, not {found}")
        reason = reason.format(expected=data.dimensions, found=found)
        raise FuzzyBlockError(reason, "initial_centers")
    return distinct


@dataclass(frozen=True)
class _Job:
    method: Method
    settings: Settings
    frame: Frame
    progress: Progress

    @property
    def searching(self) -> bool:
        return self.settings.init == "search" and not self.settings.initial_centers

    def search(self, points: Points, count: int) -> Search:
        random, fuzzifier = np.random.default_rng(self.settings.seed), self.settings.fuzzifier
        tick = self._ticking(_("Searching for a start"), 0.0)
        return Search(points, self.frame.stretch, count, fuzzifier, random, tick).sampled()

    def compare_counts(self, search: Search) -> tuple[dict[int, Prototypes], dict[int, Trial]]:
        """A start and the validity indices, on the sample, for each count up to the search's."""
        starts, table = {}, {}
        for count in range(2, search.count + 1):
            tick = self._ticking(_("Trying numbers of clusters"), (count / search.count) ** 2)
            if self.searching:
                starts[count] = self.method.find_start(replace(search, count=count, tick=tick))
                fit = search.settled(starts[count])
            else:
                fit = replace(self, progress=tick).plain_run(search.sample, count).step
            table[count] = assess(fit, search)
        return starts, table

    def plain_run(self, points: Points, count: int) -> Run:
        """The documented procedure: one run, from random memberships or the given centres."""
        family, settings, frame = self.method.family, self.settings, self.frame
        if settings.initial_centers:
            centers = frame.working(np.array(settings.initial_centers).T).T
            run = self.iterate(family.at(centers, frame.stretch), points)
        else:
            blank = family.at(np.zeros((count, len(frame.axes))), np.ones(len(frame.axes)))
            start = random_start(blank, points, settings.fuzzifier, settings.seed)
            run = self.iterate(start, points, start_is_first=True)
        return self.iterate(self.method.recast(run.step), points) if self.method.recast else run

    def iterate(self, start: Prototypes, points: Points, *, start_is_first: bool = False) -> Run:
        settings, stage = self.settings, _("Iterating")
        rule, fuzzifier = settings.stop_rule, settings.fuzzifier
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

    def _ticking(self, stage: str, done: float) -> Callable[..., object]:
        """A chance to cancel, in work whose length is not known."""
        return lambda *_ignored: self.progress(stage, done)
