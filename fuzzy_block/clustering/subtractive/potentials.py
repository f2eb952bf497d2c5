"""Every point's potential, to within ERROR of the highest one.

The points are halved into boxes, each of which keeps only the sources within reach of it, until a
box is dense enough for the lattice or small enough for the direct sum.
"""

import math
from collections.abc import Callable

import numpy as np

from fuzzy_block.clustering.subtractive.cloud import REACH, Cloud
from fuzzy_block.clustering.subtractive.lattice import lattice_sum, plan_lattice
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import map_chunks

ERROR = 1e-12

_SMALL_BOX = 192  # points; halving a smaller box costs more than it saves
_SOURCES_AT_ONCE = 1024


@np.errstate(over="ignore")
def estimate_potentials(cloud: Cloud, report: Callable[[float], object]) -> Floats:
    count, scale = len(cloud.weights), cloud.scale[:, None]
    result, done = np.empty(count), 0
    boxes: list[tuple[Ints, Floats, Cloud]] = [(np.arange(count), cloud.columns, cloud)]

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
        elif len(rows) <= _SMALL_BOX or (
            widths.max() <= REACH and widths @ widths <= _max_norm(cloud)
        ):
            sums = _direct_sum(targets, sources, (low + high) / 2, report_box)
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


def _max_norm(cloud: Cloud) -> float:
    """Up to this ‖x‖², rounding in ‖x‖² − 2x·y + ‖y‖² stays well below ERROR."""
    return 500 / math.sqrt(len(cloud.scale) + 8)


def _within_reach(cloud: Cloud, low: Floats, high: Floats) -> Cloud:
    gaps = cloud.columns - cloud.columns.clip(low, high)
    gaps *= cloud.scale[:, None]
    near = np.flatnonzero(np.einsum("ij,ij->j", gaps, gaps) <= REACH**2)
    return cloud if len(near) == len(cloud.weights) else cloud.take(near)


@np.errstate(invalid="ignore")
def _direct_sum(
    targets: Floats, sources: Cloud, middle: Floats, report: Callable[[float], object]
) -> Floats:
    scale, count = sources.scale[:, None], len(sources.weights)
    x, y = (targets - middle) * scale, (sources.columns - middle) * scale
    x_norms, y_norms = np.einsum("ij,ij->j", x, x), np.einsum("ij,ij->j", y, y)
    largest = x_norms.max()
    # With these two extra rows, one product gives −4 (‖x‖² − 2x·y + ‖y‖²).
    x = np.vstack((8 * x, -4 * x_norms, np.full_like(x_norms, -4)))
    y = np.vstack((y, np.ones(count), y_norms))
    mutual = targets.shape == sources.columns.shape  # then one term serves both of its points

    @np.errstate(over="ignore", invalid="ignore")
    def terms(rows: slice, part: slice) -> Floats:
        values = x[:, rows].T @ y[:, part]
        if largest <= _max_norm(sources):
            if largest > 25:  # exp() is slow where it underflows
                np.maximum(values, -100, out=values)
            return np.exp(values, out=values)
        # The product is too rough here for anything but ruling out far pairs.
        near = np.flatnonzero(~(values < -4 * REACH**2 - 1e-11 * largest))
        row, column = np.divmod(near, values.shape[1])
        squares = np.zeros(len(near))
        for a, b, factor in zip(targets[:, rows], sources.columns[:, part], scale, strict=True):
            squares += ((a[row] - b[column]) * factor) ** 2
        values.fill(0)
        values.ravel()[near] = np.exp(-4 * squares)
        return values

    def add(rows: slice) -> Floats:
        gains = np.zeros(len(x_norms))
        for start in range(rows.start if mutual else 0, count, _SOURCES_AT_ONCE):
            part = slice(start, start + _SOURCES_AT_ONCE)
            values = terms(rows, part)
            gains[rows] += np.dot(values, sources.weights[part])
            if mutual:
                later = max(start, rows.stop)
                gains[later : part.stop] += sources.weights[rows] @ values[:, later - start :]
        return gains

    length = max(64, min(_SMALL_BOX, 2**20 // count))
    sums: Floats = sum(map_chunks(add, len(x_norms), length, report), np.zeros(len(x_norms)))
    return sums
