"""show_scatter() from a script or a host program: the window's life, and what it leaves alone."""

import gc
import os
import subprocess
import sys
import weakref

import pytest
from PyQt6 import sip
from PyQt6.QtCore import QTimer
from window_user import settled

from fuzzy_block import FuzzyClusteringBlock


def test_a_closed_window_lets_go_of_its_block(qtbot):
    block = FuzzyClusteringBlock()
    window = settled(qtbot, block.show_scatter())
    window.toolbar.commands["properties"].trigger()
    window.close()
    survivor = weakref.ref(block)
    del block, window
    qtbot.waitUntil(lambda: gc.collect() >= 0 and survivor() is None)


def test_a_closed_window_is_deleted_by_qt_and_not_left_to_the_collector(qtbot):
    window = settled(qtbot, FuzzyClusteringBlock().show_scatter())
    window.close()
    qtbot.waitUntil(lambda: sip.isdeleted(window))
    assert not window.isVisible()
    assert window.close()


def test_wait_returns_when_the_window_is_closed():
    block = FuzzyClusteringBlock()
    QTimer.singleShot(50, lambda: block.show_scatter().close())
    assert not block.show_scatter(wait=True).isVisible()


def script(environment):
    code = (
        "from fuzzy_block import *\n"
        "try: print(FuzzyClusteringBlock().show_scatter().isVisible())\n"
        "except FuzzyBlockError as error: print(error)"
    )
    return subprocess.check_output([sys.executable, "-c", code], text=True, env=environment)


def test_a_plain_script_gets_a_window_and_ends_cleanly():
    assert script(os.environ) == "True\n"


def test_a_host_application_keeps_its_look():
    code = (
        "from PyQt6.QtWidgets import QApplication\n"
        "app = QApplication(['host', '-style', 'Windows'])\n"
        "look = lambda: (app.style().name(), app.palette(), app.windowIcon().isNull())\n"
        "before = look()\n"
        "from fuzzy_block import FuzzyClusteringBlock\n"
        "window = FuzzyClusteringBlock().show_scatter()\n"
        "while window.result is None: app.processEvents()\n"
        "print(look() == before, window.windowIcon().isNull())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True False\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_a_script_without_a_display_gets_a_refusal():
    unset = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    assert "no display" in script({k: v for k, v in os.environ.items() if k not in unset})
