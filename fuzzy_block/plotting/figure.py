"""A result as a matplotlib figure: the scatter, and for a log its regimes and timeline."""

from collections.abc import Iterable

from matplotlib.figure import Figure

from fuzzy_block.data.writing import PathName
from fuzzy_block.plotting.figure_log import draw_regimes, draw_timeline, timeline_height
from fuzzy_block.plotting.figure_scatter import draw_scatter
from fuzzy_block.plotting.scene import Scene, View
from fuzzy_block.plotting.sheet import MARGIN, Sheet, house_style, write_figure
from fuzzy_block.plotting.timeline import Timeline, has_timeline
from fuzzy_block.plotting.wording import algorithm_name, counts
from fuzzy_block.results import Result

# Inches. At this width the text is still legible on a page of a report.
_WIDTH, _HEIGHT = 8.0, 6.0
_LEFT, _TOP, _UNDER_SCATTER = 0.85, 0.65, 0.65
_LOG_SCATTER = (3.5, 2.7)

_WHOLE = View()


@house_style()
def scatter_figure(result: Result, view: View = _WHOLE) -> Figure:
    scene = Scene(result, view.axes)
    width = _WIDTH - _LEFT - MARGIN
    if is_log := view.timeline and has_timeline(result):
        timeline = Timeline(result)
        top = _TOP + _LOG_SCATTER[1] + _UNDER_SCATTER + 0.1
        sheet = Sheet(_WIDTH, top + timeline_height(timeline))
        scatter = sheet.place(_LEFT, _TOP, *_LOG_SCATTER)
        span = view.span or timeline.axis.bounds
        draw_timeline(sheet, timeline, span, _LEFT, top, width)
        beside = _LEFT + _LOG_SCATTER[0] + 0.3
        draw_regimes(sheet, timeline, span, beside, _TOP, _WIDTH - MARGIN - beside)
    else:
        sheet = Sheet(_WIDTH, _HEIGHT)
        scatter = sheet.place(_LEFT, _TOP, width, _HEIGHT - _TOP - _UNDER_SCATTER)
    sheet.heading(algorithm_name(result), counts(result))
    draw_scatter(scatter, scene, view, named=not is_log)
    return sheet


def save_figure(
    result: Result, path: PathName, *, protect: Iterable[PathName] = (), view: View = _WHOLE
) -> None:
    """Write the figure in the format that the file's suffix names."""
    write_figure(lambda: scatter_figure(result, view), path, protect=protect)
