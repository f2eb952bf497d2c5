"""How the process starts and ends. Nothing slow is loaded until an interrupt can be caught."""

import atexit
import gc
import signal
import sys
lazy from collections.abc import Sequence
lazy from contextlib import ExitStack, suppress

lazy from fuzzy_block.cli.commands import dispatch
lazy from fuzzy_block.cli.terminal import prepare_streams, say
lazy from fuzzy_block.common.errors import FuzzyBlockError
lazy from fuzzy_block.common.i18n import _

REFUSED = 2
_LOADED_OBJECTS = 200_000  # more than NumPy, pydantic and matplotlib make
_SIGNALLED = 128  # plus the signal's number, as shells report it


def main(arguments: Sequence[str] | None = None) -> int:
    received: list[int] = []
    if arguments is None and len(sys.argv) > 2:  # the window, which lives long, has fewer words
        _spare_the_collector()
    try:
        with ExitStack() as restore:
            _interrupt_on_signals(received, restore)
            prepare_streams()
            return dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except BaseException as error:
        # A library that is interrupted while it loads may raise an error of its own instead.
        if received or isinstance(error, KeyboardInterrupt):
            say(_("Interrupted."), aside=True)
            return _SIGNALLED + (received[0] if received else signal.SIGINT)
        if not isinstance(error, FuzzyBlockError):
            raise
        say(f"fuzzy-block: {error}", aside=True)
        return REFUSED


def _spare_the_collector() -> None:
    """Loaded libraries are no garbage, and searching them for some is a tenth of a short run."""
    gc.set_threshold(_LOADED_OBJECTS)
    atexit.register(gc.freeze)


def _interrupt_on_signals(received: list[int], restore: ExitStack) -> None:
    """Being told to stop unwinds the stack as Ctrl+C does, so that no draft of a file stays."""

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            with suppress(ValueError):  # not the main thread
                restore.callback(signal.signal, number, signal.signal(number, interrupt))
