"""Asks where to save something, and writes it off the GUI thread."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6 import sip
from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QApplication, QMessageBox, QWidget

from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing import all_or_none
from fuzzy_block.gui.messages import file_dialog, message_box
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.wording import explain
from fuzzy_block.plotting.formats import FORMATS


class FileType(NamedTuple):
    label: str
    suffix: str
    dialect: str = "plain"


class Job(NamedTuple):
    result: Any
    view: Any  # how the window showed it
    path: Path
    dialect: str
    progress: Progress = no_progress


class Export(NamedTuple):
    """A command of a window's Export menu. `write` may return notes on what it wrote."""

    label: str
    ending: str  # of the suggested name, after that of the data file
    types: tuple[FileType, ...]
    write: Callable[[Job], list[str] | None]


FIGURES: tuple[FileType, ...] = tuple(FileType(kind.upper(), kind) for kind in FORMATS)
WORKBOOK: FileType = FileType(N_("Excel workbook"), "xlsx")
TABLES: tuple[FileType, ...] = (
    FileType("CSV", "csv"),
    FileType(N_("CSV for Russian Excel"), "csv", "excel-ru"),
    WORKBOOK,
)


def _save_model(job: Job) -> None:
    job.result.model.save(job.path)


def _export_model(job: Job) -> list[str]:
    return [*map(str, job.result.model.export(job.path, progress=job.progress).notes)]


MODEL_EXPORTS = frozendict(
    save_model=Export(
        N_("Save the model…"), "-model", (FileType(N_("Saved models"), "json"),), _save_model
    ),
    export_c=Export(N_("Export as C…"), "", (FileType("C99", "c"),), _export_model),
    export_fmu=Export(N_("Export as an FMU…"), "", (FileType("FMI 2.0", "fmu"),), _export_model),
    export_fis=Export(
        N_("Export for MATLAB or Octave…"), "", (FileType("FIS", "fis"),), _export_model
    ),
)


class Exporter(QObject):
    progressed = pyqtSignal(str, float)
    ended = pyqtSignal(str)

    def __init__(self, window: QWidget, subject: Subject) -> None:
        super().__init__()  # no parent: a file is finished even if its window is closed
        self._window, self._subject = window, subject
        self._folder: Path | None = None
        self._stop = threading.Event()
        self.writer = Background(self)

    def ask(self, export: Export, view: object) -> None:
        result = self._subject.result  # as it is now, whatever is run meanwhile
        source = self._subject.folder / (getattr(self._subject.properties, "file_name", "") or "_")
        stem = source.stem.strip("_") or "clusters"
        types = {f"{_(kind.label)} (*.{kind.suffix})": kind for kind in export.types}
        suffix = export.types[0].suffix
        start = (self._folder or source.parent) / f"{stem}{export.ending}.{suffix}"
        dialog = file_dialog(self._window, _(export.label).rstrip("…"), start, types, suffix)

        def chosen(name: str) -> None:
            kind = types.get(dialog.selectedNameFilter(), export.types[0])
            if self._may_replace_header(Path(name)):
                self._write(export, Job(result, view, Path(name), kind.dialect))

        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(types[name].suffix))
        dialog.fileSelected.connect(chosen)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def stop(self) -> None:
        """Abandon what is being written, leaving the files as they were."""
        self._stop.set()
        self._stop = threading.Event()

    def _may_replace_header(self, path: Path) -> bool:
        """C comes with a header, which the file dialog has not asked about."""
        if path.suffix.lower() != ".c" or path.exists() or not path.with_suffix(".h").exists():
            return True
        question = _("Replace {file}?").format(file=path.with_suffix(".h"))
        box, button = message_box(self._window, question), QMessageBox.StandardButton
        box.setStandardButtons(button.Yes | button.No)
        box.setDefaultButton(button.No)
        return box.exec() == button.Yes

    def _write(self, export: Export, job: Job) -> None:
        stop, protected, path = self._stop, self._subject.protected, job.path
        saving = _("Saving {file}…").format(file=path.name)

        def progress(stage: str, fraction: float) -> None:
            if stop.is_set():
                raise Cancelled
            self.progressed.emit(stage or saving, fraction)

        def work() -> tuple[str, list[str]]:
            try:
                with all_or_none(protect=protected) as written:
                    notes = export.write(job._replace(progress=progress))
                    progress(saving, 1.0)
            except Cancelled:
                return _("Nothing was saved."), []
            return _("Saved {file}").format(file=", ".join(map(str, written))), notes or []

        self._folder = path.parent
        self.progressed.emit(saving, 0.0)
        self.writer.queue(work, self._finish)

    def _finish(self, outcome: tuple[str, list[str]] | FuzzyBlockError) -> None:
        parent = QApplication.activeWindow() if sip.isdeleted(self._window) else self._window
        if isinstance(outcome, FuzzyBlockError):
            self.ended.emit("")
            message_box(parent, explain(outcome, self._subject.properties)).open()
            return
        report, notes = outcome
        self.ended.emit(report)
        if notes:
            message_box(parent, "\n\n".join([report, *notes]), QMessageBox.Icon.Information).open()
