"""The scatter diagram as a matplotlib figure. It needs neither pyplot nor a display."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing import atomic_write
from fuzzy_block.plotting.badges import PIN_DIAMETER, place_badges
from fuzzy_block.plotting.colours import HUES, INK_ON_HUES, SHADES, line_colour
from fuzzy_block.plotting.dots import dots_in
from fuzzy_block.plotting.layers import FIRST_LAYERS, layers_of
from fuzzy_block.plotting.scene import Box, Scene, View
from fuzzy_block.plotting.wording import algorithm_name, counts

FORMATS = ("png", "svg", "pdf")

_DPI = 192
_PIXEL = 72 / 96  # a logical pixel in typographic points
_INK, _FAINT_INK, _GRID = "#22262b", "#666d75", "#e9ebee"


_WHOLE = View()


def scatter_figure(result: Result, view: View = _WHOLE) -> Figure:
    scene = Scene(result, view.axes)
    box = view.box or scene.bounds
    margins = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12)
    figure = Figure(figsize=(8, 6), dpi=_DPI, layout=margins, facecolor="white")
    axes = figure.add_subplot(xlim=box[:2], ylim=box[2:], facecolor="white")
    _frame(axes, scene)
    figure.draw_without_rendering()  # settles the size of the axes, which the marks depend on
    if view.equal_aspect:
        box = box.widened_to(axes.bbox.width / axes.bbox.height)
        axes.set(xlim=box[:2], ylim=box[2:], aspect="equal")
    _points(axes, scene, box)
    wanted = FIRST_LAYERS if view.layers is None else view.layers
    for name, layer in layers_of(scene).items():
        if name in wanted and (outlines := list(layer.outlines(scene, box))):
            lines = LineCollection(
                [outline.points for outline in outlines],
                colors=[
                    (line_colour(scene.hues[line.cluster], _INK), line.opacity) for line in outlines
                ],
                linewidths=layer.width * _PIXEL,
                linestyles="dashed" if layer.dashed else "solid",
                gid=name,
            )
            axes.add_collection(lines, autolim=False)
    _centers(axes, scene, box)
    return figure


def save_figure(
    result: Result,
    path: str | PathLike[str],
    *,
    protect: Iterable[str | PathLike[str]] = (),
    view: View = _WHOLE,
) -> None:
    """Write the figure in the format that the file's extension names."""
    kind = Path(path).suffix[1:].lower()
    if kind not in FORMATS:
        reason = _("{file}: the name of a figure must end in .png, .svg or .pdf.")
        raise FuzzyBlockError(reason.format(file=path))
    with atomic_write(path, protect=protect) as file:
        scatter_figure(result, view).savefig(file, format=kind, dpi=_DPI)


def _frame(axes: Axes, scene: Scene) -> None:
    axes.set_title(algorithm_name(scene.result), loc="left", size=12, weight="bold", color=_INK)
    axes.set_title(counts(scene.result), loc="right", size=9, color=_FAINT_INK)
    for axis, name in zip((axes.xaxis, axes.yaxis), scene.names, strict=True):
        axis.set_label_text(name, color=_INK, parse_math=False, usetex=False)
    axes.tick_params(colors=_FAINT_INK, labelsize=9, length=0, pad=5)
    axes.spines[:].set_color("#c5cad0")
    axes.grid(color=_GRID, linewidth=0.6)
    axes.set_axisbelow(True)


def _points(axes: Axes, scene: Scene, box: Box) -> None:
    width, height = (max(1, round(side)) for side in axes.bbox.size)
    dots = dots_in(scene, box, width, height, _DPI / 96)
    if dots.image is not None:
        aspect = axes.get_aspect()
        axes.imshow(
            dots.image, extent=box, origin="lower", aspect=aspect, interpolation="none", zorder=1
        )
    colours = SHADES[scene.shades[dots.rows]] / 255
    area = (dots.diameter * _PIXEL) ** 2
    rim = 0.6 if dots.are_lone else 0.0
    x, y = scene.x[dots.rows], scene.y[dots.rows]
    axes.scatter(x, y, area, colours, edgecolors=_FAINT_INK, linewidths=rim, gid="points")


def _centers(axes: Axes, scene: Scene, box: Box) -> None:
    size = np.array(axes.bbox.size) * 96 / _DPI
    badges = place_badges(box.shares(scene.centers) * size, scene.result.sizes, *size)
    colours = np.array(HUES)[scene.hues]
    numbered = list(badges.numbered)
    spots = box.at(np.reshape(list(badges.numbered.values()), (-1, 2)) / size)
    for cluster, spot in zip(numbered, spots, strict=True):
        if cluster in badges.pinned:
            axes.plot(*np.column_stack([scene.centers[cluster], spot]), color=_INK, linewidth=0.7)
        axes.text(
            spot[0],
            spot[1],
            str(cluster + 1),
            color=INK_ON_HUES[scene.hues[cluster]],
            size=badges.font_size(cluster) * _PIXEL * 0.92,
            weight="bold",
            ha="center",
            va="center_baseline",
            zorder=4,
            in_layout=False,
        )
    for places, fill, diameter in (
        (scene.centers[badges.pinned], colours[badges.pinned], PIN_DIAMETER),
        (spots, colours[numbered], badges.diameter),
    ):
        x, y = places.T
        area = (diameter * _PIXEL) ** 2
        axes.scatter(x, y, area, "white", edgecolors="white", linewidths=diameter / 8, zorder=3)
        axes.scatter(x, y, area, list(fill), edgecolors=_INK, linewidths=0.9, zorder=3)
