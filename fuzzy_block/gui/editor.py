"""The open schematic and its history. Every change to it passes through `commit`."""

from collections.abc import Mapping
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QUndoCommand, QUndoStack

from fuzzy_block.gui.worker import waited_for
from fuzzy_block.schematic import Document, editing, save
from fuzzy_block.schematic.paths import anchored


class Editor(QObject):
    changed = pyqtSignal()
    replaced = pyqtSignal()  # another schematic has been opened

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.history = QUndoStack(self)

    @property
    def folder(self) -> Path:
        """Where a relative file name starts."""
        return self.document.path.parent if self.document.path else Path()

    def open(self, document: Document) -> None:
        # Passing through an empty one keeps a block from being taken for its namesake by id.
        self.document = Document().at(document.path)
        self.history.clear()
        self.changed.emit()
        self.show(document)
        self.replaced.emit()

    def save(self, path: Path) -> None:
        self.document = waited_for(lambda: save(self.document, path))
        self.history.setClean()
        self.changed.emit()

    def commit(self, document: Document) -> None:
        """Make an edit that can be undone."""
        if document != self.document:
            self.history.push(_Edit(self, document))

    def configure(self, block_id: int, changes: Mapping[str, object]) -> None:
        """Change some of a block's properties, all or nothing."""
        document = editing.configured(self.document, block_id, changes)
        if changes.keys() & document.block(block_id).file_properties():
            document = editing.with_file_names(document, lambda name: anchored(name, self.folder))
        self.commit(document)

    def show(self, document: Document) -> None:
        """Make `document` the current one, leaving the history and the file's path alone."""
        self.document = document.at(self.document.path)
        self.changed.emit()


class _Edit(QUndoCommand):
    """Documents share what an edit did not touch, so keeping both is cheap."""

    def __init__(self, editor: Editor, after: Document) -> None:
        super().__init__()
        self._editor, self._before, self._after = editor, editor.document, after

    def redo(self) -> None:
        self._editor.show(self._after)

    def undo(self) -> None:
        self._editor.show(self._before)
