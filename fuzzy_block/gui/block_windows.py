"""The windows that belong to blocks: one of each kind, closed with its block."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from fuzzy_block.gui.runner import Runner, RunningBlock
lazy from fuzzy_block.gui.dialog import PropertiesDialog


class BlockWindows(QObject):
    """A window is made from its block, and has `present()`, `close()` and the signal `closed`."""

    def __init__(self, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent = parent
        self._open: dict[tuple[RunningBlock, str], Any] = {}
        runner.removing.connect(self._close)

    def open(self, block: RunningBlock) -> None:
        """What a double click does."""
        if name := block.entry.window:
            self._show(block, name, lambda: resolve_name(name)(block))
        else:
            self.edit(block)

    def edit(self, block: RunningBlock) -> None:
        if block.properties.declared():
            self._show(block, "", lambda: PropertiesDialog(block, self._parent))

    def _show(self, block: RunningBlock, kind: str, make: Callable[[], Any]) -> None:
        key = (block, kind)
        if key not in self._open:
            window = self._open[key] = make()
            window.closed.connect(lambda: self._forget(key))
        self._open[key].present()

    def _forget(self, key: tuple[RunningBlock, str]) -> None:
        if window := self._open.pop(key, None):
            window.deleteLater()

    def _close(self, block: RunningBlock) -> None:
        for (owner, _kind), window in list(self._open.items()):
            if owner is block:
                window.close()
