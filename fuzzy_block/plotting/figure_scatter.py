"""The scatter in a matplotlib figure."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from fuzzy_block.common.arrays import Floats
from fuzzy_block.plotting.badges import PIN_DIAMETER, place_badges
from fuzzy_block.plotting.colours import HUES, INK_ON_HUES, SHADES, line_colour
from fuzzy_block.plotting.dots import dots_in
from fuzzy_block.plotting.layers import FIRST_LAYERS, Layer, layers_of, line_labels
from fuzzy_block.plotting.scene import Box, Scene, View
from fuzzy_block.plotting.sheet import DPI, FAINT_INK, INK, PIXEL
from fuzzy_block.plotting.wording import given_name, short_name

_HALO = [withStroke(linewidth=2.5, foreground="white")]
_LETTERS_PER_INCH = 12
_LONGEST_NAME = 24


def draw_scatter(axes: Axes, scene: Scene, view: View, *, named: bool) -> None:
    """If it is `named`, the clusters' names stand beside their centres."""
    box = view.box or scene.bounds
    if view.equal_aspect:
        box = box.widened_to(axes.bbox.width / axes.bbox.height)
        axes.set_aspect("equal")
    axes.set(xlim=box[:2], ylim=box[2:])
    for axis, name, side in zip((axes.xaxis, axes.yaxis), scene.names, axes.bbox.size, strict=True):
        text = short_name(name, int(side / DPI * _LETTERS_PER_INCH))
        axis.set_label_text(text, color=INK, size=9.5, parse_math=False)
    if axes.xaxis.get_major_formatter().get_offset():
        axes.xaxis.labelpad += 11  # a line for what the ticks leave out
    _points(axes, scene, box)
    wanted = FIRST_LAYERS if view.layers is None else view.layers
    for name, layer in layers_of(scene).items():
        if name in wanted:
            _layer(axes, scene, box, name, layer)
    _centers(axes, scene, box, named)


def _layer(axes: Axes, scene: Scene, box: Box, name: str, layer: Layer) -> None:
    outlines = list(layer.outlines(scene, box))
    colours = [line_colour(hue, INK) for hue in scene.hues]
    lines = LineCollection(
        [outline.points for outline in outlines],
        colors=[(colours[outline.cluster], outline.opacity) for outline in outlines],
        linewidths=layer.width * PIXEL,
        linestyles="dashed" if layer.dashed else "solid",
        gid=name,
    )
    axes.add_collection(lines, autolim=False)
    for x, y, outline in line_labels(outlines, box, *_logical_size(axes)):
        colour = colours[outline.cluster]
        axes.text(
            x,
            y,
            outline.label,
            size=7.5,
            color=colour,
            ha="center",
            va="center",
            path_effects=_HALO,
        )
    if note := layer.note(scene):
        axes.set_title(note, loc="right", size=7.5, color=FAINT_INK, pad=4)


def _logical_size(axes: Axes) -> Floats:
    return np.array([side * 96 / DPI for side in axes.bbox.size])


def _points(axes: Axes, scene: Scene, box: Box) -> None:
    width, height = (max(1, round(side)) for side in axes.bbox.size)
    dots = dots_in(scene, box, width, height, DPI / 96)
    if dots.image is not None:
        aspect = axes.get_aspect()
        axes.imshow(
            dots.image, extent=box, origin="lower", aspect=aspect, interpolation="none", zorder=1
        )
    colours = SHADES[scene.shades[dots.rows]] / 255
    area = (dots.diameter * PIXEL) ** 2
    rim = 0.6 if dots.are_lone else 0.0
    x, y = scene.x[dots.rows], scene.y[dots.rows]
    axes.scatter(x, y, area, colours, edgecolors=FAINT_INK, linewidths=rim, gid="points")


def _centers(axes: Axes, scene: Scene, box: Box, named: bool) -> None:
    size = _logical_size(axes)
    badges = place_badges(box.shares(scene.centers) * size, scene.result.sizes, *size)
    colours = np.array(HUES)[scene.hues]
    numbered = list(badges.numbered)
    spots = box.at(np.reshape(list(badges.numbered.values()), (-1, 2)) / size)
    for cluster, spot in zip(numbered, spots, strict=True):
        if cluster in badges.pinned:
            axes.plot(*np.column_stack([scene.centers[cluster], spot]), color=INK, linewidth=0.7)
        axes.text(
            spot[0],
            spot[1],
            str(cluster + 1),
            color=INK_ON_HUES[scene.hues[cluster]],
            size=badges.font_size(cluster) * PIXEL * 0.92,
            weight="bold",
            ha="center",
            va="center_baseline",
            zorder=4,
        )
        if named and (name := given_name(scene.result, cluster)):
            _name(axes, name, spot, box, badges.diameter)
    for places, fill, diameter in (
        (scene.centers[badges.pinned], colours[badges.pinned], PIN_DIAMETER),
        (spots, colours[numbered], badges.diameter),
    ):
        x, y = places.T
        area = (diameter * PIXEL) ** 2
        axes.scatter(x, y, area, "white", edgecolors="white", linewidths=diameter / 8, zorder=3)
        axes.scatter(x, y, area, list(fill), edgecolors=INK, linewidths=0.9, zorder=3)


def _name(axes: Axes, name: str, spot: Floats, box: Box, diameter: float) -> None:
    side = 1 if spot[0] < box.left + box.width / 2 else -1  # towards the middle
    axes.annotate(
        short_name(name, _LONGEST_NAME),
        (spot[0], spot[1]),
        (side * (diameter * PIXEL / 2 + 5), 0),
        textcoords="offset points",
        ha="left" if side > 0 else "right",
        va="center_baseline",
        size=9,
        color=INK,
        bbox={"boxstyle": "round,pad=0.2", "color": "white", "alpha": 0.85, "lw": 0},
        parse_math=False,
        zorder=2.5,  # under the centres
    )
