"""Signals in lanes against time, for the scatter window, the scope and the rules."""

from fuzzy_block.gui.timeline.chart import TimelineChart
from fuzzy_block.gui.timeline.tracks import Lane, Tracks, novelty_lane

__all__ = ["Lane", "TimelineChart", "Tracks", "novelty_lane"]
