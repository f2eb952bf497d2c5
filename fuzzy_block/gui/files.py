"""New, Open, Examples and Save, which never lose the schematic that is on the screen."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QMessageBox, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.messages import ask_for_file, message_box
from fuzzy_block.gui.settings import own_folder, settings
from fuzzy_block.gui.worker import waited_for
from fuzzy_block.schematic import Document, load
from fuzzy_block.schematic.examples import EXAMPLES

_MOST_RECENT = 8

_Button = QMessageBox.StandardButton


class Files(QObject):
    saved = pyqtSignal(Path)

    def __init__(self, editor: Editor, window: QWidget) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        editor.replaced.connect(self._remember)

    @property
    def name(self) -> str:
        path = self._editor.document.path
        return path.name if path else _("Untitled")

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in settings().value("recent", [], list)]

    def new(self) -> None:
        self._replace(Document)

    def open(self, path: Path | None = None) -> None:
        if path := path or self._ask(_("Open a schematic")):
            self._replace(lambda: load(path))

    def open_example(self, name: str) -> None:
        folder = own_folder("examples")
        self._replace(lambda: EXAMPLES[name](folder))

    def forget_recent(self) -> None:
        settings().remove("recent")

    def save(self) -> bool:
        path = self._editor.document.path
        return self._write(path) if path else self.save_as()

    def save_as(self) -> bool:
        path = self._ask(_("Save the schematic"), suffix="json")
        if path and path.suffix.lower() != ".json":
            # The dialog takes the end of "pump 1.2" for a suffix. It has not asked about this file.
            with_suffix = path.with_name(f"{path.name}.json")
            path = path if with_suffix.exists() else with_suffix
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the schematic has no unsaved changes, or the user lets them go."""
        if self._editor.history.isClean():
            return True
        question = _("Save the changes to “{name}”?").format(name=self.name)
        box = message_box(self._window, question, QMessageBox.Icon.Question)
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        if discard := box.button(_Button.Discard):
            discard.setText(_("Don't save"))  # Qt's Russian for it reads like Cancel
        answer = box.exec()
        return answer == _Button.Discard or (answer == _Button.Save and self.save())

    def _replace(self, make: Callable[[], Document]) -> None:
        if self.may_discard():
            try:
                self._editor.open(waited_for(make))
            except FuzzyBlockError as error:
                message_box(self._window, str(error)).open()

    def _remember(self) -> None:
        if path := self._editor.document.path:
            names = dict.fromkeys(map(str, [path, *self.recent]))
            settings().setValue("recent", list(names)[:_MOST_RECENT])

    def _ask(self, title: str, suffix: str = "") -> Path | None:
        start = self._editor.document.path or self._editor.folder / "schematic.json"
        kind = _("Schematics") + " (*.json)"
        return ask_for_file(self._window, title, start, kind, suffix=suffix)

    def _write(self, path: Path) -> bool:
        try:
            self._editor.save(path)
        except FuzzyBlockError as error:
            message_box(self._window, str(error)).open()
            return False
        self._remember()
        self.saved.emit(path)
        return True
