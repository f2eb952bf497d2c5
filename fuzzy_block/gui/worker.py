"""Work on other threads, so that no window is held up."""

import atexit
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PyQt6.QtCore import QEventLoop, QMetaObject, QObject, Qt, pyqtSignal, pyqtSlot

from fuzzy_block.common.errors import Cancelled, FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress

_REPORT_EVERY = 0.05  # seconds
_WAIT_AT_EXIT = 5.0

_threads: dict[threading.Thread, threading.Event] = {}


class Worker(QObject):
    """One run at a time, which can be stopped. Signals arrive on the GUI thread, until it is."""

    progressed = pyqtSignal(str, float)
    ended = pyqtSignal(object)  # what the work returned, or a FuzzyBlockError

    _reported = pyqtSignal(object, str, float)
    _finished = pyqtSignal(object, object)

    def __init__(self) -> None:
        super().__init__()  # no parent: a run may outlive its owner
        self.busy = False
        self._stop = threading.Event()  # that of the latest run, which it also identifies
        self._thread: threading.Thread | None = None
        self._reported.connect(self._report)
        self._finished.connect(self._finish)

    def start(self, work: Callable[[Progress], object]) -> None:
        """Abandons a run in progress."""
        self.stop()
        self.busy, self._stop = True, threading.Event()
        self._thread = threading.Thread(
            target=self._work, args=(work, self._stop, self._thread), name="block", daemon=True
        )
        _threads[self._thread] = self._stop
        self._thread.start()

    def stop(self) -> None:
        self.busy = False
        self._stop.set()

    def _work(
        self,
        work: Callable[[Progress], object],
        stop: threading.Event,
        previous: threading.Thread | None,
    ) -> None:
        due = 0.0

        def progress(stage: str, fraction: float) -> None:
            nonlocal due
            if stop.is_set():
                raise Cancelled
            if stage and time.monotonic() >= due:
                due = time.monotonic() + _REPORT_EVERY
                self._reported.emit(stop, stage, fraction)

        try:
            if previous:
                previous.join()  # two runs at once would need twice the memory
            progress("", 0.0)
            outcome = work(progress)
        except FuzzyBlockError as error:
            # Its traceback and its causes would keep the run's arrays alive.
            error.__traceback__ = error.__context__ = error.__cause__ = None
            outcome = error
        except Exception as error:
            outcome = error
        if not stop.is_set():
            self._finished.emit(stop, outcome)
        del _threads[threading.current_thread()]

    @pyqtSlot(object, str, float)
    def _report(self, stop: threading.Event, stage: str, fraction: float) -> None:
        if not stop.is_set():
            self.progressed.emit(stage, fraction)

    @pyqtSlot(object, object)
    def _finish(self, stop: threading.Event, outcome: object) -> None:
        if stop.is_set():
            return
        self.busy = False
        if isinstance(outcome, Exception) and not isinstance(outcome, FuzzyBlockError):
            reason = _("Unexpected error: {error}").format(error=repr(outcome))
            self.ended.emit(FuzzyBlockError(reason))
            sys.excepthook(type(outcome), outcome, outcome.__traceback__)
        else:
            self.ended.emit(outcome)


def waited_for[T](work: Callable[[], T]) -> T:
    """Do short work that nothing may overtake. Windows are painted meanwhile, and input waits."""
    loop, queued = QEventLoop(), Qt.ConnectionType.QueuedConnection
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work)
        job.add_done_callback(lambda _job: QMetaObject.invokeMethod(loop, "quit", queued))
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return job.result()


@atexit.register
def stop_workers() -> None:
    """Let the workers leave compiled code before the interpreter is taken down under them."""
    threads = _threads.copy()
    for stop in threads.values():
        stop.set()
    deadline = time.monotonic() + _WAIT_AT_EXIT
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
