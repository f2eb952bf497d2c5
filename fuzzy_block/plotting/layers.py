"""The lines that can be drawn over the points."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import N_
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.plotting.scene import Box, Scene

CONTOUR_LEVELS = (0.5, 0.7, 0.9)

_TURN = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_GRID_WORK = 4e7  # nodes x clusters x columns


class Outline(NamedTuple):
    cluster: int
    points: Floats  # K x 2, data units
    opacity: float = 1.0


class Layer(NamedTuple):
    label: str
    help: str
    applies: Callable[[Scene], bool]
    outlines: Callable[[Scene, Box], Iterator[Outline]]
    width: float  # of the line, in logical pixels
    dashed: bool = False
    at_first: bool = True
    follows_view: bool = False  # its outlines depend on the box


def ellipses(scene: Scene, box: Box) -> Iterator[Outline]:
    """Two standard deviations of each cluster's covariance."""
    assert scene.result.covariances is not None
    x, y = scene.axes
    for cluster, matrix in enumerate(scene.result.covariances):
        # Built from the correlation, which axes in very different units do not upset.
        spread = np.sqrt([matrix[x, x], matrix[y, y]])
        tilt = np.clip(matrix[x, y] / spread[0] / spread[1], -1, 1) if spread.all() else 0.0
        shape = _CIRCLE @ np.array([[1, tilt], [0, np.sqrt(1 - tilt**2)]])
        yield Outline(cluster, scene.centers[cluster] + 2 * spread * shape)


def ranges_of_influence(scene: Scene, box: Box) -> Iterator[Outline]:
    assert scene.result.sigmas is not None
    radii = np.sqrt(8) * scene.result.sigmas[list(scene.axes)]
    for cluster, center in enumerate(scene.centers):
        yield Outline(cluster, center + radii * _CIRCLE)


def contours(scene: Scene, box: Box) -> Iterator[Outline]:
    """Lines of equal membership within the box."""
    from contourpy import contour_generator

    side = int(np.clip(np.sqrt(_GRID_WORK / scene.result.centers.size), 40, 300))
    x, y = np.linspace(box.left, box.right, side), np.linspace(box.bottom, box.top, side)
    nodes = np.column_stack([np.tile(x, side), np.repeat(y, side)])
    labels, strengths = (values.reshape(side, side) for values in _strongest(scene, nodes))
    for cluster in np.unique(labels[strengths > CONTOUR_LEVELS[0]]):
        own = labels == cluster
        up, across = (_around(own.any(axis=axis)) for axis in (1, 0))
        # Past its border a cluster has at most what the strongest one leaves.
        near = strengths[up, across]
        field = np.where(own[up, across], near, np.minimum(near, 1 - near))
        generator = contour_generator(x[across], y[up], field)
        for level in CONTOUR_LEVELS:
            for line in generator.lines(level):
                yield Outline(int(cluster), np.asarray(line), opacity=level)


def _around(marked: ArrayLike) -> slice:
    places = np.flatnonzero(marked)
    return slice(max(places[0] - 1, 0), places[-1] + 2)


def _strongest(scene: Scene, nodes: Floats) -> tuple[Ints, Floats]:
    labels, strengths = np.empty(len(nodes), np.intp), np.empty(len(nodes))

    def fill(rows: slice) -> None:
        memberships = scene.result.assign(_lifted(scene, nodes[rows]))
        labels[rows], strengths[rows] = memberships.argmax(axis=0), memberships.max(axis=0)

    for_chunks(fill, len(nodes), chunk_length(max(scene.result.centers.shape)))
    return labels, strengths


def _lifted(scene: Scene, nodes: Floats) -> Floats:
    """d x B points under B x 2 nodes, on a smooth surface that passes through every centre."""
    centers = scene.result.centers
    columns = np.empty((centers.shape[1], len(nodes)))
    if len(columns) > 2:
        gaps = scene.bounds.shares(nodes) - scene.bounds.shares(scene.centers)[:, None]
        weights = (np.square(gaps).sum(axis=2) + 1e-30) ** -2.0
        columns[:] = centers.T @ (weights / weights.sum(axis=0))
    columns[list(scene.axes)] = nodes.T
    return columns


LAYERS = {
    "contours": Layer(
        N_("Contours"),
        N_("Lines where the membership is 0.5, 0.7 and 0.9"),
        lambda scene: scene.result.n_clusters > 1 and scene.result.radius is None,
        contours,
        width=1.0,
        at_first=False,
        follows_view=True,
    ),
    "ellipses": Layer(
        N_("Ellipses"),
        N_("Covariance ellipses at two standard deviations"),
        lambda scene: scene.result.covariances is not None,
        ellipses,
        width=1.6,
    ),
    "radius": Layer(
        N_("Radius"),
        N_("The range of influence around each centre"),
        lambda scene: scene.result.sigmas is not None,
        ranges_of_influence,
        width=1.2,
        dashed=True,
    ),
}
FIRST_LAYERS = frozenset(name for name, layer in LAYERS.items() if layer.at_first)


def layers_of(scene: Scene) -> dict[str, Layer]:
    return (
        {name: layer for name, layer in LAYERS.items() if layer.applies(scene)}
        if not scene.is_flat
        else {}
    )
