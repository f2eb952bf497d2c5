import gc
import subprocess
import sys
import threading
import weakref

from PyQt6.QtTest import QTest
from schematic_user import LEFT

from fuzzy_block import FuzzyClusteringBlock, cache
from fuzzy_block.gui.messages import report_exception
from fuzzy_block.gui.runner import runner_for

SOURCE = "Fuzzy clustering"


def test_a_long_run_shows_progress_and_can_be_cancelled(user, gate, qtbot):
    user.window.editor.configure(1, {"n_clusters": 2})
    assert user.shown() == {}
    activity = user.window.activity
    qtbot.waitUntil(lambda: activity.isVisible() and user.state(SOURCE) == ("busy", "Held: 50%"))
    assert activity.bar.value() / activity.bar.maximum() == 0.5
    QTest.mouseClick(activity.cancel, LEFT)
    qtbot.waitUntil(lambda: not any(thread.name == "block" for thread in threading.enumerate()))
    assert user.state(SOURCE)[1].startswith("Cancelled")
    assert not activity.isVisible()
    gate.set()
    user.press("F5")
    user.wait()
    assert len(user.shown()["x"]) == 2


def test_a_stale_result_never_reaches_a_port(user):
    lengths = set()
    user.window.editor.configure(1, {"n_clusters": 2})
    user.block("Display").changed.connect(lambda: lengths.add(len(user.shown().get("x", []))))
    for thread in threading.enumerate():
        if thread.name == "block":
            thread.join()  # its result now waits in the event queue
    for count in (4, 5, 6):
        user.window.editor.configure(1, {"n_clusters": count})
    user.wait()
    assert lengths - {0} == {6}


def test_a_block_deleted_in_mid_run_stops_and_is_freed(user, gate, qtbot):
    user.window.editor.configure(1, {"n_clusters": 2})
    qtbot.waitUntil(lambda: "Held" in user.state(SOURCE)[1])
    deleted = weakref.ref(user.window.runner.engine.caches[1])
    user.click(SOURCE)
    user.press("Del")
    qtbot.waitUntil(lambda: gc.collect() >= 0 and deleted() is None)
    assert user.shown() == {}


def test_a_scripts_block_and_its_windows_follow_each_other(qtbot):
    source = FuzzyClusteringBlock()
    runner = runner_for(source)
    assert runner_for(source) is runner
    qtbot.waitUntil(lambda: runner.finished)
    assert runner.result is source.run()
    updater = threading.Thread(target=source.update, kwargs={"n_clusters": 99})
    updater.start()
    updater.join()
    qtbot.waitUntil(lambda: runner.error is not None)
    assert runner.result is None
    runner.apply({"initial_centers": "[1 2; 8 3]"})
    assert len(source.outputs["x"]) == 2
    runner.undo()
    assert (source.properties.n_clusters, source.properties.initial_centers) == (99, None)


def test_an_unexpected_exception_is_shown_and_the_window_lives(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", report_exception)
        patch.setattr(cache, "cluster_table", lambda *arguments: {}["<b>fault"])
        user.window.editor.configure(1, {"n_clusters": 2})
        assert "KeyError('<b>fault')" in user.read_message()
        assert user.state(SOURCE)[0] == "error"
        patch.setattr(user.window.runner, "bring_up_to_date", lambda: 1 / 0)
        user.window.menus.actions["run"].trigger()
        user.window.menus.actions["run"].trigger()
        assert "ZeroDivisionError" in user.read_message()
    user.press("F5")
    user.wait()
    assert len(user.shown()["x"]) == 2


QUIT_IN_MID_RUN = """
import sys
from PyQt6.QtCore import QTimer
from fuzzy_block.gui.app import application, main

def quit_when_busy():
    (window,) = (w for w in application().topLevelWidgets() if hasattr(w, "editor"))
    window.editor.configure(1, dict(file_name=sys.argv[1], n_clusters="auto", max_clusters=900))
    window.editor.history.setClean()
    window.runner.blocks[1].progressed.connect(lambda stage, fraction: window.close())

QTimer.singleShot(0, application() and quit_when_busy)
sys.exit(main(None))
"""


def test_quitting_in_mid_run_exits_cleanly(tmp_path):
    (tmp_path / "log.txt").write_text("".join(f"{n % 211} {n % 223}\n" for n in range(20_000)))
    command = [sys.executable, "-c", QUIT_IN_MID_RUN, tmp_path / "log.txt"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
