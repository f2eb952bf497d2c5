"""The light and dark looks. Windows take their colours from QPalette, and follow its changes."""

from functools import cache
from typing import Literal

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QPalette, QStyleHints
from PyQt6.QtWidgets import QApplication, QToolTip

from fuzzy_block.common.i18n import N_

THEMES = {"system": N_("As in the system"), "light": N_("Light"), "dark": N_("Dark")}

_Role = QPalette.ColorRole
_COLORS = {  # light, dark
    _Role.Window: ("#f3f5f8", "#292d35"),
    _Role.WindowText: ("#1d2430", "#e4e8ee"),
    _Role.Base: ("#ffffff", "#1c1f25"),
    _Role.AlternateBase: ("#f6f8fa", "#23272e"),
    _Role.Text: ("#1d2430", "#e4e8ee"),
    _Role.PlaceholderText: ("#667080", "#98a2b1"),
    _Role.Button: ("#f8f9fb", "#363b45"),
    _Role.ButtonText: ("#1d2430", "#e4e8ee"),
    _Role.BrightText: ("#ffffff", "#ffffff"),
    _Role.Highlight: ("#1f6fd0", "#3b82de"),
    _Role.Accent: ("#1f6fd0", "#5c9ff2"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#1a62ba", "#7db4f7"),
    _Role.LinkVisited: ("#1a62ba", "#7db4f7"),
    _Role.ToolTipBase: ("#ffffff", "#363b45"),
    _Role.ToolTipText: ("#1d2430", "#e4e8ee"),
    _Role.Light: ("#ffffff", "#4a515d"),
    _Role.Midlight: ("#e6eaef", "#363b45"),
    _Role.Mid: ("#ccd2db", "#464d59"),
    _Role.Dark: ("#9aa3b1", "#14161a"),
    _Role.Shadow: ("#5d6675", "#0a0b0d"),
}
_DISABLED_TEXT = ("#a3abb7", "#69717e")
_STATUS = {
    "success": ("#1a7f4b", "#58c98d"),
    "warning": ("#9a6200", "#eab550"),
    "error": ("#c62f35", "#ff8585"),
}

_chosen = "system"


def set_theme(name: str) -> None:
    """Give every window one of THEMES, at once."""
    global _chosen
    _chosen = name
    # The window frames and native dialogs follow this, where the platform allows.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    _style_hints().setColorScheme(schemes.get(name, Qt.ColorScheme.Unknown))
    _apply()


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def status_color(status: Literal["success", "warning", "error"]) -> QColor:
    """A colour that is legible as text in the current theme."""
    return QColor(_STATUS[status][is_dark()])


@cache
def _style_hints() -> QStyleHints:
    QApplication.setStyle("Fusion")  # the one style that obeys a palette on every platform
    hints = QApplication.styleHints()
    assert hints is not None
    hints.colorSchemeChanged.connect(_apply)
    return hints


def _apply() -> None:
    system_is_dark = _style_hints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if _chosen == "system" else _chosen == "dark"
    palette = QPalette()
    for role, colors in _COLORS.items():
        palette.setColor(role, QColor(colors[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED_TEXT[dark]))
    QApplication.setPalette(palette)
    QToolTip.setPalette(palette)
    if dark:
        # Fusion outlines these widgets in a shade of this colour, which would be black on black.
        palette.setColor(_Role.Window, palette.placeholderText().color())
    for outlined in ("QCheckBox", "QMenu"):
        QApplication.setPalette(palette, outlined)
