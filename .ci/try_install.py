"""Run by an installed copy's Python, outside the checkout: is everything that it needs there?"""

import json
import os
import sys
import traceback
from pathlib import Path

import numpy as np
from PyQt6.QtTest import QTest

import fuzzy_block
from fuzzy_block.common.resources import resource_folder
from fuzzy_block.gui.app import application
from fuzzy_block.gui.help import HelpWindow
from fuzzy_block.gui.icons import block_svg
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic.examples import EXAMPLES
from fuzzy_block.schematic.types import BLOCK_TYPES

os.environ.update(QT_QPA_PLATFORM="offscreen", FUZZY_BLOCK_SETTINGS="settings.ini")
package = Path(fuzzy_block.__file__).parent
assert package.is_relative_to(sys.prefix), package

for name in ("model", "properties", "schematic"):
    schema = resource_folder("schemas") / f"{name}.schema.json"
    assert json.loads(schema.read_text(encoding="utf-8"))["$schema"]
drawings, pictures = package.glob("hosts/icons/*.svg"), package.glob("blocks/Icons/*.png")
assert len([*drawings]) == len([*pictures]) >= 4

# Enough points for Numba, whose cache may have nowhere to go.
points = np.random.default_rng(0).random((200_000, 2)) + np.repeat([[0], [5]], 100_000, axis=0)
assert fuzzy_block.cluster(points, algorithm="dbscan", radius=0.1).n_clusters == 2

application()
sys.excepthook = lambda *error: (traceback.print_exception(*error), os._exit(1))
set_language("ru")
for block_type in BLOCK_TYPES:
    assert all(block_svg(block_type, version).isValid() for version in ("palette", "schematic"))
window = SchematicWindow()
window.show()
for name in reversed(EXAMPLES):
    window.files.open_example(name)
    while window.runner.running:
        QTest.qWait(50)
    for block in window.runner.blocks.values():
        assert block.result is not None, block.error
        window.block_windows.open(block)  # a block's window is imported by its name
assert window.runner.blocks[1].result.n_clusters == 3
assert window.editor.document.blocks[0].name == "Нечеткая кластеризация"
reference = HelpWindow(window)
reference.show_reference()
assert "Экспоненциальный вес" in reference.toPlainText()
window.close()
print(f"The copy in {package} works.")
