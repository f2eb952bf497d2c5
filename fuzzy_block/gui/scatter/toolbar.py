"""The controls above the diagram."""

from PyQt6.QtCore import QPoint, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QToolButton

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.icons import TOOL_SIZE, tool_icon
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.layers import LAYERS, layers_of
from fuzzy_block.plotting.scene import Scene, short_name

_COMMANDS = {  # label, keys
    "zoom_in": (N_("Zoom in"), ("+", "=", "Ctrl++")),
    "zoom_out": (N_("Zoom out"), ("-", "Ctrl+-")),
    "fit": (N_("Show all points"), ("Home", "Ctrl+0")),
    "equal": (N_("Equal scale on both axes"), ("Ctrl+1",)),
    "properties": (N_("Properties"), ("Alt+Return", "Alt+Enter")),
    "export": (N_("Export"), ()),
    "save_figure": (N_("Save the figure…"), ("Ctrl+S",)),
    "save_points": (N_("Save the points…"), ()),
    "save_centers": (N_("Save the centres…"), ()),
    "copy_centers": (N_("Copy the centres"), ("Ctrl+Shift+C",)),
}
_SIGNS = {"zoom_in": "+", "zoom_out": "−", "equal": "1:1"}
_ICONS = {"fit": "fit", "properties": "properties", "export": "save"}
EXPORTS = ("save_figure", "save_points", "save_centers", "copy_centers")


class Toolbar(Refreshing):
    axes_picked = pyqtSignal()
    layers_switched = pyqtSignal(set)

    def __init__(self) -> None:
        super().__init__()
        self.commands = {name: QAction(self) for name in _COMMANDS}
        self.commands["equal"].setCheckable(True)
        self.axes = (0, 1)
        self.pickers = (Picker(), Picker())
        self._picker_labels = (Text(wrap=False), Text(wrap=False))
        self.switches = {name: QCheckBox() for name in LAYERS}
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 5, 8, 5)
        row.setSpacing(4)
        for name in ("zoom_in", "zoom_out", "fit", "equal"):
            row.addWidget(self._button(name))
        row.addSpacing(6)
        for label, picker, letter in zip(self._picker_labels, self.pickers, "XY", strict=True):
            label.setText(letter)
            picker.setMaximumWidth(190)
            picker.activated.connect(self._pick)
            row.addWidget(label)
            row.addWidget(picker, 10)
            label.setContentsMargins(6, 0, 2, 0)
        for name, switch in self.switches.items():
            switch.setChecked(LAYERS[name].at_first)
            switch.toggled.connect(self._switch)
            row.addSpacing(4)
            row.addWidget(switch)
        row.addStretch(1)
        menu = QMenu(self)
        menu.addActions([self.commands[name] for name in EXPORTS])
        for name in ("properties", "export"):
            button = self._button(name)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            row.addWidget(button)
        self.commands["export"].triggered.connect(
            lambda: menu.popup(
                self.mapToGlobal(self.rect().bottomRight() - QPoint(menu.sizeHint().width(), 0))
            )
        )
        for name, (_label, keys) in _COMMANDS.items():
            self.commands[name].setShortcuts([QKeySequence(key) for key in keys])
        self.addActions(self.commands.values())
        self.show_scene(None)
        self.refresh()

    def show_scene(self, scene: Scene | None) -> None:
        names = [short_name(name) for name in scene.result.names] if scene else []
        self.axes = scene.axes if scene else self.axes
        for label, picker, axis in zip(self._picker_labels, self.pickers, self.axes, strict=True):
            picker.clear()
            picker.addItems(names)
            picker.setCurrentIndex(axis)
            label.setVisible(len(names) > 2)
            picker.setVisible(len(names) > 2)
        for name, switch in self.switches.items():
            switch.setVisible(scene is not None and name in layers_of(scene))
        self.set_usable(scene is not None)

    def set_usable(self, usable: bool) -> None:
        for name, command in self.commands.items():
            command.setEnabled(usable or name == "properties")

    def refresh(self) -> None:
        for name, (label, keys) in _COMMANDS.items():
            command = self.commands[name]
            command.setText(_(label))
            shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            command.setToolTip(f"{_(label)} ({shortcut})" if keys else _(label))
            command.setIconText(_SIGNS.get(name, _(label)))
            if name in _ICONS:
                command.setIcon(tool_icon(_ICONS[name], self.palette()))
        for name, switch in self.switches.items():
            switch.setText(_(LAYERS[name].label))
            switch.setToolTip(_(LAYERS[name].help))

    def _button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(self.commands[name])
        button.setAutoRaise(True)
        button.setIconSize(QSize(TOOL_SIZE, TOOL_SIZE))
        if name in _SIGNS:
            font = button.font()
            font.setPixelSize(19 if len(_SIGNS[name]) == 1 else 13)
            button.setFont(font)
            button.setFixedSize(34, 28)
        return button

    def _pick(self) -> None:
        x, y = (picker.currentIndex() for picker in self.pickers)
        # Picking the column of the other axis swaps the two.
        self.axes = (x, y) if x != y else (self.axes[1], self.axes[0])
        self.axes_picked.emit()

    def _switch(self) -> None:
        self.layers_switched.emit({name for name, box in self.switches.items() if box.isChecked()})
