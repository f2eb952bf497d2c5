"""How a block's run is going: its progress, and its refusal or its notes with their fixes."""

from collections.abc import Sequence
from functools import partial

from PyQt6.QtCore import QRectF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.theme import status_color
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.gui.widgets.wording import Remark, explain, fix_label, usable_fixes
from fuzzy_block.schematic.types import Unready

PATIENCE = 250  # ms; a shorter run shows no progress, so that nothing flickers

_AT_FIRST = 2  # remarks; more would crowd out what they are about


def plain_button(text: str = "") -> QPushButton:
    """One that Enter does not press, and that takes no & for a shortcut."""
    button = QPushButton(text.replace("&", "&&"))
    button.setAutoDefault(False)
    return button


def progress_bar() -> QProgressBar:
    bar = QProgressBar()
    bar.setTextVisible(False)
    bar.setFixedSize(80, 8)
    return bar


def show_progress(bar: QProgressBar, fraction: float) -> None:
    """Until there is some progress, the bar only shows that work goes on."""
    bar.setRange(0, 1000 if fraction else 0)
    bar.setValue(round(1000 * fraction))


class Banner(Refreshing):
    """A refusal or some notes. It takes no room while there is nothing to say."""

    fixed = pyqtSignal(dict)  # changes of properties

    def __init__(self, subject: Subject, parent: QWidget) -> None:
        super().__init__(parent)
        self._subject = subject
        self._remarks: Sequence[Remark] = ()
        self._shows_all = False
        self._rows: list[QWidget] = []
        self.texts: list[str] = []
        self.buttons: list[QPushButton] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(14, 7, 10, 7)
        self._column.setSpacing(4)
        self.hide()

    def say(self, remarks: Sequence[Remark]) -> None:
        if list(remarks) != self._remarks:
            self._remarks, self._shows_all = list(remarks), False
            self.refresh()

    def refresh(self) -> None:
        while self._rows:
            self._rows[-1].hide()
            self._rows.pop().deleteLater()
        self.texts, self.buttons = [], []
        shown = self._remarks if self._shows_all else self._remarks[:_AT_FIRST]
        for remark in shown:
            row = self._add_row(remark)
        if rest := len(self._remarks) - len(shown):
            more = plain_button(_("{count} more…").format(count=rest))
            more.clicked.connect(self._show_all)
            row.addWidget(more)
        self.setVisible(bool(shown))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        match self._remarks:
            case [Unready()]:
                colour = self.palette().accent().color()
            case [FuzzyBlockError()]:
                colour = status_color("error")
            case _:
                colour = status_color("warning")
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 0, 3, self.height()), colour)
            colour.setHsv(colour.hue(), colour.saturation(), 255, 30)
            painter.fillRect(self.rect(), colour)

    def _add_row(self, remark: Remark) -> QHBoxLayout:
        properties, text, holder = self._subject.properties, Text(), QWidget()
        text.setText(explain(remark, properties))
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.texts.append(text.text())
        fixes = usable_fixes(remark, properties)
        column, row = QVBoxLayout(holder), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        # Two long buttons beside the text would leave it no room.
        (column if len(fixes) > 1 else row).addWidget(text, 1)
        column.addLayout(row)
        for fix in fixes:
            self.buttons.append(plain_button(fix_label(fix, properties)))
            self.buttons[-1].clicked.connect(partial(self._choose, fix))
            row.addWidget(self.buttons[-1])
        row.addStretch()
        self._rows.append(holder)
        self._column.addWidget(holder)
        return row

    def _choose(self, fix: dict[str, object]) -> None:
        self.fixed.emit(fix)

    def _show_all(self) -> None:
        self._shows_all = True
        self.refresh()


class RunState(Refreshing):
    """The progress of a slow run, with Stop. It keeps its height, so that nothing moves."""

    slowed = pyqtSignal()  # the run has outlasted PATIENCE

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self.text, self.button, self._bar = Text(wrap=False), plain_button(), progress_bar()
        self.text.setMinimumWidth(1)
        self.setFixedHeight(self.button.sizeHint().height())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(10)
        for widget in (self.button, self._bar, self.text):
            row.addWidget(widget)
        row.addStretch()
        self._patience = QTimer(self)
        self._patience.setSingleShot(True)
        self._patience.timeout.connect(self.refresh)
        self._patience.timeout.connect(self.slowed)
        self.button.clicked.connect(self._stop_or_start)
        subject.changed.connect(self._follow)
        subject.progressed.connect(self.refresh)
        self._follow()

    def refresh(self) -> None:
        subject = self._subject
        slow = subject.running and not self._patience.isActive()
        idle = not subject.running and subject.result is None
        idle &= not isinstance(subject.error, Unready)
        stage, fraction = subject.progress
        stopped = _("The run was stopped.") if idle and not subject.error else ""
        self.text.say((stage or _("Running…")) if slow else stopped)
        show_progress(self._bar, fraction)
        self._bar.setVisible(slow)
        self.button.setText(_("Stop") if slow else _("Run again"))
        self.button.setVisible(slow or idle)

    def _follow(self) -> None:
        self._patience.stop()
        if self._subject.running:
            self._patience.start(PATIENCE)
        self.refresh()

    def _stop_or_start(self) -> None:
        if self._subject.running:
            self._subject.cancel()
        else:
            self._subject.start()
