"""The window's start-up against an empty pyqtgraph flowchart, and its longest pauses."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, best_time
from fuzzy_block.data.example import write_example
from fuzzy_block.schematic import editing, save
from fuzzy_block.schematic.examples import first_example

OURS = """
import sys
from pathlib import Path
from fuzzy_block.gui.app import application
app = application()
from fuzzy_block.gui.window import SchematicWindow
window = SchematicWindow(Path(sys.argv[1]))
window.show()
while window.runner.running:
    app.thread().msleep(1)
    app.processEvents()
window.grab()
sys.exit(any(block.error for block in window.runner.blocks.values()))
"""
STOCK = """
import pyqtgraph
from pyqtgraph.flowchart import Flowchart
app = pyqtgraph.mkQApp()
chart = Flowchart()
window = chart.widget().cwWin
window.show()
window.grab()
"""
# Prints, for each job, the longest time for which the window could not have been painted.
PAUSES = """
import sys, time
from pathlib import Path
import numpy as np
from fuzzy_block.gui.app import application
app = application()
from PyQt6.QtCore import QEventLoop, QTimer
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic import editing
from fuzzy_block.schematic.examples import regimes_example

folder, count = Path(sys.argv[1]).parent, int(sys.argv[2])
window, pulse, loop, beats = SchematicWindow(), QTimer(), QEventLoop(), []
window.show()
pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
pulse.timeout.connect(lambda: window.runner.running or loop.quit())
pulse.start(5)

def watch(job):
    beats[:] = [time.perf_counter()]
    job()
    loop.exec()
    assert all(block.result is not None for block in window.runner.blocks.values())
    print(np.diff(beats).max())

x, y = np.random.default_rng(0).normal(size=(2, count)) + 9 * (np.arange(count) % 3)
window.editor.configure(1, {"x_data": x, "y_data": y})
loop.exec()
watch(lambda: window.editor.save(folder / "typed.json"))
watch(lambda: window.files.open(folder / "typed.json"))
logs = regimes_example(folder)
for block in (1, 2):
    logs = editing.configured(logs, block, {"file_name": folder / "long.csv"})
watch(lambda: window.editor.open(logs))
"""
PAUSED_BY = ("saving {:,} typed points", "opening them", "clustering and applying {:,} rows")


def rows(count: int = 1_000_000) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        settings, path = Path(folder, "settings.ini"), Path(folder, "schematic.json")
        variables = {"QT_QPA_PLATFORM": "offscreen", "FUZZY_BLOCK_SETTINGS": str(settings)}

        def run(script: str) -> bytes:
            command = [sys.executable, "-c", script, str(path), str(count)]
            return subprocess.check_output(
                command, env=os.environ | variables, stderr=subprocess.PIPE
            )

        def seconds(script: str) -> float:
            return best_time(lambda: run(script))[0]

        write_example(Path(folder, "long.csv"), rows=count)
        for job, pause in zip(PAUSED_BY, run(PAUSES).split(), strict=True):
            yield Row(f"The window's longest pause while {job.format(count)}", float(pause))
        document = first_example()
        save(document, path)
        yield Row(
            "Window start-up to the example's centres",
            seconds(OURS),
            "empty stock flowchart",
            seconds(STOCK),
        )
        for pair in range(1, 100):
            document = editing.added(
                document,
                editing.moved(first_example(), (1, 2), pair // 10 * 720, pair % 10 * 180),
            )
            if pair in (9, 99):
                save(document, path)
                yield Row(f"The same with {len(document.blocks)} blocks", seconds(OURS))
