"""Remake the pictures in docs/images from the real windows. It needs no display."""

import os
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

from PIL import Image
from PyQt6.QtCore import QMargins, QPoint, QPointF, QRect, Qt
from PyQt6.QtGui import QColor, QCursor, QImage, QPainter
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QWidget

from fuzzy_block.gui.app import application
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.scatter.window import ScatterWindow
from fuzzy_block.gui.theme import set_theme
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic import Document, editing
from fuzzy_block.schematic.examples import first_example, regimes_example

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
TITLE_BAR, SHADOW = 28, 10
# The offscreen platform's own screen is smaller than the windows.
SCREEN = '{"screens": [{"name": "", "width": 1600, "height": 1000, "logicalDpi": 96}]}'


def open_schematic(language: str, theme: str, make: Callable[[], Document]) -> SchematicWindow:
    set_language(language)
    set_theme(theme)
    window = SchematicWindow()
    window.resize(1300, 660)
    window.show()
    window.editor.open(make())
    window.editor.save(Path("pump.json"))
    wait_for(lambda: not window.runner.running)
    window.canvas.fit()
    window.statusBar().clearMessage()
    return window


def one_log() -> Document:
    reading = {"file_name": "pump_monday.csv", "columns": ("speed", "pressure", "flow")}
    names = regimes_example(Path()).block(1).properties.cluster_names
    return editing.configured(
        first_example(), 1, reading | {"n_clusters": "auto", "cluster_names": names}
    )


def wait_for(ready: Callable[[], object]) -> None:
    for _attempt in range(100):
        QTest.qWait(300)
        if ready():
            return
    raise TimeoutError


def save(name: str, *placed: tuple[QWidget, QPoint]) -> None:
    """The windows, each under a plain title bar in place of the desktop's."""
    frames = [
        QRect(corner, window.size()) + QMargins(0, TITLE_BAR, 0, 0) for window, corner in placed
    ]
    whole = (frames[0] | frames[-1]) + QMargins(SHADOW, SHADOW, SHADOW, SHADOW)
    image = QImage(whole.size(), QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.translate(-whole.topLeft())
        for (window, corner), frame in zip(placed, frames, strict=True):
            palette = window.palette()
            for spread in range(1, SHADOW, 2):
                painter.fillRect(
                    frame.adjusted(-spread, -spread, spread, spread), QColor(0, 0, 0, 8)
                )
            painter.fillRect(frame.adjusted(-1, -1, 1, 1), palette.mid())
            painter.fillRect(frame, palette.midlight())
            painter.setPen(palette.text().color())
            bar = QRect(frame.left(), frame.top(), frame.width(), TITLE_BAR)
            painter.drawText(
                bar, Qt.AlignmentFlag.AlignCenter, window.windowTitle().replace("[*]", "")
            )
            painter.drawPixmap(corner, window.grab())
    pixels = image.constBits().asstring(image.sizeInBytes())
    Image.frombytes("RGBA", (image.width(), image.height()), pixels).save(
        IMAGES / name, optimize=True
    )


def scatter_of(window: SchematicWindow, block: int, width: int, height: int) -> ScatterWindow:
    scatter = ScatterWindow(window.runner.blocks[block])
    scatter.resize(width, height)
    scatter.present()
    wait_for(lambda: scatter.result)
    return scatter


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    application()
    QCursor.setPos(-100, -100)  # or it would light up whatever lies under it
    window = open_schematic("en", "light", one_log)
    window.resize(1010, 660)
    scatter = scatter_of(window, 1, 1010, 680)
    window.canvas.look_at(window.canvas.centre + QPointF(0, 185), 1)
    save("schematic.png", (window, QPoint()), (scatter, QPoint(250, 290)))
    dialog = PropertiesDialog(window.runner.blocks[1], window)
    dialog.present()
    wait_for(lambda: dialog.form.preview.ticked)
    save("dialog.png", (dialog, QPoint()))
    for shown in (dialog, scatter, window):
        shown.close()
    window = open_schematic("en", "light", lambda: regimes_example(Path()))
    save("job.png", (window, QPoint()))
    scatter = scatter_of(window, 3, 1240, 760)
    save("timeline.png", (scatter, QPoint()))
    scatter.close()
    window.close()
    window = open_schematic("ru", "dark", lambda: regimes_example(Path()))
    save("schematic.ru.png", (window, QPoint()))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("screen.json").write_text(SCREEN)
        platform = "offscreen:configfile=screen.json"
        os.environ.update(QT_QPA_PLATFORM=platform, FUZZY_BLOCK_SETTINGS="settings.ini")
        main()
