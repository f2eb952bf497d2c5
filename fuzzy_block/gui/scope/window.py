"""A scope's inputs against time. Those from different logs each have a time axis of their own."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSplitter

from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import PointTable
from fuzzy_block.gui.frame.window import BlockWindow
from fuzzy_block.gui.timeline import Lane, TimelineChart, Tracks, novelty_lane
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.wording import cluster_label
from fuzzy_block.plotting.colours import HUES, cluster_hues
from fuzzy_block.plotting.timeline import Timeline
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.schematic.signals import Memberships, Novelty, Regimes


class ScopeWindow(BlockWindow):
    def __init__(self, subject: Subject) -> None:
        self._stack = QSplitter(Qt.Orientation.Vertical)
        super().__init__(subject, self._stack)
        self.timelines: list[TimelineChart] = []
        self.toolbar.commands["export"].setVisible(False)
        self.begin()

    def charts(self) -> list[Chart]:
        return [*self.timelines]

    def hint(self) -> str:
        if self.subject.result == ():
            return _("Wire a signal to the scope to see it here.")
        return super().hint()

    def prepare(self, result: Sequence[PointTable]) -> list[Tracks]:
        groups: list[list[PointTable]] = []
        for signal in result:
            if group := next((group for group in groups if _same_time(group[0], signal)), None):
                group.append(signal)
            elif signal.values.size:
                groups.append([signal])
        return [_tracks(group) for group in groups]

    def display(self, prepared: list[Tracks] | None) -> None:
        wanted: list[Tracks | None] = [*prepared] if prepared else [None]
        if len(wanted) != len(self.timelines):
            while len(self.timelines) > len(wanted):
                self.timelines[-1].hide()
                self.timelines.pop().deleteLater()
            while len(self.timelines) < len(wanted):
                self.timelines.append(TimelineChart())
                self._stack.addWidget(self.timelines[-1])
            lanes = (len(tracks.lanes) if tracks else 0 for tracks in wanted)
            self._stack.setSizes(1000 * (min(count, 8) + 1) for count in lanes)
        for timeline, tracks in zip(self.timelines, wanted, strict=True):
            timeline.show_tracks(tracks)


def _same_time(one: PointTable, other: PointTable) -> bool:
    if one.times is None or other.times is None:
        return one.times is other.times and len(one.values) == len(other.values)
    return one.times.dtype == other.times.dtype and np.array_equal(one.times, other.times)


def _tracks(signals: list[PointTable]) -> Tracks:
    first, lanes, ribbons = signals[0], [], []
    for signal in signals:
        columns = list(signal.values.T)
        match signal:
            case Regimes() if signal.result.in_sequence:
                ribbons.append(Timeline(signal.result))
            case Memberships():
                colours = [HUES[hue] for hue in cluster_hues(signal.result)]
                names = [cluster_label(signal.result, k) for k in range(len(columns))]
                lanes.append(Lane(_("Memberships"), columns, colours, names, includes=(0, 1)))
            case Novelty():
                lanes.append(novelty_lane(columns[0]))
            case Regimes():
                lanes.append(Lane(_("Regime"), columns))
            case _:
                lanes += [Lane(*pair) for pair in zip(signal.names, zip(columns), strict=True)]
    return Tracks(TimeAxis(first.times, len(first.values), first.time_name), lanes, ribbons)
