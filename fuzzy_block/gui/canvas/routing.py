"""Right-angled routes: the cheapest one by length, bends, and what it passes over."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF

_CLEARANCE, _LANE, _HALF_WIDTH = 20, 10, 2
_REACH = 300  # how far from its two blocks a wire looks for a way
_MOST_TRIED = 80
# In pixels of length. A wire goes far to avoid a block, and only a little way to avoid a wire.
_BEND, _CROSSING, _ALONG_A_WIRE, _THROUGH_A_BLOCK = 20, 30, 150, 3000

type _Corner = tuple[float, float]


class End(NamedTuple):
    point: QPointF
    frame: QRectF  # of its block; a point if the end is loose
    above: int = 0  # how many ports its block has above it
    below: int = 0
    turn: float = 0  # how far from it another of its wires turns


def route(
    start: End, end: End, frames: Sequence[QRectF] = (), wires: Sequence[QRectF] = ()
) -> list[QPointF]:
    """The corners from an output to an input, avoiding blocks' `frames` and the `runs` of wires."""
    near = (start.frame | end.frame).adjusted(-_REACH, -_REACH, _REACH, _REACH)
    blocks = [start.frame, end.frame, *filter(near.intersects, frames)]
    others = list(filter(near.intersects, wires))
    best: tuple[float, list[QPointF]] = (float("inf"), [])
    for family in (_direct(start, end, blocks), _around(start, end, blocks)):
        for cost, middle in sorted(family)[:_MOST_TRIED]:
            if cost >= best[0]:
                break
            corners = [start.point, *(QPointF(*corner) for corner in middle), end.point]
            total = cost + sum(_penalty(run, blocks, others) for run in runs(corners))
            best = min(best, (total, corners), key=lambda attempt: attempt[0])
        if best[0] < _length(start, end, []) + 4 * _BEND:
            break  # no way round could be cheaper
    return best[1]


def runs(corners: list[QPointF]) -> list[QRectF]:
    """The straight stretches of a wire, as thin rectangles."""
    grow = (-_HALF_WIDTH, -_HALF_WIDTH, _HALF_WIDTH, _HALF_WIDTH)
    return [QRectF(a, b).normalized().adjusted(*grow) for a, b in pairwise(corners)]


def _penalty(run: QRectF, blocks: list[QRectF], wires: list[QRectF]) -> float:
    def is_long(other: QRectF) -> bool:
        """An overlap no longer than a wire is wide is a crossing, or the touch at a port."""
        overlap = run & other
        return max(overlap.width(), overlap.height()) > 2 * _HALF_WIDTH

    through = sum(map(is_long, filter(run.intersects, blocks)))
    met = (_ALONG_A_WIRE if is_long(wire) else _CROSSING for wire in filter(run.intersects, wires))
    return _THROUGH_A_BLOCK * through + sum(met)


def _length(start: End, end: End, middle: list[_Corner]) -> float:
    ends = [(point.x(), point.y()) for point in (start.point, end.point)]
    legs = pairwise([ends[0], *middle, ends[1]])
    return sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in legs) + _BEND * len(middle)


def _usual_turn(end: End, towards: float) -> float:
    """How far from its port a wire turns, so as not to cross those of the ports that it passes."""
    passed = end.below if towards > end.point.y() else end.above
    return end.turn or _CLEARANCE + _LANE * passed


def _direct(start: End, end: End, blocks: list[QRectF]) -> Iterator[tuple[float, list[_Corner]]]:
    (x0, y0), (x1, y1) = ((point.x(), point.y()) for point in (start.point, end.point))
    if x1 - x0 < _CLEARANCE:
        return
    if y0 == y1:
        yield x1 - x0, []
        return
    usual = x0 + _usual_turn(start, y1)
    lanes = {x for step in range(1, 7) for x in (x0 + step * _LANE, x1 - step * _LANE)}
    lanes |= {x for b in blocks for x in (b.left() - _CLEARANCE, b.right() + _CLEARANCE)}
    for x in lanes:
        if x0 < x < x1:
            middle = [(x, y0), (x, y1)]
            yield _length(start, end, middle) + abs(x - usual) / 100, middle


def _around(start: End, end: End, blocks: list[QRectF]) -> Iterator[tuple[float, list[_Corner]]]:
    """Along the top or the bottom of some block, or midway, as two wires that swap places need."""
    (x0, y0), (x1, y1) = ((point.x(), point.y()) for point in (start.point, end.point))
    gaps = (_CLEARANCE, _CLEARANCE + _LANE, _LANE)
    edges = {round(y, -1) for b in blocks for g in gaps for y in (b.top() - g, b.bottom() + g)}
    if abs(y1 - y0) >= 2 * _LANE:
        edges.add(round((y0 + y1) / 2, -1))
    rights, lefts = {x0}, {x1}
    if x1 - x0 < _CLEARANCE:
        rights.add(max(x0, end.frame.right()))
        lefts.add(min(x1, start.frame.left()))
    for y, right, left, shift in product(edges, rights, lefts, (0, _LANE, -_LANE, -2 * _LANE)):
        right += max(_LANE, _usual_turn(start, y) + shift)
        left -= max(_LANE, _usual_turn(end, y) + shift)
        middle = [(right, y0), (right, y), (left, y), (left, y1)]
        beside = QRectF(min(left, right), y - 1.5 * _LANE, abs(left - right), 3 * _LANE)
        grazes = any(map(beside.intersects, blocks))
        yield _length(start, end, middle) + 5 * abs(shift) + 3 * _LANE * grazes, middle
