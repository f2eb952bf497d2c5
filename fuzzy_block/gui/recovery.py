"""A copy of unsaved work, which only a crash leaves behind for the next start to offer."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from PyQt6.QtCore import QDateTime, QLockFile, QObject, QTimer
from PyQt6.QtWidgets import QMessageBox, QWidget

from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing import atomic_write
from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.messages import message_box
from fuzzy_block.gui.settings import own_folder
from fuzzy_block.gui.worker import waited_for
from fuzzy_block.schematic import Document
from fuzzy_block.schematic.storage import dump, parse

_DELAY = 1000  # milliseconds from an edit to its copy

_Button = QMessageBox.StandardButton


class Recovery(QObject):
    """Each window locks a copy of its own, so one whose lock is free has lost its window."""

    def __init__(self, editor: Editor, window: QWidget) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        self._file = own_folder("recovery") / f"{uuid.uuid7()}.unsaved"  # these sort by age
        self._lock = _lock_of(self._file)
        self._pool = ThreadPoolExecutor(1)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)  # type: ignore[call-arg]
        self._timer.timeout.connect(self._keep)
        editor.changed.connect(self._schedule)

    def offer(self) -> None:
        """Ask about abandoned copies, newest first, until one is recovered or left for later."""
        for file in sorted(self._file.parent.glob("*.unsaved"), reverse=True):
            lock = _lock_of(file)
            if not lock.tryLock():
                continue
            try:
                document = waited_for(lambda file=file: _read(file))  # type: ignore[misc]
                answer = self._ask(
                    document, QDateTime.fromSecsSinceEpoch(int(file.stat().st_mtime))
                )
                if answer == _Button.Open:
                    self._editor.open(document)
                    self._editor.history.resetClean()
                    waited_for(self._pool.submit(self._write, document).result)
                if answer != _Button.Cancel:
                    file.unlink()
            except OSError, ValueError:
                continue  # it may be from a newer version, which will find it
            finally:
                lock.unlock()
            if answer != _Button.Discard:
                return

    def close(self) -> None:
        self._timer.stop()
        self._pool.submit(self._remove).result()

    def _ask(self, document: Document, time: QDateTime) -> int:
        question = _("“{name}” had unsaved changes when fuzzy-block last stopped ({time}).")
        name = document.path.name if document.path else _("Untitled")
        question = question.format(name=name, time=time.toString("yyyy-MM-dd hh:mm"))
        box = message_box(self._window, question, QMessageBox.Icon.Question)
        labels = {
            _Button.Open: _("Recover"),
            _Button.Discard: _("Delete"),
            _Button.Cancel: _("Later"),
        }
        box.setStandardButtons(_Button.Open | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Open)
        for kind, label in labels.items():
            if button := box.button(kind):
                button.setText(label)
        return box.exec()

    def _schedule(self) -> None:
        if not self._timer.isActive():  # or steady editing would put the copy off for ever
            self._timer.start()

    def _keep(self) -> None:
        # A copy that cannot be written is no reason to interrupt the user.
        if self._editor.history.isClean():
            self._pool.submit(self._remove)
        else:
            self._pool.submit(self._write, self._editor.document)

    def _write(self, document: Document) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock()
        with atomic_write(self._file) as stream:
            stream.write(f"{json.dumps(str(document.path or ''))}\n".encode())
            stream.write(dump(document))

    def _remove(self) -> None:
        with suppress(OSError):
            self._file.unlink()
        self._lock.unlock()


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process frees it
    return lock


def _read(file: Path) -> Document:
    """The first line says where the schematic belongs."""
    place, _newline, content = file.read_bytes().partition(b"\n")
    return parse(content).at(Path(name) if (name := json.loads(place)) else None)
