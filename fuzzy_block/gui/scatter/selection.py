"""One selection of rows, made and shown in the scatter, the timeline and the tables alike."""

from bisect import bisect
from collections.abc import Callable, Sequence

import numpy as np
from PyQt6.QtCore import QObject, pyqtSignal

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.gui.scatter.cells import regimes_of
from fuzzy_block.gui.scatter.panel import Panel
from fuzzy_block.gui.scatter.plot import ScatterPlot
from fuzzy_block.gui.timeline import TimelineChart
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.table import Table
from fuzzy_block.plotting.scene import Box, Scene


class Selection(QObject):
    changed = pyqtSignal()

    def __init__(self, plot: ScatterPlot, timeline: TimelineChart, panel: Panel) -> None:
        super().__init__(plot)
        self._plot, self._timeline, self._panel = plot, timeline, panel
        self._scene: Scene | None = None
        self._clusters: Sequence[int] = ()
        self.rows: Ints | None = None  # in rising order
        self.finding = Background(self)
        plot.boxed.connect(self._select_points)
        plot.clicked.connect(self._select_point)
        plot.hovered.connect(timeline.point_out)
        timeline.boxed.connect(self._select_span)
        timeline.clicked.connect(self._select_episode_at)
        timeline.hovered.connect(plot.point_out)
        panel.summary.rows_selected.connect(self._select_regimes)
        panel.episodes.rows_selected.connect(self._select_episodes)

    def follow(self, scene: Scene | None) -> None:
        """The selection outlives other axes and other names, but not another fit."""
        before, self._scene = self._scene, scene
        if scene and before and scene.result.fit is before.result.fit:
            self._show(self.rows)
        else:
            self.clear()

    def clear(self) -> None:
        self.finding.forget()
        self._start(None, ())
        self._show(None)

    def _select_points(self, box: Box) -> None:
        def inside(scene: Scene) -> Ints:
            x, y = scene.x, scene.y
            return np.flatnonzero(
                (x >= box.left) & (x <= box.right) & (y >= box.bottom) & (y <= box.top)
            )

        self._find(inside)

    def _select_point(self, x: float, y: float) -> None:
        if self._scene:
            search = self._plot.row_near(x, y)
            self._find(lambda scene: None if (row := search()) is None else np.array([row]))

    def _select_span(self, box: Box) -> None:
        if tracks := self._timeline.tracks:
            rows = tracks.axis.rows_between(box.left, box.right)
            self._find(lambda scene: np.arange(rows.start, rows.stop))

    def _select_episode_at(self, x: float) -> None:
        if self._scene and self._scene.result.in_sequence and (tracks := self._timeline.tracks):
            row, episodes = tracks.axis.row_at(x), self._scene.result.episodes
            index = bisect(episodes, row, key=lambda episode: episode.rows.start) - 1
            self._panel.episodes.select_row(index)
            self._select_episodes(np.array([index]), reveal=False)

    def _select_episodes(self, chosen: Ints, *, reveal: bool = True) -> None:
        if not (self._scene and len(chosen)):
            self.clear()
            return
        episodes = self._scene.result.episodes
        spans = (episodes[index].rows for index in chosen)
        self._find(
            lambda scene: np.concatenate([np.arange(rows.start, rows.stop) for rows in spans]),
            self._panel.episodes,
        )
        if reveal:
            self._timeline.reveal(
                range(episodes[chosen[0]].rows[0], episodes[chosen[-1]].rows.stop)
            )

    def _select_regimes(self, chosen: Ints) -> None:
        if not (self._scene and len(chosen)):
            self.clear()
            return
        regimes = regimes_of(self._scene.result)
        clusters = [regimes[index].cluster for index in chosen]
        self._find(
            lambda scene: np.flatnonzero(np.isin(scene.result.labels, clusters)),
            self._panel.summary,
            [cluster for cluster in clusters if cluster >= 0],
        )

    def _find(
        self,
        search: Callable[[Scene], Ints | None],
        source: Table | None = None,
        clusters: Sequence[int] = (),
    ) -> None:
        if scene := self._scene:
            self._start(source, clusters)
            self.finding.skip_waiting()
            self.finding.queue(lambda: search(scene), self._show)

    def _start(self, source: Table | None, clusters: Sequence[int]) -> None:
        self._clusters = clusters
        for table in (self._panel.summary, self._panel.episodes):
            if table is not source:
                table.select_row(None)

    def _show(self, rows: Ints | FuzzyBlockError | None) -> None:
        assert not isinstance(rows, FuzzyBlockError)
        self.rows = rows if rows is not None and len(rows) else None
        self._plot.highlight(self.rows, self._clusters)
        self._timeline.highlight(self.rows)
        self.changed.emit()
