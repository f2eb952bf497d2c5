"""The controls above a window's plots."""

from collections.abc import Mapping

from PyQt6.QtCore import QPoint, QSize, Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QHBoxLayout, QMenu, QToolButton

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.icons import TOOL_SIZE, tool_icon
from fuzzy_block.gui.widgets.text import Refreshing

_LABELS = {
    "zoom_in": N_("Zoom in"),
    "zoom_out": N_("Zoom out"),
    "fit": N_("Show all points"),
    "equal": N_("Equal scale on both axes"),
    "select": N_("Select points by dragging"),
    "properties": N_("Properties"),
    "export": N_("Export"),
}
_KEYS = {
    "zoom_in": ("+", "=", "Ctrl++"),
    "zoom_out": ("-", "Ctrl+-"),
    "fit": ("Home", "Ctrl+0"),
    "equal": ("Ctrl+1",),
    "select": ("Ctrl+2",),
    "properties": ("Alt+Return", "Alt+Enter"),
    "save_figure": ("Ctrl+S",),
    "copy_centers": ("Ctrl+Shift+C",),
}
_SIGNS = {"zoom_in": "+", "zoom_out": "−", "equal": "1:1"}
_ICONS = {"fit": "fit", "select": "select", "properties": "properties", "export": "save"}


class Toolbar(Refreshing):
    """Zoom on the left, Properties and Export on the right, and a window's own in `middle`."""

    def __init__(self) -> None:
        super().__init__()
        self.commands: dict[str, QAction] = {}
        self._labels: dict[str, str] = {}
        self.menu, self.middle = QMenu(self), QHBoxLayout()
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 5, 8, 5)
        row.setSpacing(4)
        for name in ("zoom_in", "zoom_out", "fit"):
            row.addWidget(self.button(name))
        row.addLayout(self.middle, 10)
        row.addStretch(1)
        for name in ("properties", "export"):
            button = self.button(name)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            row.addWidget(button)
            self.commands[name].changed.connect(self._hide_unwanted)
        self.commands["export"].triggered.connect(self._show_menu)

    def button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(self._command(name, _LABELS[name]))
        button.setAutoRaise(True)
        button.setIconSize(QSize(TOOL_SIZE, TOOL_SIZE))
        if name in _SIGNS:
            font = button.font()
            font.setPixelSize(19 if len(_SIGNS[name]) == 1 else 13)
            button.setFont(font)
            button.setFixedSize(34, 28)
        return button

    def offer(self, labels: Mapping[str, str]) -> None:
        """Add a group of commands to the Export menu."""
        self.menu.addSeparator()
        self.menu.addActions([self._command(name, label) for name, label in labels.items()])

    def set_usable(self, usable: bool) -> None:
        for name, command in self.commands.items():
            command.setEnabled(usable or name == "properties")

    def refresh(self) -> None:
        for name, command in self.commands.items():
            label = _(self._labels[name])
            command.setText(label)
            shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            command.setToolTip(f"{label} ({shortcut})" if shortcut else label)
            command.setIconText(_SIGNS.get(name, label))
            if name in _ICONS:
                command.setIcon(tool_icon(_ICONS[name], self.palette()))

    def _command(self, name: str, label: str) -> QAction:
        command = self.commands[name] = QAction(self)
        self._labels[name] = label
        command.setShortcuts([QKeySequence(key) for key in _KEYS.get(name, ())])
        self.addAction(command)
        return command

    def _hide_unwanted(self) -> None:
        """Qt leaves the button of an invisible command on show."""
        for button in self.findChildren(QToolButton):
            if command := button.defaultAction():
                button.setVisible(command.isVisible())

    def _show_menu(self) -> None:
        corner = self.rect().bottomRight() - QPoint(self.menu.sizeHint().width(), 0)
        self.menu.popup(self.mapToGlobal(corner))
