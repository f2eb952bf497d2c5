"""Slow work for a widget, done off the GUI thread."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PyQt6 import sip
from PyQt6.QtCore import QObject, Qt, pyqtSignal, pyqtSlot

from fuzzy_block.common.errors import FuzzyBlockError


class Background(QObject):
    """One job at a time. Answers arrive on the GUI thread, and only while the owner exists."""

    failed = pyqtSignal()  # in an unforeseen way, which has been reported

    _ended = pyqtSignal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__()  # no parent: a job may outlive the owner
        self._owner = owner
        self._pool = ThreadPoolExecutor(1)
        self._wanted: dict[Future[Any], Callable[[Any], object]] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def queue[T](
        self, work: Callable[[], T], done: Callable[[T | FuzzyBlockError], object]
    ) -> None:
        """Do this after the jobs before it; `done` gets its answer or its refusal."""
        job = self._pool.submit(work)
        self._wanted[job] = done
        job.add_done_callback(self._announce)

    def skip_waiting(self) -> None:
        """Drop the jobs that have not begun."""
        self._wanted = {job: done for job, done in self._wanted.items() if not job.cancel()}

    def forget(self) -> None:
        """Also ignore the answer of the job that has."""
        self.skip_waiting()
        self._wanted.clear()

    def _announce(self, job: Future[Any]) -> None:
        if not sip.isdeleted(self):
            self._ended.emit(job)

    @pyqtSlot(object)
    def _deliver(self, job: Future[Any]) -> None:
        done = self._wanted.pop(job, None)
        if done is None or sip.isdeleted(self._owner):
            return
        error = job.exception()
        if error is None or isinstance(error, FuzzyBlockError):
            done(error or job.result())
        else:
            sys.excepthook(type(error), error, error.__traceback__)
            self.failed.emit()
