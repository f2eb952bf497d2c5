"""Saving the figure, the points and the centres, off the GUI thread."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QWidget

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing import write_matrix, write_points
from fuzzy_block.gui.messages import file_dialog, message_box
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.plotting.scene import View


class Exports(QObject):
    reported = pyqtSignal(str)

    def __init__(self, window: QWidget, block: FuzzyClusteringBlock) -> None:
        super().__init__(window)
        self._window, self._block = window, block
        self._folder: Path | None = None
        self.writer = Background(self)

    def save_figure(self, result: Result, view: View) -> None:
        def write(path: Path, protect: list[Path]) -> None:
            from fuzzy_block.plotting.figure import save_figure  # matplotlib is slow to load

            save_figure(result, path, protect=protect, view=view)

        self._ask(_("Save the figure…"), "clusters", ("png", "svg", "pdf"), write)

    def save_points(self, result: Result) -> None:
        def write(path: Path, protect: list[Path]) -> None:
            write_points(result, path, protect=protect, progress=self._progress)

        self._ask(_("Save the points…"), "points", ("csv",), write)

    def save_centers(self, result: Result) -> None:
        def write(path: Path, protect: list[Path]) -> None:
            write_matrix(result.centers, path, protect=protect)

        self._ask(_("Save the centres…"), "centers", ("txt",), write)

    def _progress(self, stage: str, fraction: float) -> None:
        self.reported.emit(f"{stage}: {fraction:.0%}")

    def _ask(
        self,
        title: str,
        stem: str,
        kinds: tuple[str, ...],
        write: Callable[[Path, list[Path]], None],
    ) -> None:
        source = self._block.properties.file_name
        folder = self._folder or Path(source).parent
        filters = {f"{kind.upper()} (*.{kind})": kind for kind in kinds}
        start = folder / f"{stem}.{kinds[0]}"
        dialog = file_dialog(self._window, title.rstrip("…"), start, filters, kinds[0])
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(filters[name]))
        dialog.fileSelected.connect(lambda name: self._write(Path(name), source, write))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _write(self, path: Path, source: str, write: Callable[[Path, list[Path]], None]) -> None:
        def finish(error: FuzzyBlockError | None) -> None:
            self.reported.emit("" if error else _("Saved {file}").format(file=path))
            if error:
                message_box(self._window, str(error)).open()

        self._folder = path.parent
        self.reported.emit(_("Saving {file}…").format(file=path))
        self.writer.queue(lambda: write(path, [Path(source)] if source else []), finish)
