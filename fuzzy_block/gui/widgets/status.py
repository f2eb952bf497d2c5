"""How a block's run is going: its progress, its refusal or its notes."""

from PyQt6.QtCore import QRectF, Qt, QTimer
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.runner import BlockRunner
from fuzzy_block.gui.theme import status_color
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.properties import PROPERTIES

PATIENCE = 250  # ms; a shorter run shows no progress, so that nothing flickers


def explain(error: FuzzyBlockError) -> str:
    """A refusal with its property named as the dialog names it."""
    declared = PROPERTIES.get(error.property_name or "")
    return f"{_(declared.label)}: {error.reason}" if declared else str(error)


class StatusBanner(Refreshing):
    """Hidden while there is nothing to say. Give it a parent before the first `refresh`."""

    def __init__(self, runner: BlockRunner) -> None:
        super().__init__()
        self._runner = runner
        self.text, self.button, self._bar = Text(), QPushButton(), QProgressBar()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(160, 8)
        self.button.setAutoDefault(False)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 8, 10, 8)
        layout.setSpacing(12)
        layout.addWidget(self.text, 1)
        layout.addWidget(self._bar)
        layout.addWidget(self.button)
        self._patience = QTimer(self)
        self._patience.setSingleShot(True)
        self._patience.timeout.connect(self.refresh)
        self.button.clicked.connect(self._stop_or_start)
        runner.changed.connect(self._follow)
        runner.progressed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        runner = self._runner
        if runner.running and self._patience.isActive():
            return
        stage, fraction = runner.progress
        if runner.running:
            text = stage or _("Running…")
        elif runner.result:
            text = "\n".join(runner.result.notes)
        else:
            text = explain(runner.error) if runner.error else _("The run was stopped.")
        self.text.setText(text)
        self._bar.setRange(0, 1000 if stage else 0)
        self._bar.setValue(round(1000 * fraction))
        self._bar.setVisible(runner.running)
        self.button.setText(_("Stop") if runner.running else _("Run again"))
        self.button.setVisible(not runner.result)
        self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self._runner.error or self._runner.result:
            colour = status_color("error" if self._runner.error else "warning")
        else:
            colour = self.palette().accent().color()
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 0, 3, self.height()), colour)
            colour.setHsv(colour.hue(), colour.saturation(), 255, 30)
            painter.fillRect(self.rect(), colour)

    def _follow(self) -> None:
        self._patience.start(PATIENCE)
        self.refresh()

    def _stop_or_start(self) -> None:
        if self._runner.running:
            self._runner.cancel()
        else:
            self._runner.start()
