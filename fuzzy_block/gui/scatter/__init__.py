"""The scatter window. Qt is loaded when one is opened, so that its absence can be explained."""

import signal

lazy from PyQt6.QtCore import QEventLoop, QTimer

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.gui.app import application
lazy from fuzzy_block.gui.runner import runner_for
lazy from fuzzy_block.gui.scatter.window import ScatterWindow

__all__ = ["show_scatter"]

_windows: dict[FuzzyClusteringBlock, ScatterWindow] = {}


def show_scatter(block: FuzzyClusteringBlock, *, wait: bool = False) -> ScatterWindow:
    """Open or raise the one window of a block that stands on no schematic."""
    application()
    shown = _windows.get(block)
    if shown is None:
        shown = _windows[block] = ScatterWindow(runner_for(block))
        shown.closed.connect(lambda: _windows.pop(block, None))
        # Python's collector would destroy it in the middle of an event, or on a worker's thread.
        shown.closed.connect(shown.deleteLater)
    shown.present()
    if wait:
        _wait(shown)
    return shown


def _wait(shown: ScatterWindow) -> None:
    """Return when the window is closed, which Ctrl+C in the terminal also does."""
    loop, pulse = QEventLoop(), QTimer()
    shown.closed.connect(loop.quit)
    pulse.timeout.connect(lambda: None)  # Python sees a signal only while it runs
    pulse.start(200)
    previous = signal.signal(signal.SIGINT, lambda *_signal: shown.close())
    try:
        loop.exec()
    finally:
        signal.signal(signal.SIGINT, previous)
