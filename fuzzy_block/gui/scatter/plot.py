"""The scatter diagram itself: points, layers and centres, with zoom, pan and hover."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QPoint, Qt, QTimer
from PyQt6.QtGui import QMouseEvent, QPalette
from PyQt6.QtWidgets import QGraphicsRectItem, QLabel

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.scatter.cloud import Cloud
from fuzzy_block.gui.scatter.hover import describe_point
from fuzzy_block.gui.scatter.marks import Marks
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.chart import VEIL, SelectingChart
from fuzzy_block.gui.widgets.text import Text
from fuzzy_block.plotting.colours import line_colour
from fuzzy_block.plotting.dots import SPARSE
from fuzzy_block.plotting.layers import FIRST_LAYERS, Layer, Outline, layers_of, line_labels
from fuzzy_block.plotting.scene import Scene

type _Lines = tuple[list[tuple[Layer, list[Outline]]], list[tuple[float, float, Outline]]]

_REACH = 9  # pixels from the pointer to a point that it hovers over
_SETTLE = 150  # ms of rest before the layers are worked out for a new view
_MANY_VERTICES = 15_000  # beyond which only hairlines are quick to draw


class ScatterPlot(SelectingChart):
    """Whatever takes time is prepared off the GUI thread; until then the last picture moves."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Scene | None = None
        self.layers: Collection[str] = FIRST_LAYERS
        self.equal_aspect = False
        # Points that were only made fainter would still add up to full colour where they crowd.
        self.cloud, self._veil = Cloud(self), QGraphicsRectItem()
        self._veil.setPen(pg.mkPen(None))
        self._veil.setOpacity(VEIL)
        self.view.addItem(self._veil)
        self.chosen = Cloud(self)
        self.curves: list[pg.PlotCurveItem] = []
        self._outlines: list[tuple[Layer, list[Outline]]] = []
        self.marks = Marks(self)
        self.caption = Text("faint", wrap=False)
        self.caption.setParent(self)
        self.card = QLabel(self)
        self.card.setTextFormat(Qt.TextFormat.RichText)
        self.card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.card.hide()
        self._outlining, self._hovering = Background(self), Background(self)
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.timeout.connect(self._request_outlines)
        self.view.sigRangeChanged.connect(self._follow_view)
        self.view.sigResized.connect(self._follow_view)
        self.refresh()

    @property
    def busy(self) -> bool:
        clouds = self.cloud.dotting.busy or self.chosen.dotting.busy
        return clouds or self._outlining.busy or self._settle.isActive()

    def show_scene(self, scene: Scene | None) -> None:
        """The zoom is kept if the points lie where they lay."""
        moved = scene is None or self.shown is None or scene.bounds != self.bounds
        self.shown = self.marks.shown = scene
        self.cloud.show_points(scene, keep_picture=not moved)
        self.highlight(None)
        self._end_hover()
        self._draw_outlines(([], []))
        self.ci.setVisible(scene is not None)
        if scene:
            self.set_names(*scene.names)
            if moved:
                self.set_bounds(scene.bounds)
                self.set_equal_aspect(self.equal_aspect)
            self._request_dots()
        self._request_outlines()

    def set_layers(self, names: Collection[str]) -> None:
        self.layers = names
        self._request_outlines()

    def set_equal_aspect(self, equal: bool) -> None:
        self.equal_aspect = equal
        # Axes that differ more than this would leave no digits to draw with.
        ratio = np.clip(self.bounds.width / self.bounds.height, 1e-10, 1e10)
        self.view.setAspectLocked(equal, float(ratio))
        self.fit()

    def highlight(self, rows: Ints | None, clusters: Sequence[int] = ()) -> None:
        """Fade all the points but these, and ring the centres of the `clusters`."""
        self._veil.setRect(self.view.viewRect())
        self.marks.selected = list(clusters)
        self.marks.update()
        self._veil.setVisible(rows is not None)
        self.chosen.show_points(None if rows is None else self.shown, rows, keep_picture=True)
        if rows is not None:
            self._request_dots()

    def point_out(self, row: int | None) -> None:
        scene = self.shown
        is_point = scene is not None and row is not None
        self.marks.hovered = np.array([scene.x[row], scene.y[row]]) if scene and is_point else None
        self.marks.update()

    def row_near(self, x: float, y: float) -> Callable[[], int | None]:
        """A search for the point under the pointer, to be run off the GUI thread."""
        assert self.shown is not None
        box = self.visible_box()
        reach = _REACH * box.width / self.view.width(), _REACH * box.height / self.view.height()
        return partial(self.shown.nearest, x, y, *reach)

    def refresh(self) -> None:
        super().refresh()
        role = QPalette.ColorRole
        paper, ink, edge = (
            self.colour(part).name() for part in (role.ToolTipBase, role.ToolTipText, role.Mid)
        )
        self._veil.setBrush(self.colour(role.Base))
        self.card.setStyleSheet(
            f"background: {paper}; color: {ink}; border: 1px solid {edge};"
            "border-radius: 5px; padding: 6px"
        )
        self._draw_outlines((self._outlines, self.marks.levels))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, scene = self.point_under(event.position()), self.shown
        if scene is None or point is None or event.buttons() != Qt.MouseButton.NoButton:
            self._end_hover()
            return
        self._hovering.skip_waiting()
        self._hovering.queue(self.row_near(*point), self._hover)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._end_hover()

    def _follow_view(self) -> None:
        self._veil.setRect(self.view.viewRect())
        self._end_hover()
        if self.shown:
            if len(self.shown.x) > SPARSE:
                self._request_dots()
            if any(layer.follows_view for layer in self._wanted_layers(self.shown)):
                self._settle.start(_SETTLE)

    def _request_dots(self) -> None:
        density = self.devicePixelRatioF()
        sides = np.array([self.view.width(), self.view.height()]) * density
        width, height = (max(1, round(side)) for side in sides)
        for cloud in (self.cloud, self.chosen):
            cloud.request(self.visible_box(), width, height, density)

    def _wanted_layers(self, scene: Scene) -> list[Layer]:
        return [layer for name, layer in layers_of(scene).items() if name in self.layers]

    def _request_outlines(self) -> None:
        self._outlining.forget()
        if scene := self.shown:
            box, layers = self.visible_box(), self._wanted_layers(scene)
            size = self.view.width(), self.view.height()

            def work() -> _Lines:
                drawn = [(layer, list(layer.outlines(scene, box))) for layer in layers]
                return drawn, line_labels(chain(*(lines for _layer, lines in drawn)), box, *size)

            self._outlining.queue(work, self._draw_outlines)
            self._say(" ".join(layer.note(scene) for layer in layers).strip())
        else:
            self._say("")

    def _say(self, caption: str) -> None:
        """Above the axes, where it hides no point."""
        self.caption.say(caption)
        self.caption.adjustSize()
        self.caption.move(round(self.view.x()), 4)
        self.ci.setContentsMargins(10, self.caption.height() + 7 if caption else 12, 14, 8)

    def _draw_outlines(self, lines: _Lines | FuzzyBlockError) -> None:
        assert isinstance(lines, tuple)
        self._outlines, self.marks.levels = lines
        self.marks.update()
        while self.curves:
            self.view.removeItem(self.curves.pop())
        ink = self.colour(QPalette.ColorRole.Text).name()
        for layer, outlines in self._outlines:
            assert self.shown is not None
            hairlines = sum(len(outline.points) for outline in outlines) > _MANY_VERTICES
            by_look: dict[tuple[int, float], list[Outline]] = {}
            for outline in outlines:
                look = (self.shown.hues[outline.cluster], outline.opacity)
                by_look.setdefault(look, []).append(outline)
            for (hue, opacity), alike in by_look.items():
                colour = pg.mkColor(line_colour(hue, ink))
                colour.setAlphaF(opacity)
                dashes = [5, 4] if layer.dashed and not hairlines else None
                pen = self.pen(colour, 0 if hairlines else layer.width, dash=dashes)
                apart = [part for line in alike for part in (line.points, [[np.nan, np.nan]])]
                x, y = self.bounds.shares(np.concatenate(apart)).T
                curve = pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
                self.curves.append(curve)
                self.view.addItem(curve)

    def _hover(self, row: int | FuzzyBlockError | None) -> None:
        scene = self.shown
        self.card.setVisible(isinstance(row, int))
        assert not isinstance(row, FuzzyBlockError)
        self.point_out(row)
        self.hovered.emit(row)
        if scene and row is not None and self.marks.hovered is not None:
            self.card.setText(describe_point(scene, row))
            self.card.adjustSize()
            x, y = self.pixels_of(self.marks.hovered) + np.array([self.view.x(), self.view.y()])
            width, height = self.card.width(), self.card.height()
            x += 16 if x + width + 16 < self.width() else -width - 16
            y += 16 if y + height + 16 < self.height() else -height - 16
            self.card.move(QPoint(max(0, round(x)), max(0, round(y))))

    def _end_hover(self) -> None:
        self._hovering.forget()
        self._hover(None)
