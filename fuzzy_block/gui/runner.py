"""Keeps a block's result up to date without holding up the windows."""

import atexit
import sys
import threading
import time
from pathlib import Path
from weakref import WeakValueDictionary

from PyQt6.QtCore import QObject, pyqtSignal, pyqtSlot

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.clustering import Result
from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
from fuzzy_block.common.i18n import _

_REPORT_EVERY = 0.05  # seconds
_WAIT_AT_EXIT = 5.0
_SHOWN_BY_WINDOWS = ("labels", "sizes", "notes", "validity", "k_distances")

# By id, so that the table keeps neither a block nor its runner alive.
_runners: WeakValueDictionary[int, BlockRunner] = WeakValueDictionary()
_workers: dict[threading.Thread, threading.Event] = {}


def runner_for(block: FuzzyClusteringBlock) -> BlockRunner:
    """The block's one runner. A new one starts at once."""
    runner = _runners.get(id(block))
    if runner is None:
        runner = _runners[id(block)] = BlockRunner(block)
    return runner


class BlockRunner(QObject):
    """Runs a block on a worker thread, again after every `block.update`.

    At most one of `running`, `result` and `error` is set; none is after `cancel`. A result is
    dropped the moment that its properties change. Signals arrive on the GUI thread.
    """

    changed = pyqtSignal()
    progressed = pyqtSignal(str, float)

    _updated = pyqtSignal()
    _reported = pyqtSignal(object, str, float)
    _ended = pyqtSignal(object, object)

    def __init__(self, block: FuzzyClusteringBlock) -> None:
        super().__init__()
        self.block = block
        self.result: Result | None = None
        self.error: FuzzyBlockError | None = None
        self.running = False
        self.progress = ("", 0.0)  # the last stage and fraction reported
        self._stop = threading.Event()  # that of the latest run, which it also identifies
        self._worker: threading.Thread | None = None
        self._file_stamp: object = None
        self._updated.connect(self.start)
        self._reported.connect(self._report)
        self._ended.connect(self._finish)
        block.observers.append(self._observe)
        self.start()

    @pyqtSlot()
    def start(self) -> None:
        """Run now, abandoning a run in progress."""
        self._stop.set()
        self._stop = threading.Event()
        self._file_stamp = self._stamp()
        self.progress = ("", 0.0)
        self._worker = threading.Thread(
            target=self._work, args=(self._stop, self._worker), name="block", daemon=True
        )
        _workers[self._worker] = self._stop
        self._worker.start()
        self._set_state(running=True)

    def file_changed(self) -> bool:
        """Whether the data file has changed on disk since the latest run began."""
        return self._stamp() != self._file_stamp

    def refresh(self) -> None:
        """Repeat a finished run if its data file has changed."""
        if (self.result or self.error) and self.file_changed():
            self.start()

    def cancel(self) -> None:
        self._stop.set()
        if self.running:
            self._set_state()

    def close(self) -> None:
        """Stop, and no longer follow the block."""
        self.cancel()
        if _runners.get(id(self.block)) is self:
            del _runners[id(self.block)]
            self.block.observers.remove(self._observe)

    def _observe(self) -> None:
        self._stop.set()
        self._updated.emit()  # a script may update the block from any thread

    def _stamp(self) -> object:
        try:
            status = Path(self.block.properties.for_stage("input")["file_name"]).stat()
        except KeyError, OSError, ValueError:
            return None
        return status.st_size, status.st_mtime_ns

    def _set_state(
        self,
        *,
        running: bool = False,
        result: Result | None = None,
        error: FuzzyBlockError | None = None,
    ) -> None:
        self.running, self.result, self.error = running, result, error
        self.changed.emit()

    def _work(self, stop: threading.Event, previous: threading.Thread | None) -> None:
        due = 0.0

        def progress(stage: str, fraction: float) -> None:
            nonlocal due
            if stop.is_set():
                raise Cancelled
            if stage and time.monotonic() >= due:
                due = time.monotonic() + _REPORT_EVERY
                self._reported.emit(stop, stage, fraction)

        outcome: Result | Exception
        try:
            if previous:
                previous.join()  # two runs at once would need twice the memory
            progress("", 0.0)
            outcome = self.block.run(progress)
            for name in _SHOWN_BY_WINDOWS:
                progress("", 1.0)
                getattr(outcome, name)
        except FuzzyBlockError as error:
            # A copy has no traceback to keep the run's arrays alive.
            outcome = FuzzyBlockError(error.reason, error.property_name)
        except Exception as error:
            outcome = error
        if not stop.is_set():
            self._ended.emit(stop, outcome)
        del _workers[threading.current_thread()]

    @pyqtSlot(object, str, float)
    def _report(self, stop: threading.Event, stage: str, fraction: float) -> None:
        if not stop.is_set():
            self.progress = (stage, fraction)
            self.progressed.emit(stage, fraction)

    @pyqtSlot(object, object)
    def _finish(self, stop: threading.Event, outcome: Result | Exception) -> None:
        if stop.is_set():
            return
        if isinstance(outcome, Result):
            self._set_state(result=outcome)
        elif isinstance(outcome, FuzzyBlockError):
            self._set_state(error=outcome)
        else:
            reason = _("Unexpected error: {error}").format(error=repr(outcome))
            self._set_state(error=FuzzyBlockError(reason))
            sys.excepthook(type(outcome), outcome, outcome.__traceback__)


@atexit.register
def stop_workers() -> None:
    """Let the workers leave compiled code before the interpreter is taken down under them."""
    workers = _workers.copy()
    for stop in workers.values():
        stop.set()
    deadline = time.monotonic() + _WAIT_AT_EXIT
    for worker in workers:
        worker.join(max(0.0, deadline - time.monotonic()))
