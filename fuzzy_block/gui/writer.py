"""The Run command: bring every block up to date, then write the files. Nothing else writes them."""

from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QMessageBox, QWidget

from fuzzy_block.cache import file_version
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.runner import Runner
from fuzzy_block.gui.widgets.wording import explain
from fuzzy_block.gui.worker import Worker
from fuzzy_block.schematic.delivery import Delivery

_Button = QMessageBox.StandardButton


class Writer(QObject):
    reported = pyqtSignal(str)
    state_changed = pyqtSignal()

    def __init__(self, runner: Runner, window: QWidget) -> None:
        super().__init__(window)
        self._runner, self._window = runner, window
        self._asked = False  # Run was pressed, and the blocks have not all finished
        self._allowed: dict[Path, object] = {}  # files, while they stay as they were written
        self.progress = ("", 0.0)
        self.worker = Worker()
        self.worker.progressed.connect(self._report)
        self.worker.ended.connect(self._finish)
        runner.state_changed.connect(self._advance)
        runner.outdated.connect(self._drop_request)
        runner.editor.replaced.connect(self._allowed.clear)

    def run(self) -> None:
        self._runner.bring_up_to_date()
        self._asked = True
        self._advance()

    def cancel(self) -> None:
        self._drop_request()
        self.worker.stop()
        self._runner.cancel()
        self.state_changed.emit()

    def _drop_request(self) -> None:
        self._asked = False  # this is no longer what the user asked to be written

    def _advance(self) -> None:
        if not self._asked or self._runner.running:
            return
        self._asked = False
        blocks = self._runner.blocks.values()
        writers = [block for block in blocks if block.entry.file_properties("output_file")]
        if failed := next((block for block in writers if block.result is None), None):
            reason = explain(failed.error, failed.properties) if failed.error else ""
            reason = _("Block “{name}”: {reason}").format(name=failed.title, reason=reason)
            self._refuse(reason)
        elif writers:
            self._write(self._runner.engine.delivery(), {})
        elif all(block.result is not None for block in blocks):
            self.reported.emit(_("Every block is up to date."))

    def _write(self, delivery: Delivery, agreed: dict[Path, str]) -> None:
        def work(progress: Progress) -> tuple[Delivery, dict[Path, str], dict[int, str]]:
            doubts = delivery.doubts()
            new = (file for file in doubts if self._allowed.get(file) != file_version(str(file)))
            if unsettled := {file: doubts[file] for file in new if file not in agreed}:
                return delivery, unsettled | agreed, {}
            reports = delivery.write(progress, overwrite=True)
            for file in delivery.document.written_files():
                self._allowed[file.resolve()] = file_version(str(file))
            return delivery, {}, reports

        self.progress = ("", 0.0)
        self.worker.start(work)
        self.state_changed.emit()

    def _report(self, stage: str, fraction: float) -> None:
        self.progress = (stage, fraction)
        self.state_changed.emit()

    def _finish(
        self, outcome: tuple[Delivery, dict[Path, str], dict[int, str]] | FuzzyBlockError
    ) -> None:
        self.state_changed.emit()
        if isinstance(outcome, FuzzyBlockError):
            self._refuse(str(outcome))
            return
        delivery, doubts, reports = outcome
        if doubts:
            self._ask(delivery, doubts)
            return
        for key, block in self._runner.blocks.items():
            if key in reports and block.result is delivery.results[key]:
                block.written = reports[key]
                block.changed.emit()
        files = ", ".join(map(str, delivery.document.written_files()))
        self.reported.emit(_("Saved {file}").format(file=files))

    def _refuse(self, reason: str) -> None:
        message_box(self._window, f"{_('Nothing was written.')}\n\n{reason}").open()

    def _ask(self, delivery: Delivery, doubts: dict[Path, str]) -> None:
        question = "\n\n".join([*doubts.values(), _("Write all the same?")])
        box = message_box(self._window, question)
        box.setStandardButtons(_Button.Yes | _Button.No)
        box.setDefaultButton(_Button.No)
        box.accepted.connect(lambda: self._write(delivery, doubts))
        box.open()
