"""The blocks' SVG icons, and the toolbar's line drawings."""

from functools import cache
from typing import Literal

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QIcon, QPainter, QPalette, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from fuzzy_block.schematic.types import BLOCK_TYPES

TOOL_SIZE = 20

# SVG paths on a 20 x 20 grid.
_TOOLS = {
    "new": "M4.5 2.5h7l4 4v11h-11z M11.5 2.5v4h4",
    "open": "M2.5 15.5v-11h5l1.5 2h6.5v3 M2.5 15.5l3-6h13l-3 6z",
    "save": "M3.5 3.5h10l3 3v10h-13z M6.5 3.5v4h6v-4 M6.5 16.5v-5h7v5",
    "undo": "M7.5 3.5l-4 4 4 4 M3.5 7.5h9a4.5 4.5 0 0 1 0 9h-4",
    "redo": "M12.5 3.5l4 4-4 4 M16.5 7.5h-9a4.5 4.5 0 0 0 0 9h4",
    "run": "M5.5 3.5l11 6.5-11 6.5z",
    "properties": "M2.5 6.5h8m4 0h3 M2.5 13.5h3m4 0h8 M10.5 6.5a2 2 0 1 0 4 0 2 2 0 1 0-4 0"
    " M5.5 13.5a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
    "show": "M2.5 2.5v15h15 M6.5 12.5h1v1h-1z M7.5 7.5h1v1h-1z M11.5 10.5h1v1h-1z"
    " M12.5 4.5h1v1h-1z M15.5 7.5h1v1h-1z",
    "fit": "M3.5 7.5v-4h4 M12.5 3.5h4v4 M16.5 12.5v4h-4 M7.5 16.5h-4v-4",
    "select": "M3.5 6.5v-3h3 M9 3.5h2 M13.5 3.5h3v3 M3.5 9v2 M3.5 13.5v3h3"
    " M9.5 9.5l8 3-3.5 1.5-1.5 3.5z",
    "help": "M2.5 10a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0 M7.8 8a2.2 2.2 0 1 1 3.2 2"
    "q-1 .5-1 1.5 M10 14v.2",
}


@cache
def block_svg(block_type: str, version: Literal["palette", "schematic"]) -> QSvgRenderer:
    return QSvgRenderer(str(BLOCK_TYPES[block_type].icons / f"{block_type}_{version}.svg"))


def block_icon(block_type: str) -> QIcon:
    icon = QIcon()
    _add_pictures(icon, block_svg(block_type, "palette"), 16, QIcon.Mode.Normal)
    return icon


def tool_icon(name: str, palette: QPalette) -> QIcon:
    icon = QIcon()
    groups = QPalette.ColorGroup
    for mode, group in ((QIcon.Mode.Normal, groups.Active), (QIcon.Mode.Disabled, groups.Disabled)):
        ink = palette.color(group, QPalette.ColorRole.ButtonText).name()
        svg = (
            f'<svg viewBox="0 0 20 20"><path d="{_TOOLS[name]}" stroke="{ink}" fill="none"'
            ' stroke-width="1.2" stroke-linecap="round" stroke-linejoin="round"/></svg>'
        )
        _add_pictures(icon, QSvgRenderer(svg.encode()), TOOL_SIZE, mode)
    return icon


def _add_pictures(icon: QIcon, svg: QSvgRenderer, size: int, mode: QIcon.Mode) -> None:
    for side in (size, size * 2, size * 4):  # sharp at any screen's scale
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            svg.render(painter, QRectF(pixmap.rect()))
        icon.addPixmap(pixmap, mode)
