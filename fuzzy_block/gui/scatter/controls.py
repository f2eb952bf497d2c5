"""The scatter window's own part of the toolbar: the axes and the layers."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QHBoxLayout

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.layers import LAYERS, layers_of
from fuzzy_block.plotting.scene import Scene
from fuzzy_block.plotting.wording import short_name


class Controls(Refreshing):
    axes_picked = pyqtSignal()
    layers_switched = pyqtSignal(set)

    def __init__(self) -> None:
        super().__init__()
        self.picked: tuple[str, ...] = ()  # the names of the axes that the user chose, if any
        self._scene: Scene | None = None
        self.pickers = (Picker(), Picker())
        self._picker_labels = (Text(wrap=False), Text(wrap=False))
        self.switches = {name: QCheckBox() for name in LAYERS}
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 0, 0)
        row.setSpacing(4)
        for label, picker, letter in zip(self._picker_labels, self.pickers, "XY", strict=True):
            label.setText(letter)
            label.setContentsMargins(6, 0, 2, 0)
            picker.setMaximumWidth(190)
            picker.activated.connect(self._pick)
            row.addWidget(label)
            row.addWidget(picker, 10)
        for name, switch in self.switches.items():
            switch.setChecked(LAYERS[name].at_first)
            switch.toggled.connect(self._switch)
            row.addSpacing(4)
            row.addWidget(switch)
        row.addStretch(1)
        self.refresh()

    def show_scene(self, scene: Scene | None) -> None:
        self._scene = scene
        names = [short_name(name) for name in scene.result.names] if scene else []
        for index, (label, picker) in enumerate(
            zip(self._picker_labels, self.pickers, strict=True)
        ):
            picker.clear()
            picker.addItems(names)
            picker.setCurrentIndex(scene.axes[index] if scene else -1)
            label.setVisible(len(names) > 2)
            picker.setVisible(len(names) > 2)
        for name, switch in self.switches.items():
            switch.setVisible(scene is not None and name in layers_of(scene))

    def refresh(self) -> None:
        for name, switch in self.switches.items():
            switch.setText(_(LAYERS[name].label))
            switch.setToolTip(_(LAYERS[name].help))

    def _pick(self) -> None:
        assert self._scene is not None
        x, y = (picker.currentIndex() for picker in self.pickers)
        # Picking the column of the other axis swaps the two.
        axes = (x, y) if x != y else self._scene.axes[::-1]
        self.picked = tuple(self._scene.result.names[axis] for axis in axes)
        self.axes_picked.emit()

    def _switch(self) -> None:
        self.layers_switched.emit({name for name, box in self.switches.items() if box.isChecked()})
