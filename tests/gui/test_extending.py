"""A block type and an algorithm from outside the package need a module and a registration."""

import json
from typing import Annotated

import jsonschema
import numpy as np
import pytest
from PyQt6.QtCore import QPointF
from schematic_user import BELOW

from fuzzy_block import cluster
from fuzzy_block.cli import main
from fuzzy_block.clustering import ALGORITHMS, Algorithm, Fit, register_algorithm
from fuzzy_block.data.reading import PointTable
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.scatter.window import ScatterWindow
from fuzzy_block.properties import Property, PropertySet
from fuzzy_block.schematic import load, schematic_schema
from fuzzy_block.schematic.types import BLOCK_TYPES, Block, register

ICON = '<svg viewBox="0 0 1 1"><rect width="1" height="1" fill="#ff00ff"/></svg>'
SOURCE = "Fuzzy clustering"


class GainProperties(PropertySet):
    factor: Annotated[float, Property("Factor", "What the input is multiplied by.")] = 2.0


class Gain(Block):
    label = "Gain"
    summary = "Multiplies its input"
    inputs = ("u",)
    outputs = ("y",)

    type: str = "gain"
    properties: GainProperties = GainProperties()

    def run(self, job):
        return [signal.values * self.properties.factor for signal in job.inputs.values()]

    def signal(self, result, port):
        return PointTable(result[0], ("scaled",))


def corners(data, progress):
    # A partition of its own would be in this process's schema for good: see outside_algorithm.py.
    ends = cluster(np.array([data.low, data.high]), n_clusters=2, scaling="none")
    return Fit(data, ends.partition)


@pytest.fixture
def toys(tmp_path, monkeypatch):
    for version in ("palette", "schematic"):
        (tmp_path / f"gain_{version}.svg").write_text(ICON)
    monkeypatch.setattr(Gain, "icons", tmp_path)
    register(Gain)
    register_algorithm("corners", Algorithm("Corners", corners))
    yield
    del BLOCK_TYPES["gain"], ALGORITHMS["corners"]


def test_they_run_are_saved_and_are_drawn(toys, user, tmp_path, qtbot):
    user.block(SOURCE).apply({"algorithm": "corners", "x_data": [1, 2, 9], "y_data": [4, 3, 8]})
    user.drop_block("Gain")
    user.drop_block("To file", BELOW + QPointF(360, 0))
    user.block("To file").apply({"file_name": "out.txt"})
    user.block("Gain").apply({"factor": 10})
    user.drag((SOURCE, "x"), "Gain")
    for sink in ("Display", "To file"):
        user.drag(("Gain", "y"), sink)
    assert user.shown() == {"x": [1, 9], "y": [3, 8], "scaled": [10, 90]}

    icon = user.card("Gain").pos() + user.card("Gain").layout.icon.center()
    assert user.surface.grab().toImage().pixelColor(user.spot(icon)).name() == "#ff00ff"
    assert user.card(SOURCE).face.heading == "Corners"
    user.double_click("Gain")
    (dialog,) = user.windows(PropertiesDialog)
    assert list(dialog.form.fields) == ["factor"]
    user.double_click(SOURCE)
    (scatter,) = user.windows(ScatterWindow)
    qtbot.waitUntil(lambda: scatter.result is not None)
    assert scatter.result.labels.tolist() == [0, 0, 1]

    user.window.editor.save(path := tmp_path / "toys.json")
    jsonschema.validate(json.loads(path.read_bytes()), schematic_schema())
    assert load(path) == user.document
    assert main(["run", str(path), "--plot", "toys.svg"]) == 0
    assert (tmp_path / "out.txt").read_text() == "10\n90\n"
    assert "Corners" in (tmp_path / "toys.svg").read_text()
