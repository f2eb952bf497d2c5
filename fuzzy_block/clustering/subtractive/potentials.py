"""Potentials, to within ERROR of the highest one.

The points are halved into boxes, each of which keeps only the sources within reach of it, until a
box is dense enough for the lattice or small enough for the direct sum.
"""

import math
from collections.abc import Callable

import numpy as np

from fuzzy_block.clustering.subtractive.cloud import REACH, Cloud, Gaussians
from fuzzy_block.clustering.subtractive.lattice import lattice_sum, plan_lattice
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import map_chunks

ERROR = 1e-12

_SMALL_BOX = 192  # points; halving a smaller box costs more than it saves
_SOURCES_AT_ONCE = 1024


@np.errstate(over="ignore")
def estimate_potentials(points: Floats, cloud: Cloud, report: Callable[[float], object]) -> Floats:
    """At d x T of the cloud's points, in its order."""
    count, scale = points.shape[1], cloud.scale[:, None]
    result, done = np.empty(count), 0
    boxes: list[tuple[Ints, Floats, Cloud]] = [(np.arange(count), points, cloud)]

    def report_box(share: float) -> None:
        report((done + share * len(rows)) / count)

    while boxes:
        rows, targets, sources = boxes.pop()
        low, high = targets.min(axis=1, keepdims=True), targets.max(axis=1, keepdims=True)
        if len(rows) < len(sources.weights):
            sources = _within_reach(sources, low, high)
        widths = ((high - low) * scale).ravel()
        extent = np.ptp(sources.columns, axis=1) * cloud.scale
        # What the direct sum would cost after halving, if the sources were spread evenly.
        terms = len(rows) * len(sources.weights) / np.maximum(extent / (2.5 * REACH), 1).prod()
        plan = plan_lattice(extent.tolist(), len(rows) + len(sources.weights))
        if plan.cost < terms:
            sums = lattice_sum(targets, sources, plan.tile_steps, report_box)
        elif len(rows) <= _SMALL_BOX or (widths.max() <= REACH and Gaussians.is_quick(widths)):
            sums = _direct_sum(targets, sources, report_box)
        else:
            axis = widths.argmax()
            middle = max((low[axis, 0] + high[axis, 0]) / 2, math.nextafter(low[axis, 0], math.inf))
            lower = targets[axis] < middle
            halves = map(np.flatnonzero, (lower, ~lower))
            boxes += [(rows[half], targets.take(half, axis=1), sources) for half in halves]
            continue
        if len(rows) == count:
            return sums
        result[rows] = sums
        done += len(rows)
    return result


def _within_reach(cloud: Cloud, low: Floats, high: Floats) -> Cloud:
    gaps = cloud.columns - cloud.columns.clip(low, high)
    gaps *= cloud.scale[:, None]
    near = np.flatnonzero(np.einsum("ij,ij->j", gaps, gaps) <= REACH**2)
    return cloud if len(near) == len(cloud.weights) else cloud.take(near)


def _direct_sum(targets: Floats, sources: Cloud, report: Callable[[float], object]) -> Floats:
    gaussians, weights = Gaussians(targets, sources), sources.weights.astype(float)
    size, count = targets.shape[1], len(weights)
    mutual = size == count  # then one term serves both of its points

    def add(rows: slice) -> Floats:
        gains = np.zeros(size)
        for start in range(rows.start if mutual else 0, count, _SOURCES_AT_ONCE):
            part = slice(start, start + _SOURCES_AT_ONCE)
            values = gaussians(rows, part)
            gains[rows] += np.dot(values, weights[part])
            if mutual:
                later = max(start, rows.stop)
                gains[later : part.stop] += weights[rows] @ values[:, later - start :]
        return gains

    length = max(64, min(_SMALL_BOX, 2**20 // count))
    sums: Floats = sum(map_chunks(add, size, length, report), np.zeros(size))
    return sums
