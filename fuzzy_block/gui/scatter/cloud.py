"""The points of a scatter: discs where they are few, and an image where they are many."""

from copy import copy
from functools import cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PyQt6.QtCore import QRectF

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.plotting.colours import NOISE_COLOUR, SHADES
from fuzzy_block.plotting.dots import Dots, dots_in
from fuzzy_block.plotting.scene import Box, Scene


class Cloud:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._scene: Scene | None = None
        self._rows: Ints | None = None
        self.dotting = Background(chart)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.discs = pg.ScatterPlotItem(pen=None, antialias=True)
        chart.view.addItem(self.image)
        chart.view.addItem(self.discs)

    def show_points(
        self, scene: Scene | None, rows: Ints | None = None, *, keep_picture: bool
    ) -> None:
        """These rows of a scene, or all of them, are drawn at the next `request`."""
        self._scene, self._rows = scene, rows
        self.dotting.forget()
        if scene is None or not keep_picture:
            self.image.clear()
            self.discs.clear()

    def request(self, box: Box, width: int, height: int, density: float) -> None:
        scene, rows = self._scene, self._rows
        if scene is None:
            return

        def work() -> tuple[Scene, Dots]:
            part = copy(scene)
            if rows is not None:
                part.x, part.y, part.shades = scene.x[rows], scene.y[rows], scene.shades[rows]
            return part, dots_in(part, box, width, height, density)

        self.dotting.skip_waiting()
        self.dotting.queue(work, self._draw)

    def _draw(self, drawn: tuple[Scene, Dots] | FuzzyBlockError) -> None:
        assert isinstance(drawn, tuple)
        (scene, dots), bounds = drawn, self._chart.bounds
        if dots.image is None:
            self.image.clear()
        else:
            low, high = bounds.shares(np.reshape(dots.box, (2, 2)).T)
            self.image.setImage(dots.image, autoLevels=False)
            self.image.setRect(QRectF(*low, *(high - low)))
        x, y = bounds.shares(np.column_stack([scene.x[dots.rows], scene.y[dots.rows]])).T
        rim = pg.mkPen(NOISE_COLOUR if dots.are_lone else None)
        fill = _brushes()[scene.shades[dots.rows]]
        self.discs.setData(x=x, y=y, size=dots.diameter, brush=fill, pen=rim)


@cache
def _brushes() -> NDArray[np.object_]:
    """One brush per shade: pyqtgraph draws each distinct brush's disc only once."""
    return np.array([pg.mkBrush(*shade) for shade in SHADES.tolist()], dtype=object)
