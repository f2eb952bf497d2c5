"""The scatter diagram itself: points, layers and centres, with zoom, pan and hover."""

from collections.abc import Collection
from functools import cache, partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PyQt6.QtCore import QEvent, QPoint, QRectF, Qt, QTimer
from PyQt6.QtGui import QMouseEvent, QPalette
from PyQt6.QtWidgets import QLabel

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.scatter.chart import Chart
from fuzzy_block.gui.scatter.hover import describe_point
from fuzzy_block.gui.scatter.marks import Marks
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.plotting.colours import NOISE_COLOUR, SHADES, line_colour
from fuzzy_block.plotting.dots import SPARSE, Dots, dots_in
from fuzzy_block.plotting.layers import FIRST_LAYERS, Layer, Outline, layers_of
from fuzzy_block.plotting.scene import Scene

_REACH = 9  # pixels from the pointer to a point that it hovers over
_SETTLE = 150  # ms of rest before the layers are worked out for a new view
_MANY_VERTICES = 15_000  # beyond which only hairlines are quick to draw


class ScatterPlot(Chart):
    """Whatever takes time is prepared off the GUI thread; until then the last picture moves."""

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self.shown: Scene | None = None
        self.layers: Collection[str] = FIRST_LAYERS
        self.equal_aspect = False
        self.image = pg.ImageItem(axisOrder="row-major")
        self.discs = pg.ScatterPlotItem(pen=None, antialias=True)
        self.curves: list[pg.PlotCurveItem] = []
        self._outlines: list[tuple[Layer, list[Outline]]] = []
        self.view.addItem(self.image)
        self.view.addItem(self.discs)
        self.marks = Marks(self)
        self.card = QLabel(self)
        self.card.setTextFormat(Qt.TextFormat.RichText)
        self.card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.card.hide()
        self._dotting, self._outlining, self._hovering = (Background(self) for _job in range(3))
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.timeout.connect(self._request_outlines)
        self.view.sigRangeChanged.connect(self._follow_view)
        self.view.sigResized.connect(self._follow_view)
        self.refresh()

    @property
    def busy(self) -> bool:
        return self._dotting.busy or self._outlining.busy or self._settle.isActive()

    def show_scene(self, scene: Scene | None) -> None:
        """The zoom is kept if the points lie where they lay."""
        moved = scene is None or self.shown is None or scene.bounds != self.bounds
        self.shown = self.marks.shown = scene
        self.marks.selected = []
        self._dotting.forget()
        self._end_hover()
        self._draw_outlines([])
        if moved:
            self.image.clear()
            self.discs.clear()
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

    def zoom(self, factor: float) -> None:
        self.view.scaleBy((1 / factor, 1 / factor))

    def select(self, clusters: list[int]) -> None:
        self.marks.selected = clusters
        self.marks.update()

    def refresh(self) -> None:
        super().refresh()
        role = QPalette.ColorRole
        paper, ink, edge = (
            self.colour(part).name() for part in (role.ToolTipBase, role.ToolTipText, role.Mid)
        )
        self.card.setStyleSheet(
            f"background: {paper}; color: {ink}; border: 1px solid {edge};"
            "border-radius: 5px; padding: 6px"
        )
        self._draw_outlines(self._outlines)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, scene = self.point_under(event.position()), self.shown
        if scene is None or point is None or event.buttons() != Qt.MouseButton.NoButton:
            self._end_hover()
            return
        box = self.visible_box()
        reach = _REACH * box.width / self.view.width(), _REACH * box.height / self.view.height()
        self._hovering.skip_waiting()
        self._hovering.queue(partial(scene.nearest, *point, *reach), self._hover)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._end_hover()

    def _follow_view(self) -> None:
        self._end_hover()
        if self.shown:
            if len(self.shown.x) > SPARSE:
                self._request_dots()
            if any(layer.follows_view for layer in self._wanted_layers(self.shown)):
                self._settle.start(_SETTLE)

    def _request_dots(self) -> None:
        assert self.shown is not None
        density = self.devicePixelRatioF()
        width = max(1, round(self.view.width() * density))
        height = max(1, round(self.view.height() * density))
        self._dotting.skip_waiting()
        work = partial(dots_in, self.shown, self.visible_box(), width, height, density)
        self._dotting.queue(work, self._draw_dots)

    def _draw_dots(self, dots: Dots | FuzzyBlockError) -> None:
        assert self.shown is not None
        assert isinstance(dots, Dots)
        scene, box = self.shown, dots.box
        if dots.image is None:
            self.image.clear()
        else:
            low, high = self.bounds.shares(np.reshape(box, (2, 2)).T)
            self.image.setImage(dots.image, autoLevels=False)
            self.image.setRect(QRectF(*low, *(high - low)))
        x, y = self.bounds.shares(np.column_stack([scene.x[dots.rows], scene.y[dots.rows]])).T
        rim = pg.mkPen(NOISE_COLOUR if dots.are_lone else None)
        fill = _brushes()[scene.shades[dots.rows]]
        self.discs.setData(x=x, y=y, size=dots.diameter, brush=fill, pen=rim)

    def _wanted_layers(self, scene: Scene) -> list[Layer]:
        return [layer for name, layer in layers_of(scene).items() if name in self.layers]

    def _request_outlines(self) -> None:
        self._outlining.forget()
        if scene := self.shown:
            box, layers = self.visible_box(), self._wanted_layers(scene)
            self._outlining.queue(
                lambda: [(layer, list(layer.outlines(scene, box))) for layer in layers],
                self._draw_outlines,
            )

    def _draw_outlines(self, drawn: list[tuple[Layer, list[Outline]]] | FuzzyBlockError) -> None:
        assert isinstance(drawn, list)
        self._outlines = drawn
        while self.curves:
            self.view.removeItem(self.curves.pop())
        ink = self.colour(QPalette.ColorRole.Text).name()
        for layer, outlines in drawn:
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
        self.marks.hovered = None
        if scene and isinstance(row, int):
            self.marks.hovered = np.array([scene.x[row], scene.y[row]])
            self.card.setText(describe_point(scene, row))
            self.card.adjustSize()
            x, y = self.pixels_of(self.marks.hovered) + np.array([self.view.x(), self.view.y()])
            width, height = self.card.width(), self.card.height()
            x += 16 if x + width + 16 < self.width() else -width - 16
            y += 16 if y + height + 16 < self.height() else -height - 16
            self.card.move(QPoint(max(0, round(x)), max(0, round(y))))
        self.marks.update()

    def _end_hover(self) -> None:
        self._hovering.forget()
        self._hover(None)


@cache
def _brushes() -> NDArray[np.object_]:
    """One brush per shade: pyqtgraph draws each distinct brush's disc only once."""
    return np.array([pg.mkBrush(*shade) for shade in SHADES.tolist()], dtype=object)
