"""Potentials of dense points in one to three dimensions, in linear time.

A Gaussian is the convolution of two narrower ones, and the trapezoid rule with step h gives that
integral to a relative error of 2 exp(−π² / 16h²). Along each axis, in ranges of influence,

    exp(−4 (x − y)²) = 4h / √π · Σₜ exp(−8 (x − t)²) · exp(−8 (y − t)²),   t = 0, ±h, ±2h, …

So every point y is spread once onto the lattice of nodes t, and every x reads its potential back.
Points are grouped in tiles that share a window of nodes, which makes both steps matrix products.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.subtractive.cloud import RUN, Cloud
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import for_chunks, map_chunks

_STEP = 0.14  # h: an error of 4e-14 per axis
_MARGIN = 14  # nodes kept on each side of a tile; the next would weigh under 5e-16
_TILE_STEPS = (4, 8, 15, 29)
_MAX_NODES = 2**23
_MAX_WIDTH = 128  # ranges; coordinates beyond this would round by more than the rule's error


class Plan(NamedTuple):
    cost: float  # in terms of the direct sum that take as long
    tile_steps: int


class _Batch(NamedTuple):
    rows: Ints
    window: tuple[slice, ...]
    middle: Floats


def plan_lattice(widths: list[float], visits: int) -> Plan:
    """The cheapest tile for a box of these widths; `visits` counts its sources and targets."""
    axes = len(widths)
    if axes > 3 or max(widths) > _MAX_WIDTH:
        return Plan(math.inf, 0)
    if math.prod(width / _STEP + 2 * _MARGIN for width in widths) > _MAX_NODES:
        return Plan(math.inf, 0)

    def cost(steps: int) -> float:
        side = steps + 2 * _MARGIN + 1
        tiles = min(visits, 2 * math.prod(width // (steps * _STEP) + 1 for width in widths))
        per_point = side**axes / 100 + (side ** (axes - 1) + side * axes) / 8
        return float(visits * per_point + tiles * (10_000 + side**axes / 2))

    return min(Plan(cost(steps), steps) for steps in _TILE_STEPS)


def lattice_sum(
    targets: Floats, sources: Cloud, steps: int, report: Callable[[float], object]
) -> Floats:
    """Potentials at d x T targets, which are among the sources."""
    axes, side = len(targets), steps + 2 * _MARGIN + 1
    corner, scale = sources.columns.min(axis=1, keepdims=True), sources.scale[:, None]

    def placed(points: Floats) -> Floats:
        ranges: Floats = (points - corner) * scale
        return ranges

    def tile_of(points: Floats) -> Ints:
        return (placed(points) / (steps * _STEP)).astype(np.intp)

    def factors(points: Floats, batch: _Batch) -> tuple[Floats, Floats]:
        return _factors(placed(points.take(batch.rows, axis=1)) - batch.middle, side)

    def spread(which: slice) -> Floats:
        batch = spread_batches[which.start]
        first, others = factors(sources.columns, batch)
        first *= sources.weights[batch.rows]
        return (first @ others.T).reshape((side,) * axes)

    def read(which: slice) -> None:
        batch = read_batches[which.start]
        first, others = factors(targets, batch)
        window = lattice[batch.window].reshape(side, -1)
        sums[batch.rows] = np.einsum("ij,ij->j", first, window @ others)

    tiles = tile_of(sources.columns.max(axis=1, keepdims=True))[:, 0] + 1
    read_batches = spread_batches = list(_batches(sources.columns, tile_of, tiles, steps))
    if targets.shape != sources.columns.shape:
        read_batches = list(_batches(targets, tile_of, tiles, steps))
    lattice, sums = np.zeros((tiles - 1) * steps + side), np.empty(targets.shape[1])
    parts = map_chunks(spread, len(spread_batches), 1, lambda done: report(done / 2))
    for part, batch in zip(parts, spread_batches, strict=True):
        lattice[batch.window] += part
    lattice *= (4 * _STEP / math.sqrt(math.pi)) ** axes
    for_chunks(read, len(read_batches), 1, lambda done: report((1 + done) / 2))
    return sums


def _batches(
    points: Floats, tile_of: Callable[[Floats], Ints], tiles: Ints, steps: int
) -> Iterator[_Batch]:
    keys = np.empty(points.shape[1], np.min_scalar_type(tiles.prod()))  # short keys sort fastest
    for start in range(0, len(keys), RUN):
        run = slice(start, start + RUN)
        keys[run] = np.ravel_multi_index(tuple(tile_of(points[:, run])), tiles)
    order, side = keys.argsort(kind="stable"), steps + 2 * _MARGIN + 1
    keys, length = keys[order], 2048 if len(points) < 3 else 256
    firsts = np.flatnonzero(keys[1:] != keys[:-1]) + 1
    for rows, key in zip(np.split(order, firsts), keys[np.r_[0, firsts]], strict=True):
        tile = np.unravel_index(key, tiles)
        window = tuple(slice(index * steps, index * steps + side) for index in tile)
        middle = (np.array(tile)[:, None] + 0.5) * (steps * _STEP)
        for start in range(0, len(rows), length):
            yield _Batch(rows[start : start + length], window, middle)


def _factors(offsets: Floats, side: int) -> tuple[Floats, Floats]:
    """exp(−8 (x − t)²) at a window's nodes: along the first axis, and across all the others."""
    nodes = (np.arange(side) - (side - 1) / 2) * _STEP
    # exp(−8x² + 16xt) is a geometric series in t, so two exponentials give all of it.
    values = np.empty((len(offsets), side, offsets.shape[1]))
    values[:, 0] = np.exp(offsets * (16 * nodes[0] - 8 * offsets))
    ratio, known = np.exp(16 * _STEP * offsets)[:, None], 1
    while known < side:
        more = min(known, side - known)
        np.multiply(values[:, :more], ratio, out=values[:, known : known + more])
        ratio, known = ratio * ratio, known + more
    values *= np.exp(-8 * nodes**2)[:, None]
    if len(values) == 3:
        return values[0], (values[1][:, None] * values[2]).reshape(side * side, -1)
    return values[0], values[1] if len(values) == 2 else np.ones((1, offsets.shape[1]))
