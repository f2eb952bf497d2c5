"""Rules in a matplotlib figure: measured against modelled, and the membership functions."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing import PathName
from fuzzy_block.plotting.colours import HUES
from fuzzy_block.plotting.dots import diameter_for
from fuzzy_block.plotting.rules import InputCurves, RulesScene, peak_labels
from fuzzy_block.plotting.scene import padded
from fuzzy_block.plotting.sheet import (
    DPI,
    FAINT_INK,
    INK,
    MARGIN,
    PIXEL,
    Sheet,
    house_style,
    set_ticks,
    write_figure,
)
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.plotting.wording import short_name
from fuzzy_block.results.rules import RuleResult

_MOST_INPUTS = 12
_MEASURED = "#b4bac1"

# Inches.
_WIDTH, _LEFT, _TOP, _SIDE = 10.0, 0.85, 1.05, 3.1
_PANEL, _ROW = 1.15, 1.95


@house_style()
def rules_figure(result: RuleResult) -> Sheet:
    scene = RulesScene(result)
    inputs = scene.inputs[:_MOST_INPUTS]
    rows = math.ceil(len(inputs) / 4)
    below = _TOP + _SIDE + 0.75
    sheet = Sheet(_WIDTH, below + (0.35 + rows * _ROW if rows else 0))
    sheet.heading(scene.title)
    sheet.write(MARGIN, 0.52, scene.subtitle, color=FAINT_INK)
    left = _LEFT if scene.measured is None else _LEFT + _SIDE + 0.8
    if scene.measured is not None:
        _scatter(sheet, scene, scene.measured)
    if scene.measured is None or scene.in_sequence:
        _traces(sheet, scene, left, _WIDTH - MARGIN - left)
    else:
        _misses(sheet, scene, scene.measured - scene.modelled, left, _WIDTH - MARGIN - left)
    if inputs:
        caption = _("Membership functions")
        if len(inputs) < len(scene.inputs):
            text = _("the {shown} inputs that matter most, of {count}")
            caption += ": " + text.format(shown=len(inputs), count=len(scene.inputs))
        sheet.write(MARGIN, below + 0.1, caption, size=10, weight="bold")
        across, gap = math.ceil(len(inputs) / rows), 0.3
        width = (_WIDTH - MARGIN - _LEFT + gap) / across - gap
        for place, curves in enumerate(inputs):
            row, column = divmod(place, across)
            corner = (_LEFT + column * (width + gap), below + 0.5 + row * _ROW)
            _memberships(sheet, scene, curves, corner, width, first=not column)
    return sheet


def save_rules_figure(
    result: RuleResult, path: PathName, *, protect: Iterable[PathName] = ()
) -> None:
    write_figure(lambda: rules_figure(result), path, protect=protect)


def _scatter(sheet: Sheet, scene: RulesScene, measured: Floats) -> None:
    axes = sheet.place(_LEFT, _TOP, _SIDE, _SIDE, xlim=scene.bounds, ylim=scene.bounds)
    axes.plot(scene.bounds, scene.bounds, color=FAINT_INK, linewidth=0.7)
    _dots(axes, scene, (measured, scene.modelled), (_("Measured"), _("Modelled")))
    if scene.tells_rules:
        caption = _("In the colour of the strongest rule")
        sheet.write(_LEFT + _SIDE, _TOP - 0.14, caption, size=8.5, color=FAINT_INK, ha="right")


def _misses(sheet: Sheet, scene: RulesScene, misses: Floats, left: float, width: float) -> None:
    """For rows in no order, where a trace would be a smear."""
    reach = abs(misses).max()
    axes = sheet.place(left, _TOP, width, _SIDE, xlim=scene.bounds, ylim=padded(-reach, reach))
    axes.axhline(0, color=FAINT_INK, linewidth=0.7)
    _dots(axes, scene, (scene.modelled, misses), (_("Modelled"), _("Measured − modelled")))


def _dots(
    axes: Axes, scene: RulesScene, places: tuple[Floats, Floats], labels: tuple[str, str]
) -> None:
    area = (0.8 * diameter_for(len(scene.rows)) * PIXEL) ** 2
    colours = np.array(scene.colours)[scene.rules].tolist()
    axes.scatter(*places, area, colours, alpha=0.6, linewidths=0)
    axes.set_xlabel(labels[0], color=INK, size=9)
    axes.set_ylabel(labels[1], color=INK, size=9)


def _traces(sheet: Sheet, scene: RulesScene, left: float, width: float) -> None:
    result = scene.result
    time = TimeAxis(result.table.times, len(result.modelled), result.table.time_name)
    axes = sheet.place(left, _TOP, width, _SIDE, xlim=time.bounds, ylim=scene.bounds)
    set_ticks(axes.xaxis, time.ticks, width / 0.65)
    for values, label, colour, thickness in (
        (result.measured, _("Measured"), _MEASURED, 1.4),
        (result.modelled, _("Modelled"), HUES[0], 0.7),
    ):
        if values is not None:
            line = time.trace(values, *time.bounds, width * DPI / 2)
            axes.plot(*line, color=colour, linewidth=thickness, label=label)
    axes.set_xlabel(time.label, color=INK, size=9, parse_math=False)
    axes.set_ylabel(short_name(scene.target, 40), color=INK, size=9, parse_math=False)
    place = {"bbox_to_anchor": (1, 1), "borderaxespad": 0.1}
    axes.legend(
        loc="lower right", ncols=2, frameon=False, fontsize=8.5, labelcolor=FAINT_INK, **place
    )


def _memberships(
    sheet: Sheet,
    scene: RulesScene,
    curves: InputCurves,
    corner: tuple[float, float],
    width: float,
    *,
    first: bool,
) -> None:
    axes = sheet.place(*corner, width, _PANEL, xlim=curves.x[[0, -1]], ylim=(0, 1.05))
    lines = [np.column_stack([curves.x, curve]) for curve in curves.curves]
    thickness = 1.2 if len(lines) <= 12 else 0.6
    axes.add_collection(LineCollection(lines, colors=scene.colours, linewidths=thickness))
    axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"] if first else [""] * 3)
    name = short_name(curves.name, int(width / 0.085))
    # A name goes under the ticks' common factor, if there is one.
    drop = 13 if axes.xaxis.get_major_formatter().get_offset() else 4
    axes.set_xlabel(name, labelpad=drop, color=INK, size=9, parse_math=False)
    for x, text in peak_labels(curves, letters=width / 0.065):
        axes.text(x, 1.1, text, color=INK, size=7.5, ha="center")
