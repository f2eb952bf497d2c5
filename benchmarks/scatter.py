"""The scatter window and the matplotlib figure on a million points."""

import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, best_time
from fuzzy_block import FuzzyClusteringBlock, Result
from fuzzy_block.data.writing import write_matrix
from fuzzy_block.gui.app import application
from fuzzy_block.plotting.colours import HUES

POINTS = 1_000_000
STOCK = "stock `ScatterPlotItem`"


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


def _until(condition: Callable[[], object]) -> None:
    while not condition():
        application().processEvents()
        time.sleep(0.0005)


def _window_rows(block: FuzzyClusteringBlock) -> Iterator[Row]:
    application()
    import pyqtgraph as pg

    from fuzzy_block.gui.runner import runner_for

    runner = runner_for(block)
    _until(lambda: runner.result)

    def open_ours():
        window = block.show_scatter()
        _until(lambda: window.result)
        window.repaint()
        return window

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

    ours, window = best_time(open_ours, repeats=1)
    theirs, stock = best_time(open_stock, repeats=1)
    yield Row("Scatter window, 1M points: open", ours, STOCK, theirs)
    yield Row("Scatter window, 1M points: open", ours, "one second", 1.0, target=1)

    steps = count()

    def pan(widget, view, *, settled: Callable[[], bool] = lambda: True) -> float:
        def ten_frames() -> None:
            for _frame in range(10):
                view.translateBy(x=view.viewRect().width() * 0.02 * (-1) ** next(steps))
                _until(settled)
                widget.viewport().repaint()
                application().processEvents()

        return best_time(ten_frames, repeats=2)[0] / 10

    plot, theirs = window.plot, pan(stock, stock.getViewBox())
    stock.close()
    yield Row("Pan, one frame", pan(plot, plot.view), STOCK, theirs, target=10)
    sharp = pan(plot, plot.view, settled=lambda: not plot.busy)
    yield Row("Pan, until every point is redrawn", sharp, STOCK, theirs, target=10)
    window.close()


def _figure_row(result: Result) -> Row:
    from matplotlib.figure import Figure

    from fuzzy_block.plotting.figure import scatter_figure

    def plain() -> None:
        figure = Figure(figsize=(8, 6), dpi=192)
        figure.add_subplot().scatter(*result.points.T, s=1, c=result.labels, linewidths=0)
        figure.savefig(io.BytesIO(), format="png")

    ours, _none = best_time(lambda: scatter_figure(result).savefig(io.BytesIO(), format="png"))
    return Row("Figure as PNG, 1M points", ours, "`Axes.scatter`", best_time(plain, repeats=1)[0])
