"""Measured against modelled, and an input's membership functions."""

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPalette

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.plotting.colours import NOISE_COLOUR
from fuzzy_block.plotting.dots import diameter_for
from fuzzy_block.plotting.rules import InputCurves, RulesScene, peak_labels
from fuzzy_block.plotting.scene import Box

_LETTERS = 44  # that fit across the chart of membership functions


class FitChart(Chart):
    """Each row in the colour of the rule that fires most; a perfect fit lies on the diagonal."""

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self._diagonal = pg.InfiniteLine((0, 0), angle=45)
        self.discs = pg.ScatterPlotItem(pen=None, antialias=True)
        self.view.addItem(self.discs)
        self.view.addItem(self._diagonal)
        self.refresh()

    def show_scene(self, scene: RulesScene, rule: int | None) -> None:
        """All rules but the one given are grey."""
        if (bounds := Box(*scene.bounds, *scene.bounds)) != self.bounds:
            self.set_bounds(bounds)
        self.set_names(
            _("{target}, measured").format(target=scene.target),
            _("modelled"),
        )
        brushes = np.array(list(map(pg.mkBrush, _colours(scene, rule, 0.7))), object)
        order = np.argsort(scene.rules == rule, kind="stable")
        x, y = bounds.shares(np.column_stack([np.asarray(scene.measured), scene.modelled])[order]).T
        self.discs.setData(x=x, y=y, size=diameter_for(len(x)), brush=brushes[scene.rules[order]])

    def refresh(self) -> None:
        super().refresh()
        faint = self.colour(QPalette.ColorRole.PlaceholderText)
        self._diagonal.setPen(self.pen(faint, 1, style=Qt.PenStyle.DashLine))


class FunctionsChart(Chart):
    def __init__(self) -> None:
        super().__init__(zoomable=False)
        self.curves: list[pg.PlotCurveItem] = []
        self.refresh()

    def show_input(self, scene: RulesScene, shown: InputCurves, rule: int | None) -> None:
        self.view.clear()
        self.set_bounds(Box(shown.x[0], shown.x[-1], -0.03, 1.13))
        self.set_names(shown.name, _("Membership"))
        self.curves = []
        for values, colour in zip(shown.curves, _colours(scene, rule, 1.0), strict=True):
            x, y = self.bounds.shares(np.column_stack([shown.x, values])).T
            self.curves.append(pg.PlotCurveItem(x, y, pen=self.pen(colour, 1.8), antialias=True))
            self.view.addItem(self.curves[-1])
        for peak, text in peak_labels(shown, _LETTERS):
            number = pg.TextItem(text, self.colour(QPalette.ColorRole.Text), anchor=(0.5, 0.9))
            number.setPos(*self.bounds.shares(np.array([peak, 1.0])))
            self.view.addItem(number)


def _colours(scene: RulesScene, rule: int | None, opacity: float) -> list[QColor]:
    colours = []
    for index, own in enumerate(scene.colours):
        is_lit = rule in (None, index)
        colours.append(QColor(own if is_lit else NOISE_COLOUR))
        colours[-1].setAlphaF(opacity if is_lit else 0.3 * opacity)
    return colours
