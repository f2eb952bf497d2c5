"""The timeline of a log, and the table of its regimes, in a matplotlib figure."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from fuzzy_block.common.i18n import _
from fuzzy_block.plotting.colours import HUES, INK_ON_HUES, NOISE_COLOUR
from fuzzy_block.plotting.scene import padded
from fuzzy_block.plotting.sheet import DPI, FAINT_INK, INK, RULE, Sheet, set_ticks
from fuzzy_block.plotting.timeline import Band, Timeline
from fuzzy_block.plotting.wording import (
    cluster_title,
    episode_duration,
    given_name,
    no_episodes,
    percent,
    period,
    short_name,
    telling_signals,
)

MOST_SIGNALS = 8

# Inches.
_RIBBON, _CAPTION, _UNDER, _ROW = 0.22, 0.24, 0.55, 0.21
_STRIPS, _STRIP_RANGE = 3.6, (0.5, 1.3)  # of all the signals together, and of one
_LETTER = 0.075  # the mean width of a letter, with some to spare
_LOWEST_REMARK = 3.75  # under which the timeline begins
_MOST_REGIMES = len(HUES)

_TINT = 0.22  # the opacity of a regime's colour behind a signal
_UNKNOWN: dict[str, Any] = {"facecolor": "#e4e4e4", "hatch": "////", "hatchcolor": NOISE_COLOUR}
_GAP: dict[str, Any] = {"facecolor": "white", "hatch": "...", "hatchcolor": RULE}

type _Span = tuple[float, float]


def timeline_height(timeline: Timeline) -> float:
    count = min(len(timeline.signals), MOST_SIGNALS)
    return _RIBBON + count * (_CAPTION + _strip_height(count)) + _UNDER


def draw_timeline(
    sheet: Sheet, timeline: Timeline, span: _Span, left: float, top: float, width: float
) -> None:
    result, pixels = timeline.result, width * DPI
    bands, gaps = timeline.bands(*span, pixels), timeline.gaps(*span, pixels)
    ribbon = sheet.place(left, top, width, _RIBBON, xlim=span, gid="regimes")
    set_ticks(ribbon.xaxis, timeline.axis.ticks, width / 0.65)
    ribbon.set_axis_off()
    _shade(ribbon, timeline, bands, gaps, opacity=1.0)
    _name_bands(ribbon, timeline, bands, width / (span[1] - span[0]))
    if not result.in_sequence:
        sheet.write(left, top + _RIBBON / 2, no_episodes(), size=8.5, color=FAINT_INK)
    signals = timeline.signals[:MOST_SIGNALS]
    height = _strip_height(len(signals))
    top += _RIBBON
    # With many rows to a pixel a line becomes an area, which must not hide the shading.
    rows = timeline.axis.rows_between(*span)
    opacity = 1.0 if rows.stop - rows.start < 10 * pixels else 0.55
    for column in signals:
        name = short_name(result.names[column])
        sheet.write(left + width / 2, top + _CAPTION * 0.6, name, size=8.5, ha="center")
        axes = sheet.place(left, top + _CAPTION, width, height, sharex=ribbon)
        x, y = timeline.axis.trace(result.data.columns[column], *span, pixels)
        axes.set_ylim(padded(np.nanmin(y), np.nanmax(y)))
        axes.plot(x, y, color=INK, alpha=opacity, linewidth=0.6, scalex=False, gid="signal")
        _shade(axes, timeline, bands, gaps, _TINT)
        axes.grid(False)
        axes.xaxis.set_visible(column == signals[-1])
        top += _CAPTION + height
    axes.tick_params(axis="x", length=3)
    axes.set_xlabel(timeline.axis.label, color=INK, size=9, parse_math=False)
    if len(signals) < len(timeline.signals):
        text = _("The {shown} most telling signals of {count}")
        text = text.format(shown=len(signals), count=len(timeline.signals))
        sheet.write(left, top + 0.33, text, size=8.5, color=FAINT_INK)


def draw_regimes(
    sheet: Sheet, timeline: Timeline, span: _Span, left: float, top: float, width: float
) -> None:
    """The summary, which is also the key to the colours."""
    result, right = timeline.result, left + width
    summary = result.summary
    longest = sorted(summary, key=lambda regime: -regime.share)[:_MOST_REGIMES]
    regimes = sorted(longest, key=lambda regime: regime.cluster)
    regimes += [summary.unassigned] if summary.unassigned else []
    times = [episode_duration(result, regime.duration) for regime in regimes]
    shares_end = right - 0.8 - _LETTER * max(6, *map(len, times))
    letters = int((shares_end - left - 0.6) / _LETTER)

    def row(top: float, cells: Sequence[str], **style: Any) -> None:
        sheet.write(left + 0.2, top, short_name(cells[0], letters), size=8.5, **style)
        for end, cell in zip((shares_end, right - 0.72, right), cells[1:], strict=False):
            sheet.write(end, top, cell, size=8.5, ha="right", **style)

    length = _("Rows") if result.times is None else _("Time")
    row(top + 0.06, [_("Regime"), _("Share"), length, _("Episodes")], color=FAINT_INK)
    rule = Line2D([left, right], [sheet.get_figheight() - top - 0.17] * 2, color=RULE, lw=0.8)
    sheet.add_artist(rule).set_transform(sheet.dpi_scale_trans)
    top += 0.1
    for regime, time in zip(regimes, times, strict=True):
        top += _ROW
        known = regime.cluster >= 0
        fill = {"facecolor": HUES[timeline.hues[regime.cluster]]} if known else _UNKNOWN
        _swatch(sheet, left, top, fill)
        title = cluster_title(result, regime.cluster)
        row(top, [title, percent(regime.share), time, str(regime.episodes)])
    if timeline.gaps(*span, sheet.bbox.width):
        top += _ROW
        _swatch(sheet, left, top, _GAP | {"edgecolor": RULE, "linewidth": 0.6})
        row(top, [_("no data")], color=FAINT_INK)
    remarks = [period(result), telling_signals(result)]
    if len(longest) < len(summary):
        remarks = [_("Shorter regimes left out: {count}").format(count=len(summary) - len(longest))]
    for remark in filter(None, remarks):
        top += 0.1
        for line in wrap(remark, int(width / _LETTER * 1.1), max_lines=3, placeholder="…"):
            if (top := top + 0.17) < _LOWEST_REMARK:
                sheet.write(left, top, line, size=8.5, color=FAINT_INK)


def _strip_height(count: int) -> float:
    return float(np.clip(_STRIPS / count, *_STRIP_RANGE))


def _swatch(sheet: Sheet, left: float, top: float, fill: dict[str, Any]) -> None:
    corner = (left, sheet.get_figheight() - top - 0.06)
    square = Rectangle(corner, 0.13, 0.13, transform=sheet.dpi_scale_trans, linewidth=0)
    square.set(**fill)
    sheet.add_artist(square)


def _shade(
    axes: Axes, timeline: Timeline, bands: list[Band], gaps: list[_Span], opacity: float
) -> None:
    def fill(spans: Iterable[Sequence[float]], **style: Any) -> None:
        boxes = [[(a, 0), (a, 1), (b, 1), (b, 0)] for a, b, *_cluster in spans]
        if boxes:
            shapes = PolyCollection(boxes, transform=axes.get_xaxis_transform(), **style)
            axes.add_collection(shapes, autolim=False)

    known = [band for band in bands if band.cluster >= 0]
    colours = [(HUES[timeline.hues[band.cluster]], opacity) for band in known]
    fill(known, facecolors=colours, linewidth=0, gid="known")
    # The rim keeps in sight an unknown stretch that is narrower than a pixel.
    unknown = (band for band in bands if band.cluster < 0)
    rim = {"edgecolor": NOISE_COLOUR, "linewidth": 0.5, "hatch_linewidth": 0.5}
    fill(unknown, gid="unknown", **rim, **_UNKNOWN)
    fill(gaps, gid="gaps", linewidth=0, hatch_linewidth=0.5, **_GAP)


def _name_bands(ribbon: Axes, timeline: Timeline, bands: list[Band], scale: float) -> None:
    """Each band gets its name if there is room, or else its number."""
    for left, right, cluster in bands:
        known = cluster >= 0
        texts = (short_name(given_name(timeline.result, cluster)), str(cluster + 1) * known)
        room = (right - left) * scale / _LETTER - 0.5
        if text := next((text for text in texts if 0 < len(text) <= room), ""):
            ribbon.text(
                (left + right) / 2,
                0.5,
                text,
                color=INK_ON_HUES[timeline.hues[cluster]] if known else INK,
                size=8,
                ha="center",
                va="center_baseline",
                parse_math=False,
                bbox=None if known else {"color": _UNKNOWN["facecolor"], "pad": 1, "lw": 0},
            )
