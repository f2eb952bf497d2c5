"""The matplotlib figure that everything is drawn on. It needs neither pyplot nor a display."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, Locator

from fuzzy_block.common.locks import fork_safe_lock
from fuzzy_block.data.writing import PathName, atomic_write
from fuzzy_block.plotting.formats import figure_format
from fuzzy_block.plotting.ticks import Ticks, number_ticks

DPI = 192
PIXEL = 72 / 96  # a logical pixel in typographic points
INK, FAINT_INK, RULE = "#22262b", "#666d75", "#c5cad0"
MARGIN = 0.2  # inches

_GRID = "#e9ebee"
_NOT_STYLE = ("backend", "interactive", "toolbar", "webagg.", "keymap.", "macosx.", "tk.")
_styling = fork_safe_lock()

type TickRule = Callable[[float, float, float], Ticks]  # from the ends and the most steps


@contextmanager
def house_style() -> Iterator[None]:
    """Set the user's matplotlib settings aside, and put them back.

    matplotlib has them only as globals. Unlike `rc_context`, this touches just those that the
    user changed, so it does not undo what another thread sets meanwhile.
    """
    settings: Any = matplotlib.rcParams
    defaults: Any = matplotlib.rcParamsDefault
    with _styling:
        names = [name for name in defaults if not name.startswith(_NOT_STYLE)]
        theirs = {name: settings[name] for name in names if settings[name] != defaults[name]}
        try:
            settings.update({name: defaults[name] for name in theirs})
            yield
        finally:
            settings.update(theirs)


class Sheet(Figure):
    """Lengths are in inches, from the top left corner. Fill it inside `house_style`."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), dpi=DPI, facecolor="white")
        self._size = width, height

    def place(self, left: float, top: float, width: float, height: float, **options: Any) -> Axes:
        """Framed axes with readable ticks."""
        wide, tall = self._size
        box = (left / wide, 1 - (top + height) / tall, width / wide, height / tall)
        axes = self.add_axes(box, **options)
        axes.tick_params(colors=FAINT_INK, labelsize=8.5, length=0, pad=4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.get_offset_text().set(size=8.5, color=FAINT_INK)
        axes.spines[:].set_color(RULE)
        axes.grid(color=_GRID, linewidth=0.6)
        axes.set_axisbelow(True)
        if "sharex" not in options:
            set_ticks(axes.xaxis, number_ticks, width / 0.65)
        set_ticks(axes.yaxis, number_ticks, max(height / 0.4, 4))
        return axes

    def write(self, left: float, top: float, text: str, **style: Any) -> None:
        """A line of text, whose middle is at `top`. A dollar sign in it starts no formula."""
        usual: dict[str, Any] = {"size": 9, "color": INK, "va": "center_baseline"}
        self.text(
            left / self._size[0], 1 - top / self._size[1], text, parse_math=False, **usual | style
        )

    def heading(self, title: str, aside: str = "") -> None:
        self.write(MARGIN, 0.27, title, size=12, weight="bold")
        self.write(self._size[0] - MARGIN, 0.28, aside, color=FAINT_INK, ha="right")

    # Ticks are made, and fonts looked up, only when the figure is drawn.
    def draw(self, renderer: RendererBase) -> None:
        with house_style():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with house_style():
            super().savefig(*arguments, **options)


def write_figure(
    make: Callable[[], Figure], path: PathName, *, protect: Iterable[PathName] = ()
) -> None:
    """Write a figure in the format that the file's suffix names."""
    kind = figure_format(path)
    with atomic_write(path, protect=protect) as file, house_style():
        make().savefig(file, format=kind, dpi=DPI)


def set_ticks(axis: Axis, rule: TickRule, most: float) -> None:
    """The ticks follow the axis when it is zoomed in a pyplot window."""

    def ticks() -> Ticks:
        low, high = sorted(axis.get_view_interval())
        return rule(low, high, most)

    axis.set_major_locator(_Places(ticks))
    axis.set_major_formatter(_Labels(ticks))


class _Places(Locator):
    def __init__(self, ticks: Callable[[], Ticks]) -> None:
        self._ticks = ticks

    def __call__(self) -> Sequence[float]:
        return list(self._ticks().places)


class _Labels(Formatter):
    def __init__(self, ticks: Callable[[], Ticks]) -> None:
        self._ticks = ticks

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.10g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        ticks = self._ticks()
        labels = dict(zip(ticks.places, ticks.labels, strict=True))
        return [labels.get(value) or self(value) for value in values]

    def get_offset(self) -> str:
        return self._ticks().note
