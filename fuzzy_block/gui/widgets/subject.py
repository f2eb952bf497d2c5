"""A block as its windows see it, whether it stands on a schematic or in a script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QIcon

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import Message
from fuzzy_block.gui.icons import block_icon


class Subject(QObject):
    """At most one of `running`, `result` and `error` is set; none is after `cancel`.

    A result is dropped the moment that what made it changes. Signals arrive on the GUI thread.
    """

    changed = pyqtSignal()  # the properties, the title or the state of the run
    progressed = pyqtSignal(str, float)

    running = False
    progress = ("", 0.0)  # the last stage and fraction reported
    result: Any = None  # of the kind that the block's windows show
    error: FuzzyBlockError | None = None

    @property
    def properties(self) -> Any:
        raise NotImplementedError

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def icon(self) -> QIcon:
        return block_icon("fuzzy_clustering")

    @property
    def folder(self) -> Path:
        """Where relative file names start."""
        return Path()

    @property
    def protected(self) -> Sequence[Path]:
        """The files that an export must not replace."""
        return ()

    @property
    def messages(self) -> Sequence[Message]:
        return getattr(self.result, "messages", ())

    @property
    def chosen(self) -> Mapping[str, object]:
        """What each "auto" chose, by property name."""
        return getattr(self.result, "chosen", {})

    def apply(self, changes: Mapping[str, object]) -> None:
        """Change some properties, all or nothing, as one step that can be undone."""
        raise NotImplementedError

    def undo(self) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        raise NotImplementedError

    def start(self) -> None:
        """Run now."""
        raise NotImplementedError

    def cancel(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Repeat a finished run if a file that it read has changed."""
        raise NotImplementedError
