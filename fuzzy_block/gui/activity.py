"""The progress bar and the Cancel button of the status bar."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QWidget

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.runner import Runner
from fuzzy_block.gui.widgets.status import PATIENCE
from fuzzy_block.gui.writer import Writer


class Activity(QWidget):
    def __init__(self, runner: Runner, writer: Writer) -> None:
        super().__init__()
        self._runner, self._writer = runner, writer
        self.stage, self.bar, self.cancel = QLabel(), QProgressBar(), QPushButton()
        self.stage.setTextFormat(Qt.TextFormat.PlainText)
        self.bar.setFixedSize(180, 10)
        self.bar.setTextVisible(False)
        self.cancel.clicked.connect(writer.cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.addStretch()
        for widget in (self.stage, self.bar, self.cancel):
            layout.addWidget(widget)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self._delay = QTimer(self)
        self._delay.setSingleShot(True)
        self._delay.timeout.connect(self.show)
        runner.state_changed.connect(self._follow)
        writer.state_changed.connect(self._follow)

    def _follow(self) -> None:
        running = [block.progress for block in self._runner.running]
        running += [self._writer.progress] if self._writer.worker.busy else []
        if not running:
            self._delay.stop()
            self.hide()
            return
        stage, fraction = running[0]
        self.stage.setText(stage or _("Running…"))
        self.bar.setMaximum(1000 if stage else 0)
        self.bar.setValue(round(1000 * fraction))
        self.cancel.setText(_("Cancel"))
        if self.isHidden() and not self._delay.isActive():
            self._delay.start(PATIENCE)
