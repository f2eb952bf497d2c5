"""The lines that can be drawn over the points."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.plotting.contours import membership_lines
from fuzzy_block.plotting.scene import Box, Scene

_TURN = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_LABEL_ROOM = np.array([26.0, 16.0])  # logical pixels


class Outline(NamedTuple):
    cluster: int
    points: Floats  # K x 2, data units
    opacity: float = 1.0
    label: str = ""


class Layer(NamedTuple):
    label: str
    help: str
    applies: Callable[[Scene], bool]
    outlines: Callable[[Scene, Box], Iterator[Outline]]
    width: float  # of the line, in logical pixels
    dashed: bool = False
    at_first: bool = True
    follows_view: bool = False  # its outlines depend on the box
    note: Callable[[Scene], str] = lambda scene: ""  # a caption to show with it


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
    for cluster, level, line in membership_lines(scene, box):
        yield Outline(cluster, line, opacity=level, label=str(level))


def line_labels(
    outlines: Iterable[Outline], box: Box, width: float, height: float
) -> list[tuple[float, float, Outline]]:
    """Where, in data units, lines get their labels in a view of this many logical pixels."""
    size = np.array([width, height])
    taken = np.full((1, 2), -np.inf)
    placed = []
    for outline in outlines:
        pixels = box.shares(outline.points) * size
        inside = ((pixels > _LABEL_ROOM / 2) & (pixels < size - _LABEL_ROOM / 2)).all(axis=1)
        if not outline.label or not inside.any():
            continue
        pixels = pixels[inside]
        free = np.flatnonzero((abs(pixels[:, None] - taken) > _LABEL_ROOM).any(axis=2).all(axis=1))
        # A label would hide a line that is not much longer than itself.
        if len(free) and np.ptp(pixels, axis=0).max() > 2 * _LABEL_ROOM[0]:
            spot = free[len(free) // 2]
            taken = np.vstack([taken, pixels[spot]])
            x, y = outline.points[inside][spot]
            placed.append((float(x), float(y), outline))
    return placed


def _contour_note(scene: Scene) -> str:
    if scene.result.data.dimensions == 2:
        return ""
    return _("Contours: the mean membership of the points nearby")


LAYERS = {
    "contours": Layer(
        N_("Contours"),
        N_("Lines where the membership is 0.5, 0.7 and 0.9"),
        lambda scene: scene.result.n_clusters > 1 and "graded" in scene.result.offers,
        contours,
        width=1.0,
        at_first=False,
        follows_view=True,
        note=_contour_note,
    ),
    "ellipses": Layer(
        N_("Ellipses"),
        N_("Covariance ellipses at two standard deviations"),
        lambda scene: "covariances" in scene.result.offers,
        ellipses,
        width=1.6,
    ),
    "radius": Layer(
        N_("Radius"),
        N_("The range of influence around each centre"),
        lambda scene: "sigmas" in scene.result.offers,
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
