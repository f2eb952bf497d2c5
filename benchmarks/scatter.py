"""The scatter window, its timeline, the scope and the matplotlib figure on a million points."""

import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from matplotlib.figure import Figure

from benchmarks.measure import Row, best_time
from fuzzy_block import FuzzyClusteringBlock, Result, cluster
from fuzzy_block.data.example import pump_log
from fuzzy_block.data.writing import write_matrix
from fuzzy_block.gui.app import application
from fuzzy_block.gui.runner import runner_for
from fuzzy_block.gui.scatter.window import ScatterWindow
from fuzzy_block.gui.scope import ScopeWindow
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.plotting.colours import HUES
from fuzzy_block.plotting.figure import scatter_figure
from fuzzy_block.properties import PropertySet

POINTS = 1_000_000
STOCK = "stock `ScatterPlotItem`"
STOCK_CURVES = "stock `PlotDataItem`, peak downsampling"


def rows() -> Iterator[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    random = np.random.default_rng(0)
    centers = random.uniform(0, 100, (10, 2))
    points = centers[random.integers(10, size=POINTS)] + random.normal(0, 4, (POINTS, 2))
    with tempfile.TemporaryDirectory() as folder:
        write_matrix(points, Path(folder, "points.txt"))
        block = FuzzyClusteringBlock(file_name=Path(folder, "points.txt"), n_clusters=10)
        yield from _window_rows(block)
        yield _figure_row(block.run())
    yield from _log_rows()


def _until(condition: Callable[[], object]) -> None:
    while not condition():
        application().processEvents()
        time.sleep(0.0005)


def _drawn(window):
    window.present()
    _until(lambda: window.result is not None)
    window.repaint()
    return window


def _pan(widget, view, *, settled: Callable[[], bool] = lambda: True) -> float:
    def ten_frames() -> None:
        for frame in range(10):
            view.translateBy(x=view.viewRect().width() * 0.02 * (-1) ** frame)
            _until(settled)
            widget.viewport().repaint()
            application().processEvents()

    return best_time(ten_frames, repeats=2)[0] / 10


def _window_rows(block: FuzzyClusteringBlock) -> Iterator[Row]:
    application()
    runner = runner_for(block)
    _until(lambda: runner.result)

    def open_stock():
        widget = pg.PlotWidget()
        widget.resize(window.plot.size())
        # Its quickest form: one brush for all the points, and no outline.
        widget.addItem(
            pg.ScatterPlotItem(pos=runner.result.points, size=3, pen=None, brush=HUES[0])
        )
        widget.show()
        application().processEvents()
        return widget

    ours, window = best_time(lambda: _drawn(block.show_scatter()), repeats=1)
    theirs, stock = best_time(open_stock, repeats=1)
    yield Row("Scatter window, 1M points: open", ours, STOCK, theirs)
    yield Row("Scatter window, 1M points: open", ours, "one second", 1.0, target=1)

    plot, theirs = window.plot, _pan(stock, stock.getViewBox())
    stock.close()
    yield Row("Pan, one frame", _pan(plot, plot.view), STOCK, theirs, target=10)
    sharp = _pan(plot, plot.view, settled=lambda: not plot.busy)
    yield Row("Pan, until every point is redrawn", sharp, STOCK, theirs, target=10)
    window.close()


class _Finished(Subject):
    """A block that has run already."""

    title, properties = "", PropertySet()

    def __init__(self, result: object) -> None:
        super().__init__()
        self.result = result

    def refresh(self) -> None:
        pass


def _log_rows() -> Iterator[Row]:
    table, _regimes = pump_log(rows=POINTS)
    result = cluster(table)
    ours, window = best_time(lambda: _drawn(ScatterWindow(_Finished(result))), repeats=1)
    yield Row("Scatter and timeline, 1M rows of 8 signals: open", ours, "two seconds", 2.0, 1)

    def select() -> None:
        window.timeline.boxed.emit(window.timeline.bounds)
        _until(lambda: not window.selection.finding.busy and window.result)
        window.repaint()

    yield Row("Select 1M rows, until both charts show it", best_time(select)[0], "0.5 s", 0.5, 1)
    window.close()
    yield from _scope_rows(table)


def _scope_rows(table) -> Iterator[Row]:
    def open_stock():
        widget = pg.GraphicsLayoutWidget()
        widget.resize(scope.size())
        plots = [widget.addPlot(row=row, col=0) for row in range(len(table.names))]
        for plot, values in zip(plots, table.values.T, strict=True):
            plot.plot(np.ascontiguousarray(values), autoDownsample=True, downsampleMethod="peak")
            plot.setClipToView(True)
            plot.setXLink(plots[0] if plot is not plots[0] else None)
        widget.show()
        application().processEvents()
        return widget, plots[0].getViewBox()

    ours, window = best_time(lambda: _drawn(ScopeWindow(_Finished((table,)))), repeats=1)
    (scope,) = window.timelines
    theirs, (stock, view) = best_time(open_stock, repeats=1)
    yield Row("Scope, 1M rows of 8 signals: open", ours, STOCK_CURVES, theirs)
    view.setXRange(0.05 * POINTS, 0.95 * POINTS, padding=0)
    scope.view.setXRange(0.05, 0.95, padding=0)
    theirs = _pan(stock, view)
    stock.close()
    yield Row("Scope: pan, one frame", _pan(scope, scope.view), STOCK_CURVES, theirs, target=2)
    sharp = _pan(scope, scope.view, settled=lambda: not scope.busy)
    yield Row("Scope: pan, until it is redrawn", sharp, STOCK_CURVES, theirs, target=1)
    window.close()


def _figure_row(result: Result) -> Row:
    def plain() -> None:
        figure = Figure(figsize=(8, 6), dpi=192)
        figure.add_subplot().scatter(*result.points.T, s=1, c=result.labels, linewidths=0)
        figure.savefig(io.BytesIO(), format="png")

    ours, _none = best_time(lambda: scatter_figure(result).savefig(io.BytesIO(), format="png"))
    return Row("Figure as PNG, 1M points", ours, "`Axes.scatter`", best_time(plain, repeats=1)[0])
