"""Starts Qt, or says why it cannot start. Importing this module loads no Qt."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import LANGUAGES, _
from fuzzy_block.gui.libraries import why_qt_failed

if TYPE_CHECKING:
    from PyQt6.QtWidgets import QApplication


def has_display() -> bool:
    """Whether a person could see a window."""
    if os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal")):
        return False
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@cache
def application() -> QApplication:
    """The process's QApplication, made if there is none, in the remembered theme."""
    try:
        from PyQt6.QtWidgets import QApplication
    except ImportError as error:
        raise FuzzyBlockError(why_qt_failed(str(error))) from None
    from fuzzy_block.gui.language import translate_qt
    from fuzzy_block.gui.settings import remembered
    from fuzzy_block.gui.theme import THEMES, set_theme

    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = _start_qt()
    if sys.excepthook is sys.__excepthook__:
        # With Python's own hook in place, PyQt aborts on an exception in a slot.
        sys.excepthook = traceback.print_exception
    set_theme(remembered("theme", THEMES))
    translate_qt()
    return app


def main(path: Path | None = None) -> int:
    """Show the schematic at `path`, or the example, until its window is closed."""
    app = application()
    from fuzzy_block.gui.language import set_language
    from fuzzy_block.gui.messages import report_exception
    from fuzzy_block.gui.settings import remembered
    from fuzzy_block.gui.window import SchematicWindow

    set_language(remembered("language", LANGUAGES))
    window = SchematicWindow(path)

    def enter_folder() -> None:
        # A relative name that is typed in any dialog then starts where the saved ones do.
        with suppress(OSError):
            os.chdir(window.editor.folder)

    enter_folder()
    window.editor.changed.connect(enter_folder)
    window.show()
    sys.excepthook = report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for a Qt event
    return app.exec()


def _start_qt() -> QApplication:
    from PyQt6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
    from PyQt6.QtWidgets import QApplication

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
    return app
