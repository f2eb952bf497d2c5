"""Every command of the schematic window, and where it stands in the menus and the toolbar."""

from collections.abc import Callable, Iterable, Mapping

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QActionGroup, QKeySequence
from PyQt6.QtWidgets import QMainWindow, QMenu, QMenuBar, QStatusBar, QToolBar, QToolButton

from fuzzy_block.common.i18n import LANGUAGES, N_, _
from fuzzy_block.gui.icons import TOOL_SIZE, tool_icon
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.settings import remembered, settings
from fuzzy_block.gui.theme import THEMES, set_theme

type Command = Callable[[], object]
type Entries = Callable[[], Iterable[tuple[str, Command] | None]]  # None is a separator

# Qt turns Ctrl into Command on macOS.
_COMMANDS = {
    "new": (N_("New"), "Ctrl+N"),
    "open": (N_("Open…"), "Ctrl+O"),
    "add_log": (N_("Cluster a log…"), "Ctrl+L"),
    "save": (N_("Save"), "Ctrl+S"),
    "save_as": (N_("Save as…"), "Ctrl+Shift+S"),
    "quit": (N_("Quit"), "Ctrl+Q"),
    "undo": (N_("Undo"), "Ctrl+Z"),
    "redo": (N_("Redo"), "Ctrl+Y; Ctrl+Shift+Z"),
    "cut": (N_("Cut"), "Ctrl+X"),
    "copy": (N_("Copy"), "Ctrl+C"),
    "paste": (N_("Paste"), "Ctrl+V"),
    "duplicate": (N_("Duplicate"), "Ctrl+D"),
    "delete": (N_("Delete"), "Del; Backspace"),
    "select_all": (N_("Select all"), "Ctrl+A"),
    "rename": (N_("Rename"), "F2"),
    "properties": (N_("Properties"), "Alt+Return; Alt+Enter"),
    "show": (N_("Show the result"), "F4"),
    "run": (N_("Run"), "F5"),
    "cancel": (N_("Cancel the run"), "Shift+F5"),
    "zoom_in": (N_("Zoom in"), "Ctrl++; Ctrl+="),
    "zoom_out": (N_("Zoom out"), "Ctrl+-"),
    "fit": (N_("Show the whole schematic"), "Ctrl+0"),
    "help": (N_("Reference of the block"), "F1"),
}
_LISTS = {"recent": N_("Recent files"), "examples": N_("Examples")}
_MENUS = {
    N_("&File"): "new open recent examples | add_log | save save_as | quit",
    N_("&Edit"): "undo redo | cut copy paste duplicate delete | select_all",
    N_("&Schematic"): "run cancel | properties show rename",
    N_("&View"): "zoom_in zoom_out fit | theme language",
    N_("&Help"): "help",
}
_TOOLBAR = "new open save | undo redo | run properties show | fit help"
_WITH_TEXT = ("run", "properties", "show")
_ON_SELECTION = "properties show rename | cut copy duplicate delete"
_ON_NOTHING = "add_log | paste select_all | run fit"
_FLAT_BARS = """
    QMenuBar, QToolBar, QStatusBar { background: palette(window); border: none }
    QMenuBar { padding: 2px 4px 0 }
    QMenuBar::item { padding: 4px 8px; border-radius: 4px }
    QMenuBar::item:selected, QToolButton:hover { background: palette(midlight) }
    QToolBar { padding: 2px 6px 4px; spacing: 2px; border-bottom: 1px solid palette(mid) }
    QToolBar::separator { background: palette(mid); width: 1px; margin: 6px }
    QToolButton { padding: 4px; border: none; border-radius: 5px }
    QToolButton:pressed { background: palette(mid) }
    QStatusBar { border-top: 1px solid palette(mid) }
"""


class Menus:
    def __init__(
        self, window: QMainWindow, handlers: Mapping[str, Command], lists: Mapping[str, Entries]
    ) -> None:
        self._window = window
        self._texts: dict[QAction, str] = {}  # in English
        self.actions: dict[str, QAction] = {}
        for name, (text, keys) in _COMMANDS.items():
            action = self.actions[name] = QAction(window)
            action.setShortcuts(QKeySequence.listFromString(keys))
            action.setIconVisibleInMenu(False)
            action.triggered.connect(lambda _checked, name=name: handlers[name]())
            self._texts[action] = text
        for name, title in _LISTS.items():
            self._add_list(name, title, lists[name])
        languages = {"system": THEMES["system"], **LANGUAGES}
        self._add_choice("theme", N_("Theme"), THEMES, set_theme)
        self._add_choice("language", N_("Language"), languages, set_language)
        bar = QMenuBar(window)
        for title, names in _MENUS.items():
            menu = self._titled_menu(title)
            self._fill(menu, names)
            bar.addMenu(menu)
        window.setMenuBar(bar)
        window.addToolBar(self._make_toolbar())

    def enable(self, **available: object) -> None:
        for name, state in available.items():
            self.actions[name].setEnabled(bool(state))

    def context_menu(self, *, on_selection: bool) -> QMenu:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, _ON_SELECTION if on_selection else _ON_NOTHING)
        return menu

    def retranslate(self) -> None:
        for action, text in self._texts.items():
            action.setText(_(text))
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.text().rstrip('…')} ({keys})" if keys else "")

    def recolor(self) -> None:
        palette = self._window.palette()
        for bar in self._window.findChildren((QMenuBar, QToolBar, QStatusBar)):
            bar.setStyleSheet("")  # a sheet reads the palette only when it is set
            bar.setStyleSheet(_FLAT_BARS)
        for name in filter(self.actions.__contains__, _TOOLBAR.split()):
            self.actions[name].setIcon(tool_icon(name, palette))

    def _titled_menu(self, title: str, name: str | None = None) -> QMenu:
        menu = QMenu(self._window)
        action = menu.menuAction()
        assert action is not None
        self.actions[name or title] = action
        self._texts[action] = title
        return menu

    def _add_list(self, name: str, title: str, entries: Entries) -> None:
        def fill() -> None:
            menu.clear()
            for entry in entries():
                if entry:
                    menu.addAction(entry[0].replace("&", "&&"), entry[1])
                else:
                    menu.addSeparator()

        menu = self._titled_menu(title, name)
        menu.aboutToShow.connect(fill)

    def _add_choice(
        self, key: str, title: str, choices: Mapping[str, str], apply: Callable[[str], None]
    ) -> None:
        def choose(action: QAction) -> None:
            settings().setValue(key, action.data())
            apply(action.data())

        menu, group = self._titled_menu(title, key), QActionGroup(self._window)
        for value, text in choices.items():
            action = self.actions[f"{key}:{value}"] = QAction(group)
            action.setCheckable(True)
            action.setChecked(value == remembered(key, choices))
            action.setData(value)
            self._texts[action] = text
        menu.addActions(group.actions())
        group.triggered.connect(choose)

    def _make_toolbar(self) -> QToolBar:
        toolbar = QToolBar(self._window)
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(TOOL_SIZE, TOOL_SIZE))
        self._fill(toolbar, _TOOLBAR)
        for name in _WITH_TEXT:
            button = toolbar.widgetForAction(self.actions[name])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return toolbar

    def _fill(self, holder: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == "|":
                holder.addSeparator()
            else:
                holder.addAction(self.actions[name])
