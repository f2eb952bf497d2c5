"""Bounds on the potentials of points in many dimensions, in nearly linear time.

The Gaussian is an inner product, K(x, y) = f(x)·f(y) + R(x, y), where f is its projection on a few
landmark points (Nyström) and R, the rest, is an inner product too. So a potential is f(x)·Σ f(y),
and by Cauchy-Schwarz a group of points adds at most √R(x, x) · √(ΣΣ R(y, y′)) to the error.
Within a well-mixed group those terms nearly cancel, and the group is small enough to sum them.
"""

import math
from collections.abc import Callable

import numpy as np

from fuzzy_block.clustering.distinct import even_places
from fuzzy_block.clustering.subtractive.cloud import Cloud, Gaussians
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import map_chunks

_FEWEST = 20_000  # points; the full sum of fewer is as quick
_RIDGE = 1e-6  # keeps f within 1e-7 of its value when K is rounded at 1e-12; also covers that error


def upper_bounds(cloud: Cloud, report: Callable[[float], object]) -> Floats | None:
    """None if they would save nothing, as among points that are few or spread like noise."""
    if len(cloud.scale) <= 3 or len(cloud.weights) < _FEWEST:  # three axes have the lattice
        return None
    if not Gaussians.is_quick(np.ptp(cloud.columns, axis=1) * cloud.scale / 2):
        return None
    estimates, doubts = bound_potentials(cloud, report)
    # One at a time, a sum costs twice as much as when all are taken together.
    rivals = estimates + doubts >= (estimates - doubts).max()
    return estimates + doubts if rivals.mean() < 0.5 else None


def bound_potentials(cloud: Cloud, report: Callable[[float], object]) -> tuple[Floats, Floats]:
    """Each point's estimate, and the most by which it can be wrong."""
    count, weights = len(cloud.weights), cloud.weights.astype(float)
    # Finer bounds cost more for each point, and leave fewer to be summed against all the others.
    size = min(math.isqrt(2 * count), 512)
    groups, marks = -(-count // (3 * size)), even_places(cloud.weights, size)
    gaussians = Gaussians(cloud.columns, cloud)
    basis = np.linalg.inv(np.linalg.cholesky(gaussians(marks, marks) + _RIDGE * np.eye(size)))
    apart = np.empty(count)  # √R(x, x)

    def project(group: slice) -> Floats:
        rows = np.arange(group.start, count, groups)
        features, mass = basis @ gaussians(marks, rows), weights[rows]
        apart[rows] = np.sqrt(1 + _RIDGE - np.einsum("ij,ij->j", features, features))
        total = features @ mass
        parts = np.array_split(rows, 1 + len(rows) // 128)
        rest = sum(weights[part] @ gaussians(part, rows) @ mass for part in parts) - total @ total
        return np.append(total, math.sqrt(rest + _RIDGE * mass.sum() ** 2))

    sums = np.sum(list(map_chunks(project, groups, 1, report)), axis=0)
    pulls = sums[:-1] @ basis
    estimates = map_chunks(lambda rows: pulls @ gaussians(marks, rows), count, 256)
    return np.concatenate(list(estimates)), apart * sums[-1]
