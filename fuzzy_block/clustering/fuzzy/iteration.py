"""The alternation that all three algorithms share: memberships from clusters, and back.

U is never stored. One pass over the points gives J for the current clusters and the sums that
make the next ones.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import even_length, map_chunks
from fuzzy_block.models.norms import odds_of

# Where J need not fall, a jump is judged by the step after it. A good one may still stir up
# quick modes, which the next step damps; a wild one lengthens it many times over.
_STIRRED = 3


class Step(NamedTuple):
    model: Prototypes
    objective: float  # J of `model` with its own memberships, in working units
    mass: Floats  # Σᵢ uᵢⱼᵐ, or Σᵢ uᵢⱼ in Gath-Geva
    following: Prototypes

    @property
    def degenerate(self) -> int:
        """How many clusters end flat or nearly empty, which lowers J for no good reason."""
        return self.following.degenerate(self.mass)


def sweep(
    model: Prototypes,
    points: Points,
    fuzzifier: float,
    tick: Callable[[float], object] | None = None,
    given_closeness: Callable[[slice], Floats] | None = None,
) -> Step:
    """One pass. `given_closeness` stands in for the model's own, and so sets the memberships."""
    exponent = fuzzifier if model.weighs_by_power else 1.0

    def visit(chunk: slice) -> tuple[float, Floats]:
        rows = points.rows[:, chunk]
        measured = model.norm.measure(rows)
        closeness = given_closeness(chunk) if given_closeness else model.norm.closeness(measured)
        weights = odds_of(closeness, fuzzifier, keep=True)
        total = np.add.reduce(weights)
        factor = np.reciprocal(total, out=work_array(len(total)))
        if exponent != 1:
            weights *= closeness  # odds^m = odds · closeness, which saves the second power
            factor **= exponent
        shares = Shares(total, weights, points.weighted(factor, chunk))
        return model.objective(measured, shares), model.tally(rows, measured, shares)

    objective = 0.0

    def tallies() -> Iterator[Floats]:
        nonlocal objective
        length = even_length(points.count, model.values_per_point)
        for part, tally in map_chunks(visit, points.count, length, tick):
            objective += part
            yield tally

    following, mass = model.refit(tallies(), points)
    return Step(model, objective, mass, following)


def random_start(blank: Prototypes, points: Points, fuzzifier: float, seed: int) -> Prototypes:
    """Clusters from U = default_rng(seed).random((N, C)), its rows scaled to sum to 1."""

    def random_closeness(chunk: slice) -> Floats:
        bits = np.random.PCG64(seed).advance(chunk.start * blank.count)
        draws = np.random.Generator(bits).random((chunk.stop - chunk.start, blank.count)).T.copy()
        draws /= draws.max(axis=0)
        return draws ** (fuzzifier - 1)

    return sweep(blank, points, fuzzifier, given_closeness=random_closeness).following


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
    past: deque[tuple[Floats, Floats]] = deque(maxlen=start.memory if extrapolate else 0)
    while True:
        yield step
        if past.maxlen:
            past.append((step.following.state.ravel(), _move(start, step)))
        if len(past) > 1:
            targets, moves = map(np.array, zip(*past, strict=True))
            mix = np.linalg.lstsq((moves[1:] - moves[:-1]).T, moves[-1], rcond=1e-10)[0]
            leap = (mix @ (targets[:-1] - targets[1:])).reshape(start.state.shape)
            # A leap against the step heads for a saddle, which overlapping shapes leave slowly.
            if start.adapts_shape and (start.gauged(leap) + moves[-1]) @ moves[-1] <= 0:
                leap = -leap
            jump = sweep(start.with_state(step.following.state + leap), points, fuzzifier, tick)
            if _is_progress(start, step, jump, points, fuzzifier):
                step = jump
                continue
            past.clear()
        step = sweep(step.following, points, fuzzifier, tick)


def _move(start: Prototypes, step: Step) -> Floats:
    return start.gauged(step.following.state - step.model.state)


def _is_progress(
    start: Prototypes, step: Step, jump: Step, points: Points, fuzzifier: float
) -> bool:
    if jump.model.degenerate(jump.mass) > step.degenerate:
        return False
    # Every plain step lowers J, except in Gath-Geva at another m, or where a floor has its say.
    if (start.weighs_by_power or fuzzifier == 2) and not step.degenerate:
        return jump.objective <= step.objective + rounding(step, points)
    before, after = (np.linalg.norm(_move(start, each)) for each in (step, jump))
    return bool(after < _STIRRED * before)


def rounding(step: Step, points: Points) -> float:
    """A change of J that rounding alone could make: in its sum, and in each expanded square,
    which is good to an ulp of ‖z‖² and is not used where that is over 1e-10 of it."""
    size = abs(step.objective)
    return 1e-14 * size + min(2e-16 * points.sum_of_squares, 1e-10 * size)
