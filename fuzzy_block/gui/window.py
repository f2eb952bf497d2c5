"""The schematic window: the palette, the canvas, and the commands that join them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt
from PyQt6.QtGui import QCloseEvent, QPalette, QShowEvent
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QStatusBar, QWidget

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.activity import Activity
from fuzzy_block.gui.block_windows import BlockWindows
from fuzzy_block.gui.canvas import selection
from fuzzy_block.gui.canvas.placing import add_block, add_log
from fuzzy_block.gui.canvas.view import Canvas
from fuzzy_block.gui.canvas.viewport import ZOOM_STEP
from fuzzy_block.gui.editor import Editor
from fuzzy_block.gui.files import Files
from fuzzy_block.gui.help import HelpWindow
from fuzzy_block.gui.icons import block_icon
from fuzzy_block.gui.menus import Command, Menus
from fuzzy_block.gui.messages import ask_for_file
from fuzzy_block.gui.palette import Palette
from fuzzy_block.gui.recovery import Recovery
from fuzzy_block.gui.runner import Runner, RunningBlock
from fuzzy_block.gui.settings import settings
from fuzzy_block.gui.writer import Writer
from fuzzy_block.schematic import Document, load
from fuzzy_block.schematic.examples import EXAMPLES, first_example
lazy from fuzzy_block.gui.dialog.editors import FILE_KINDS

_MESSAGE_TIME = 10_000  # milliseconds
_SIZE = QSize(1280, 680)
_FRAME = QSize(40, 60)  # left for the title bar and the borders


class SchematicWindow(QMainWindow):
    def __init__(self, path: Path | None = None) -> None:
        """`path` is a schematic, or a log to begin one with."""
        log = path if path and _is_log(path) else None
        document = Document() if log else load(path) if path else first_example()
        super().__init__()
        self.editor = Editor(self)
        self.runner = Runner(self.editor)
        self.writer = Writer(self.runner, self)
        self.canvas = Canvas(self.runner)
        self.diagram = self.canvas.diagram
        self.block_palette = Palette()
        self.activity = Activity(self.runner, self.writer)
        self.files, self.recovery = Files(self.editor, self), Recovery(self.editor, self)
        self.help = HelpWindow(self)
        self.block_windows = BlockWindows(self.runner, self)
        self._status = QStatusBar(self)
        self.menus = Menus(
            self, self._handlers(), {"recent": self._recent, "examples": self._examples}
        )
        self._lay_out()
        self._connect()
        self.editor.open(document)
        self._example = None if path else document
        self.menus.retranslate()
        self.menus.recolor()
        if log:
            add_log(self.canvas, log.absolute(), self.canvas.centre)

    def changeEvent(self, event: QEvent | None) -> None:
        super().changeEvent(event)
        kind = event.type() if event and hasattr(self, "_example") else None
        if kind == QEvent.Type.LanguageChange:
            self._retranslate()
        elif kind == QEvent.Type.PaletteChange:
            self.menus.recolor()
        elif kind == QEvent.Type.ActivationChange and self.isActiveWindow():
            # The user may be coming back from editing a data file.
            self.runner.refresh()

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        if event and not event.spontaneous():
            self.canvas.fit()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event is not None
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            settings().setValue("geometry", self.saveGeometry())
            self.help.close()
            self.editor.open(Document())  # stops the runs and closes the blocks' windows
            self.writer.cancel()
            self.recovery.close()

    def _handlers(self) -> dict[str, Command]:
        canvas, diagram = self.canvas, self.diagram
        return {
            "new": self.files.new,
            "open": self.files.open,
            "add_log": self._ask_for_log,
            "save": self.files.save,
            "save_as": self.files.save_as,
            "quit": self.close,
            "undo": self.editor.history.undo,
            "redo": self.editor.history.redo,
            "cut": partial(selection.cut, canvas),
            "copy": partial(selection.copy, canvas),
            "paste": partial(selection.paste, canvas),
            "duplicate": partial(selection.duplicate, canvas),
            "delete": partial(selection.delete, canvas),
            "select_all": lambda: diagram.select(diagram.parts()),
            "rename": partial(self._on_block, partial(selection.NameEditor, canvas)),
            "properties": partial(self._on_block, self.block_windows.edit),
            "show": partial(self._on_block, self.block_windows.open),
            "run": self.writer.run,
            "cancel": self.writer.cancel,
            "zoom_in": partial(canvas.zoom_by, ZOOM_STEP),
            "zoom_out": partial(canvas.zoom_by, 1 / ZOOM_STEP),
            "fit": canvas.fit,
            "help": self._show_help,
        }

    def _recent(self) -> Iterator[tuple[str, Command] | None]:
        for path in self.files.recent:
            yield f"{path.name}  —  {path.parent}", partial(self.files.open, path)
        yield None
        yield _("Clear the list"), self.files.forget_recent

    def _examples(self) -> Iterator[tuple[str, Command]]:
        return ((_(name), partial(self.files.open_example, name)) for name in EXAMPLES)

    def _lay_out(self) -> None:
        rule = QFrame()
        rule.setFixedWidth(1)
        rule.setAutoFillBackground(True)
        rule.setBackgroundRole(QPalette.ColorRole.Mid)
        body = QWidget()
        row = QHBoxLayout(body)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for widget in (self.block_palette, rule, self.canvas):
            row.addWidget(widget)
        self.setCentralWidget(body)
        self._status.addPermanentWidget(self.activity)
        self._status.setSizeGripEnabled(False)
        self.activity.hide()
        self.setStatusBar(self._status)
        self.setWindowIcon(block_icon("fuzzy_clustering"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # it would hide the toolbar
        if screen := self.screen():
            self.resize(_SIZE.boundedTo(screen.availableSize() - _FRAME))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.canvas.setFocus()

    def _connect(self) -> None:
        canvas = self.canvas
        canvas.open_requested.connect(partial(self._on_block, self.block_windows.open))
        canvas.properties_requested.connect(partial(self._on_block, self.block_windows.edit))
        canvas.menu_requested.connect(self._show_menu)
        # Queued, so that the file manager is not held in mid-drag while a dialog opens.
        queued = Qt.ConnectionType.QueuedConnection
        canvas.schematic_dropped.connect(self.files.open, queued)
        canvas.log_dropped.connect(canvas.properties_requested, queued)
        self.block_palette.blocks.chosen.connect(self._add_block)
        for signal in (
            self.diagram.selection_changed,
            self.runner.state_changed,
            self.writer.state_changed,
            self.editor.history.indexChanged,
            self.editor.history.cleanChanged,
        ):
            signal.connect(self._follow)
        self.files.saved.connect(lambda path: self._tell(_("Saved {file}").format(file=path)))
        self.writer.reported.connect(self._tell)

    def _block(self) -> RunningBlock | None:
        """The block that a command is about: the selected one, or else the only one to cluster."""
        ids = self.diagram.selected_blocks()
        blocks = [block for key, block in self.runner.blocks.items() if key in ids]
        if not (ids or self.diagram.selected_wires()):
            blocks = [block for block in self.runner.blocks.values() if block.entry.gives_model]
        return blocks[0] if len(blocks) == 1 else None

    def _on_block(self, command: Callable[[RunningBlock], object]) -> None:
        if block := self._block():
            command(block)

    def _add_block(self, block_type: str) -> None:
        add_block(self.canvas, block_type, self.canvas.centre)
        self.canvas.setFocus()

    def _ask_for_log(self) -> None:
        kind, patterns, _suffix = FILE_KINDS["file"]
        title, start = _("Cluster a log…").rstrip("…"), self.editor.folder / "log.csv"
        if log := ask_for_file(self, title, start, f"{_(kind)} ({patterns})"):
            add_log(self.canvas, log, self.canvas.centre)

    def _show_menu(self, position: QPoint) -> None:
        selected = self.diagram.selected_blocks() or self.diagram.selected_wires()
        self.menus.context_menu(on_selection=bool(selected)).popup(position)

    def _show_help(self) -> None:
        self.help.show_reference()
        self.help.show()
        self.help.activateWindow()

    def _tell(self, text: str) -> None:
        self._status.showMessage(text, _MESSAGE_TIME)

    def _follow(self) -> None:
        block, blocks, history = self._block(), self.diagram.selected_blocks(), self.editor.history
        self.menus.enable(
            undo=history.canUndo(),
            redo=history.canRedo(),
            cut=blocks,
            copy=blocks,
            duplicate=blocks,
            delete=blocks or self.diagram.selected_wires(),
            rename=block,
            properties=block and block.properties.declared(),
            show=block and block.entry.window,
            run=self.runner.blocks,
            cancel=self.runner.running or self.writer.worker.busy,
        )
        self.setWindowTitle(f"{self.files.name}[*] — {_('Fuzzy clustering')}")
        self.setWindowModified(not history.isClean())

    def _retranslate(self) -> None:
        self.menus.retranslate()
        # Names belong to the user, except those of an example that has not been touched.
        if self.editor.document == self._example and not self.editor.history.count():
            self._example = first_example()
            self.editor.show(self._example)
        # A refusal is worded when it is raised.
        self.runner.restart({key for key, b in self.runner.blocks.items() if b.error or b.written})
        for card in self.diagram.cards.values():
            card.redraw()
        self._follow()


def _is_log(path: Path) -> bool:
    """A schematic may have been saved under any name, but it begins with a brace."""
    try:
        with path.open("rb") as file:
            return path.suffix.lower() != ".json" and file.read(1) != b"{"
    except OSError:
        return False
