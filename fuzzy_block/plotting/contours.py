"""Lines of equal membership in the plane of a scatter."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike
lazy from contourpy import contour_generator

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.plotting.scene import Box, Scene

LEVELS = (0.5, 0.7, 0.9)

_GRID_WORK = 4e7  # multiplications for the whole grid, which take about a tenth of a second
_SAMPLE_VALUES = 2**18  # memberships that are averaged
_CELLS = 32  # across the plot; the points in a cell are merged, and a cell is the kernel's width

type _Field = Callable[[Floats], Floats]  # C x B memberships at B x 2 places


def membership_lines(scene: Scene, box: Box) -> Iterator[tuple[int, float, Floats]]:
    """Each line within the box: its cluster, its level and its K x 2 points."""
    if not scene.result.sizes.any():
        return
    field, cost = _exact(scene) if scene.result.data.dimensions == 2 else _averaged(scene)
    side = int(np.clip(np.sqrt(_GRID_WORK / cost), 40, 300))
    x, y = np.linspace(box.left, box.right, side), np.linspace(box.bottom, box.top, side)
    nodes = np.column_stack([np.tile(x, side), np.repeat(y, side)])
    labels, strengths = np.empty((side, side), np.intp), np.empty((side, side))

    def fill(rows: slice) -> None:
        memberships = field(nodes[rows])
        labels.ravel()[rows] = memberships.argmax(axis=0)
        strengths.ravel()[rows] = memberships.max(axis=0)

    for_chunks(fill, len(nodes), chunk_length(cost))
    for cluster in np.unique(labels[strengths > LEVELS[0]]):
        own = labels == cluster
        up, across = (_around(own.any(axis=axis)) for axis in (1, 0))
        # Past its border a cluster has at most what the strongest one leaves.
        near = strengths[up, across]
        heights = np.where(own[up, across], near, np.minimum(near, 1 - near))
        generator = contour_generator(x[across], y[up], heights)
        for level in LEVELS:
            for line in generator.lines(level):
                yield int(cluster), level, np.asarray(line)


def _exact(scene: Scene) -> tuple[_Field, int]:
    order = np.argsort(scene.axes)
    partition = scene.result.partition
    return lambda nodes: partition.assign(nodes.T[order]), partition.centers.size


def _averaged(scene: Scene) -> tuple[_Field, int]:
    """The mean membership of the points around each place.

    With more columns than are drawn, the formula could show only a slice, which the points do
    not lie in, and its lines would contradict their colours.
    """
    result = scene.result
    rows = np.flatnonzero(result.labels >= 0)
    if (most := _SAMPLE_VALUES // result.n_clusters) < len(rows):
        rows = np.random.default_rng(0).choice(rows, most, replace=False)
    places = scene.bounds.shares(np.column_stack([scene.x[rows], scene.y[rows]])) * _CELLS
    _cells, cell_of = np.unique(places.astype(np.intp) @ (1, _CELLS + 1), return_inverse=True)
    counts = np.bincount(cell_of)
    x, y = (np.bincount(cell_of, column)[:, None] / counts[:, None] for column in places.T)
    sums = np.array([np.bincount(cell_of, column) for column in result.memberships_of(rows).T])

    def field(nodes: Floats) -> Floats:
        across, up = (scene.bounds.shares(nodes) * _CELLS).T
        # It falls steeply enough for a few points to outweigh a crowd some cells away, and unlike
        # a Gaussian it never reaches zero, so empty space takes after the nearest points.
        weights = 1 / (1 + (x - across) ** 2 + (y - up) ** 2)
        weights *= weights
        weights *= weights
        means: Floats = sums @ weights / (counts @ weights)
        return means

    return field, len(counts) * (4 + result.n_clusters // 8)


def _around(marked: ArrayLike) -> slice:
    places = np.flatnonzero(marked)
    return slice(max(places[0] - 1, 0), places[-1] + 2)
