"""Run under an X server: does the whole job with xdotool, and prints what came of it.

Its arguments are two logs, the signals to untick, and perhaps a folder for a picture of each step.
It writes into the current folder.
"""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PyQt6.QtGui import QDrag
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QFileDialog, QLabel, QLineEdit, QMenu, QToolButton

from fuzzy_block.common.i18n import LANGUAGES
from fuzzy_block.gui.app import application
from fuzzy_block.gui.dialog import PropertiesDialog
from fuzzy_block.gui.language import set_language
from fuzzy_block.gui.scatter.cells import NAME_COLUMN
from fuzzy_block.gui.scatter.window import ScatterWindow
from fuzzy_block.gui.scope import ScopeWindow
from fuzzy_block.gui.settings import remembered
from fuzzy_block.gui.window import SchematicWindow
from fuzzy_block.schematic.types import BLOCK_TYPES


class FileIcon(QLabel):
    """Stands in for a file manager."""

    def __init__(self, path, place):
        super().__init__(Path(path).name)
        self.url = QUrl.fromLocalFile(str(Path(path).resolve()))
        self.setGeometry(300 * place, app.primaryScreen().size().height() - 30, 200, 30)
        self.show()

    def mouseMoveEvent(self, event):
        mime, dragged = QMimeData(), QDrag(self)
        mime.setUrls([self.url])
        dragged.setMimeData(mime)
        dragged.exec(Qt.DropAction.CopyAction)


def until(found, what):
    deadline = time.monotonic() + 30
    while not (value := found()):
        if time.monotonic() > deadline:
            look("gave up")
            sys.exit(f"gave up waiting for {what}")
        QTest.qWait(20)
    return value


def xdotool(commands):
    # Not waited for by blocking: a drag needs the window's events to flow.
    process = subprocess.Popen(["xdotool", *commands.split()])
    until(lambda: process.poll() is not None, commands)
    QTest.qWait(100)


def move_to(point):
    point = point * window.devicePixelRatio()
    return f"mousemove {point.x()} {point.y()} sleep 0.05"


def drag(start, end):
    steps = " ".join(move_to(start + (end - start) * (step / 6)) for step in range(1, 7))
    xdotool(f"{move_to(start)} mousedown 1 {steps} sleep 0.3 mouseup 1")


def click(point, button=1):
    xdotool(f"{move_to(point - QPoint(3, 0))} {move_to(point)} click {button}")


def double_click(point):
    xdotool(f"{move_to(point)} click --repeat 2 --delay 40 1")


def type_into(line, text):
    click(middle(line))
    until(line.hasFocus, "the focus")
    xdotool(f"key ctrl+a type --delay 4 {text}")
    until(lambda: line.text() == text, text)
    xdotool("key Return")


def middle(widget, rect=None):
    return widget.mapToGlobal((rect or widget.rect()).center())


def cell(table, row, column):
    return middle(table.viewport(), table.visualRect(table.model().index(row, column)))


def on_canvas(point):
    return window.canvas.mapToGlobal(window.canvas.to_screen(point)).toPoint()


def title(card):
    return on_canvas(card.pos() + QPointF(200, 20))


def shown(kind):
    windows = (w for w in app.topLevelWidgets() if isinstance(w, kind) and w.isVisible())
    found = next(windows, None)
    return found if found and QTest.qWaitForWindowExposed(found) else None


def opened(kind):
    found = until(lambda: shown(kind), kind.__name__)
    if kind is not QMenu:
        found.activateWindow()  # there is no window manager to do it
        until(found.isActiveWindow, "the keyboard")
    return found


def press(holder, action):
    click(middle(next(b for b in holder.findChildren(QToolButton) if b.defaultAction() is action)))


def choose(action):
    menu = opened(QMenu)
    click(middle(menu, menu.actionGeometry(action)))


def save_as(name, ask):
    """A file dialog may not let `ask` return until it is answered, so a timer answers it."""

    def answer():
        if shown(QFileDialog):
            timer.stop()
            line = opened(QFileDialog).findChild(QLineEdit, "fileNameEdit")
            type_into(line, str(Path(name).resolve()))

    timer = QTimer(interval=100, timeout=answer)
    timer.start()
    ask()
    until(Path(name).exists, name)


def close(shown_window):
    shown_window.close()
    opened(SchematicWindow)


def dropped(start, end):
    """The card that a drag adds."""
    before = set(window.diagram.cards.values())
    drag(start, end)
    (card,) = until(lambda: set(window.diagram.cards.values()) - before, "the drop")
    return card


def from_palette(block_type, x, y):
    blocks = window.block_palette.blocks
    item = blocks.item(list(BLOCK_TYPES).index(block_type))
    return dropped(middle(blocks.viewport(), blocks.visualItemRect(item)), on_canvas(QPointF(x, y)))


def look(step):
    if pictures:
        QTest.qWait(400)
        app.primaryScreen().grabWindow(0).save(f"{pictures[0]}/{step}.png")


first, second, unwanted, *pictures = sys.argv[1:]
app = application()
set_language(remembered("language", LANGUAGES))
window = SchematicWindow()
window.show()
today, tomorrow = FileIcon(first, 0), FileIcon(second, 1)
press(opened(SchematicWindow), window.menus.actions["new"])

clustering = dropped(middle(today), on_canvas(QPointF(0, -240)))
dialog = opened(PropertiesDialog)
preview = dialog.form.preview
until(lambda: preview.ticked, "the signals")
for name in unwanted.split(","):
    row = preview.seen.names.index(name)
    preview.signals.scrollTo(preview.signals.model().index(row, 0))
    click(cell(preview.signals, row, 0))
    until(lambda row=row: row not in preview.ticked and not preview.reader.busy, "the tick")
look("1 signals")
click(middle(dialog.buttons["ok"]))
until(lambda: not shown(PropertiesDialog), "the dialog to close")

double_click(title(clustering))
scatter = opened(ScatterWindow)
until(lambda: scatter.result, "the diagram")
click(cell(scatter.panel.summary, 0, NAME_COLUMN))
type_into(until(lambda: scatter.panel.summary.findChild(QLineEdit), "the editor"), "idle")
until(lambda: scatter.result and scatter.result.cluster_names[0] == "idle", "the name")
drag(middle(scatter.timeline), middle(scatter.timeline) + QPoint(120, 0))
selected = len(
    until(lambda: scatter.selection.rows is not None and [*scatter.selection.rows], "rows")
)
look("2 regimes")
tabs = scatter.panel.tabs.tabBar()
click(middle(tabs, tabs.tabRect(1)))
until(scatter.panel.episodes.isVisible, "the episodes")
look("3 episodes")
exports = {"save_model": "model.json", "save_workbook": "regimes.xlsx", "export_fmu": "pump.fmu"}
for command, name in exports.items():
    press(opened(ScatterWindow), scatter.toolbar.commands["export"])
    save_as(name, partial(choose, scatter.toolbar.commands[command]))
close(scatter)

membership = from_palette("membership", 0, 20)
dropped(middle(tomorrow), title(membership))
scope, to_file = from_palette("scope", 340, -140), from_palette("to_file", 340, 60)
ports = {port.name: port for port in membership.ports()}
for name, sink in (("regime", scope), ("memberships", scope), ("regime", to_file)):
    drag(on_canvas(ports[name].point), title(sink))
click(title(to_file), 3)
type_into(
    opened(PropertiesDialog).form.fields["file_name"].editor.control, str(Path.cwd() / "out.csv")
)
until(lambda: not shown(PropertiesDialog), "the dialog to close")
save_as("job.json", partial(press, opened(SchematicWindow), window.menus.actions["save"]))
press(opened(SchematicWindow), window.menus.actions["run"])
until(lambda: to_file.block.written, "the file")
look("4 schematic")
for step, card, kind in (("5 applied", membership, ScatterWindow), ("6 scope", scope, ScopeWindow)):
    double_click(title(card))
    plots = opened(kind)
    until(lambda plots=plots: plots.result, step)
    look(step)
    close(plots)
click(middle(bar := window.menuBar(), bar.actionGeometry(bar.actions()[0])))
choose(window.menus.actions["examples"])
look("7 menu")

print(json.dumps({"selected": selected, "labels": membership.block.result.labels.tolist()}))
window.close()
