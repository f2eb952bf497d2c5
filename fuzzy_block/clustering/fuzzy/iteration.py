"""The alternation that all three algorithms share: memberships from clusters, and back.

U is never stored. One pass over the points gives J for the current clusters and the sums that
make the next ones.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.models.norms import odds_of

_MEMORY = 6  # steps that an extrapolation draws on


class Step(NamedTuple):
    model: Prototypes
    objective: float  # J of `model` with its own memberships, in working units
    mass: Floats  # Σᵢ uᵢⱼᵐ
    following: Prototypes


def sweep(
    model: Prototypes,
    points: Points,
    fuzzifier: float,
    tick: Callable[[float], object] | None = None,
    given_odds: Callable[[slice], Floats] | None = None,
) -> Step:
    """One pass. `given_odds` replaces the model's memberships; each column's largest is 1."""

    def visit(chunk: slice) -> tuple[float, Floats]:
        rows = points.rows[:, chunk]
        measured = model.norm.measure(rows)
        closeness = (
            given_odds(chunk) ** (fuzzifier - 1) if given_odds else model.norm.closeness(measured)
        )
        odds = odds_of(closeness, fuzzifier)
        total = np.add.reduce(odds)
        # odds^m = odds · closeness, which saves the second power.
        keep = model.needs_memberships
        weights = np.multiply(odds, closeness, out=None if keep else closeness)
        factor = np.reciprocal(total) ** fuzzifier
        shares = Shares(
            odds if keep else None,
            total,
            weights,
            points.weighted(factor, chunk),
            None if points.weights is None else points.weights[chunk],
        )
        return model.objective(measured, shares), model.tally(rows, measured, shares)

    objective = 0.0

    def tallies() -> Iterator[Floats]:
        nonlocal objective
        length = chunk_length(model.values_per_point)
        for part, tally in map_chunks(visit, points.count, length, tick):
            objective += part
            yield tally

    following, mass = model.refit(tallies(), points)
    return Step(model, objective, mass, following)


def random_start(blank: Prototypes, points: Points, fuzzifier: float, seed: int) -> Prototypes:
    """Clusters from U = default_rng(seed).random((N, C)), its rows scaled to sum to 1."""

    def random_odds(chunk: slice) -> Floats:
        bits = np.random.PCG64(seed).advance(chunk.start * blank.count)
        draws = np.random.Generator(bits).random((chunk.stop - chunk.start, blank.count)).T.copy()
        draws /= draws.max(axis=0)
        return draws

    return sweep(blank, points, fuzzifier, given_odds=random_odds).following


def steps(
    start: Prototypes,
    points: Points,
    fuzzifier: float,
    tick: Callable[[float], object] | None = None,
    *,
    extrapolate: bool = False,
) -> Iterator[Step]:
    """The iteration from `start`, without end.

    To `extrapolate` (Anderson 1965) is to jump to where the last few steps are heading. A jump
    is kept only if it is progress, so the fixed points are those of the plain iteration.
    """
    step = sweep(start, points, fuzzifier, tick)
    targets: list[Floats] = []
    moves: list[Floats] = []
    while True:
        yield step
        if extrapolate and start.moves_smoothly:
            target = step.following.state
            targets = [*targets[1 - _MEMORY :], target.ravel()]
            moves = [*moves[1 - _MEMORY :], (target - step.model.state).ravel()]
        if len(moves) > 1:
            mix = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-10)[0]
            state = target - (mix @ np.diff(targets, axis=0)).reshape(target.shape)
            jump = sweep(start.with_state(state), points, fuzzifier, tick)
            if _is_progress(step, jump, points):
                step = jump
                continue
            targets, moves = [], []
        step = sweep(step.following, points, fuzzifier, tick)


def _is_progress(step: Step, jump: Step, points: Points) -> bool:
    if jump.model.degenerate(jump.mass) > step.following.degenerate(step.mass):
        return False
    if step.model.lowers_objective:
        return jump.objective <= step.objective + rounding(step, points)
    before, after = (np.linalg.norm(s.following.state - s.model.state) for s in (step, jump))
    return bool(after < before)


def rounding(step: Step, points: Points) -> float:
    """A change of J that rounding alone could make, the expanded square's included."""
    size = abs(step.objective)
    return 1e-14 * size + min(2e-16 * points.sum_of_squares, 1e-10 * size)
