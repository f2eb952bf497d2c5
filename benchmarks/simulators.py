"""What the blocks cost per step inside PathSim and bdsim."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from timeit import timeit

import numpy as np
import psutil
import skfuzzy
from bdsim.blocks.functions import Function as BdsimFunction
from bdsim.blocks.sources import Constant as BdsimConstant
from pathsim import Connection, Simulation
from pathsim.blocks import Constant, Function, Source

from benchmarks.measure import Row, best_time
from fuzzy_block import Model, cluster, fit_rules
from fuzzy_block.companions import LiveClustering, Membership
from fuzzy_block.hosts import bdsim, pathsim

WINDOW, UPDATES = 1000, 300
POINT = np.array([1.0, 2.0])


def per_call(*works: Callable[[], object]) -> np.ndarray:
    """They take turns, so that a busy moment slows them alike."""
    return np.min([[timeit(work, number=500) for work in works] for _ in range(60)], axis=0) / 500


def regimes(count: int, length: int) -> np.ndarray:
    """Noisy regimes on a ring, visited in turn and drifting slowly."""
    steps = np.arange(length)
    angle = 2 * np.pi * (steps % count) / count
    ring = count * np.column_stack([np.cos(angle), np.sin(angle)])
    return ring + steps[:, None] / 2000 + np.random.default_rng(0).normal(0, 0.7, (length, 2))


def sources() -> Iterator[Row]:
    result = cluster(regimes(10, 1000), n_clusters=10)
    ours, theirs = pathsim.FuzzyClustering(result), Constant(result.centers.ravel())
    times = per_call(*(partial(block.update, 0.0) for block in (ours, theirs)))
    yield Row("FuzzyClustering step, PathSim", times[0], "Constant", times[1], 1 / 2)
    ours, theirs = bdsim.FuzzyClustering(result), BdsimConstant(result.centers.ravel())
    times = per_call(*(partial(block.output, 0.0, [], None) for block in (ours, theirs)))
    yield Row("FUZZYCLUSTERING step, bdsim", times[0], "CONSTANT", times[1], 1 / 2)


def beside_formula(work: str, against: str, ours: Callable, theirs: Callable) -> Row:
    same = np.allclose(np.hstack([*ours()]), np.hstack([*theirs()]))
    times = per_call(ours, theirs)
    return Row(work, times[0], against, times[1], 0.8, agrees=same)


def through_hosts(name: str, model: Model, formula: Callable) -> Iterator[Row]:
    """Our block beside the host's own function block, with the formula typed into it."""
    ours, theirs = (
        getattr(pathsim, name)(model),
        Function(lambda *x: np.hstack(formula(np.array(x)))),
    )

    def step(block: Function) -> np.ndarray:
        block.update(0.0)
        return block.outputs.to_array()

    for block in (ours, theirs):
        block.inputs.update_from_array(POINT)
    steps = partial(step, ours), partial(step, theirs)
    yield beside_formula(f"{name} step, PathSim", "the formula in a Function", *steps)
    ours = getattr(bdsim, name)(model)
    theirs = BdsimFunction(formula, nin=1, nout=ours.nout)
    steps = (partial(block.output, 0.0, [POINT], None) for block in (ours, theirs))
    yield beside_formula(f"{name} step, bdsim", "the formula in a FUNCTION", *steps)


def memberships() -> Iterator[Row]:
    model = cluster(regimes(10, 1000), n_clusters=10, scaling="none", fuzzifier=2).model
    block, centers, shell = Membership(model), model.centers, model.envelope

    def shares(x: np.ndarray) -> np.ndarray:
        closeness = 1 / ((x - centers) ** 2).sum(axis=1)
        return closeness / closeness.sum()

    def with_novelty(x: np.ndarray) -> list:
        gaps = np.matvec(shell.whitening, (x - shell.origin) / shell.unit - shell.means)
        return [shares(x), np.sqrt((gaps**2).sum(axis=1).min())]

    for work, *steps in [
        ("Membership step, 10 clusters", block, shares),
        ("Membership step with novelty", block.outputs, with_novelty),
    ]:
        yield beside_formula(work, "the formula in NumPy", *(partial(f, POINT) for f in steps))
    yield from through_hosts("Membership", model, with_novelty)


def rules() -> Iterator[Row]:
    points = regimes(10, 1000)
    model = fit_rules(points, np.sin(points[:, 0] / 4) * points[:, 1], max_rules=10)
    centers, sigmas, lines = model.centers, model.sigmas, model.coefficients

    def value(x: np.ndarray) -> list:
        weights = np.exp(-0.5 * (((x - centers) / sigmas) ** 2).sum(axis=1))
        return [weights @ (lines[:, :-1] @ x + lines[:, -1]) / weights.sum()]

    for row in through_hosts("FuzzyModel", model, value):
        yield row._replace(target=None)


def updates(count: int) -> Iterator[Row]:
    """The mean over many updates, so that the periodic searches are counted."""
    samples = regimes(count, WINDOW + 3 * UPDATES)
    live, fresh = LiveClustering(window=WINDOW, n_clusters=count, fuzzifier=2), iter(samples)

    def feed(length: int) -> None:
        for _ in range(length):
            live.sample(next(fresh))

    feed(WINDOW)
    ours = best_time(partial(feed, UPDATES))[0] / UPDATES
    work = f"LiveClustering update, 1,000 points, C = {count}"
    refit = partial(skfuzzy.cmeans, c=count, m=2, error=1e-5, maxiter=100)
    window = samples[-WINDOW:].T
    cold = best_time(lambda: [refit(window, seed=seed) for seed in range(10)])[0] / 10
    yield Row(work, ours, "scikit-fuzzy re-fit", cold, 5)

    # The best that scikit-fuzzy can do: start from the memberships in the previous clusters.
    previous = cluster(samples[-WINDOW - 1 : -1], n_clusters=count).predict(window.T).T
    warm, (centers, *_) = best_time(lambda: refit(window, init=previous), 10)
    gaps = np.linalg.norm(centers[:, None] - live.centers, axis=2).min(axis=1)
    yield Row(work, ours, "scikit-fuzzy, warm start", warm, agrees=bool(gaps.max() < 1e-2))


def memory() -> Row:
    source = Source(math.sin)
    live = pathsim.LiveClustering(period=1.0, window=WINDOW, dimensions=1, refit_every=WINDOW)
    membership = pathsim.Membership(x_data=[-1, -0.9, 0, 0.1, 0.9, 1])
    blocks = [source, live, membership, pathsim.FuzzyClustering()]
    simulation = Simulation(blocks, [Connection(source, live, membership)], dt=1.0, log=False)

    # Not peak_memory: over so long a run, its own list of readings would be what it measured.
    def resident_after(count: int) -> int:
        for _ in range(count):
            simulation.timestep()
        return psutil.Process().memory_info().rss

    before = resident_after(3 * WINDOW)
    growth = resident_after(1_000_000) - before
    return Row(
        "Memory growth, the three clustering blocks, a million PathSim steps", growth, unit="B"
    )


def rows() -> Iterator[Row]:
    yield from sources()
    yield from memberships()
    yield from rules()
    for count in (3, 10):
        yield from updates(count)
    yield memory()
