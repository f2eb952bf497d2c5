"""Starts Qt, or says why it cannot start. Importing this module loads no Qt."""

import os
import signal
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path

lazy from PyQt6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
lazy from PyQt6.QtWidgets import QApplication

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import LANGUAGES, _
from fuzzy_block.gui.libraries import why_qt_failed
lazy from fuzzy_block.gui.language import set_language, translate_qt
lazy from fuzzy_block.gui.messages import report_exception
lazy from fuzzy_block.gui.settings import remembered
lazy from fuzzy_block.gui.theme import THEMES, set_theme
lazy from fuzzy_block.gui.window import SchematicWindow


def has_display() -> bool:
    """Whether a person could see a window."""
    if os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal")):
        return False
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def application() -> QApplication:
    """The process's QApplication. A host program's is left just as it is."""
    try:
        import_module("PyQt6.QtWidgets")
    except ImportError as error:
        raise FuzzyBlockError(why_qt_failed(str(error))) from None
    app = QApplication.instance()
    return app if isinstance(app, QApplication) else _own_application()


def main(path: Path | None = None) -> int:
    """Show the schematic at `path`, or the example, until its window is closed."""
    app = application()
    set_language(remembered("language", LANGUAGES))
    window = SchematicWindow(path)
    window.show()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for a Qt event
    QTimer.singleShot(0, window.recovery.offer)
    return app.exec()


@cache  # which keeps it alive
def _own_application() -> QApplication:
    if not (has_display() or os.environ.get("QT_QPA_PLATFORM")):
        raise FuzzyBlockError(_("There is no display on which to open a window."))
    heard: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, text: str | None) -> None:
        heard.append(text or "")
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts as soon as this returns, so there is no raising from here.
            print(why_qt_failed(heard[0]), file=sys.stderr, flush=True)
            os._exit(2)

    previous = qInstallMessageHandler(listen)
    app = QApplication(["fuzzy-block"])
    qInstallMessageHandler(previous)
    if sys.excepthook is sys.__excepthook__:
        # With Python's own hook in place, PyQt aborts on an exception in a slot.
        sys.excepthook = traceback.print_exception
    set_theme(remembered("theme", THEMES))
    translate_qt()
    return app
