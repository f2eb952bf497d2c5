"""A table whose cells are made only when they are seen."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import orjson
from PyQt6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QLocale,
    QModelIndex,
    QRect,
    QSize,
    Qt,
    QTimer,
    pyqtSignal,
)
from PyQt6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPalette
from PyQt6.QtWidgets import QAbstractButton, QHeaderView, QTableView

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.messages import message_box, plain_tooltip
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.plotting.wording import whole

MOST_COPIED = 20_000_000  # values

_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOT = QModelIndex()
_COPIED_AT_ONCE = 20_000  # values; between such blocks the GUI thread gets its turn


@dataclass(frozen=True)
class Cells:
    headers: Sequence[str] = ()
    count: int = 0
    text: Callable[[int, int], str] = lambda row, column: ""
    row_name: Callable[[int], object] = lambda row: row + 1
    numbers: Callable[[Ints], Floats] | None = None  # of some rows, for the clipboard
    look: Callable[[int, int, int], object] = lambda row, column, role: None
    worded: Collection[int] = ()  # the columns that are aligned left
    # For a cell that can be edited, what takes its row and its new text.
    edit: Callable[[int, int], Callable[[int, str], object] | None] = lambda row, column: None


class _Model(QAbstractTableModel):
    cells = Cells()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return self.cells.count

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.cells.headers)

    def data(self, index: QModelIndex, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.cells.text(index.row(), index.column())
        if role == _Role.TextAlignmentRole:
            return _LEFT if index.column() in self.cells.worded else _RIGHT
        return self.cells.look(index.row(), index.column(), role)

    def flags(self, index: QModelIndex) -> Qt.ItemFlag:
        flags = super().flags(index)
        is_editable = index.isValid() and self.cells.edit(index.row(), index.column())
        return flags | Qt.ItemFlag.ItemIsEditable if is_editable else flags

    def setData(self, index: QModelIndex, value: Any, role: int = _Role.EditRole) -> bool:
        # Later, since the edit may refill the table under its editor.
        if take := self.cells.edit(index.row(), index.column()):
            QTimer.singleShot(0, partial(take, index.row(), value))
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _Role.DisplayRole:
            return self.cells.headers[section] if across else str(self.cells.row_name(section))
        if role == _Role.ToolTipRole and across:
            return plain_tooltip(self.cells.headers[section])
        if role == _Role.TextAlignmentRole:
            return _LEFT if across and section in self.cells.worded else _RIGHT
        return None


class _Header(QHeaderView):
    """Flat. The stock one also walks a million selected cells to paint one section."""

    def __init__(self, orientation: Qt.Orientation, parent: QTableView) -> None:
        super().__init__(orientation, parent)
        if viewport := self.viewport():
            viewport.setBackgroundRole(QPalette.ColorRole.Base)

    def paintSection(self, painter: QPainter | None, rect: QRect, section: int) -> None:
        model, palette = self.model(), self.palette()
        assert painter is not None
        assert model is not None
        across = self.orientation() == Qt.Orientation.Horizontal
        painter.fillRect(rect, palette.base())
        painter.setPen(palette.mid().color())
        painter.drawLine(rect.bottomLeft() if across else rect.topRight(), rect.bottomRight())
        room = rect.adjusted(3, 0, -4 if across else -7, 0)
        title = model.headerData(section, self.orientation())
        title = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, room.width())
        painter.setPen(palette.placeholderText().color())
        painter.drawText(
            room, model.headerData(section, self.orientation(), _Role.TextAlignmentRole), title
        )

    def sectionSizeFromContents(self, section: int) -> QSize:
        model, metrics = self.model(), self.fontMetrics()
        title = model.headerData(section, self.orientation()) if model else ""
        return QSize(metrics.horizontalAdvance(title) + 16, metrics.height() + 10)


class Table(QTableView):
    rows_selected = pyqtSignal(object)  # by the user

    def __init__(self) -> None:
        super().__init__()
        self._is_told = False
        self._model = _Model(self)
        self.copying = Background(self)
        self.setModel(self._model)
        across = self.column_header = _Header(Qt.Orientation.Horizontal, self)
        down = self.row_header = _Header(Qt.Orientation.Vertical, self)
        self.setHorizontalHeader(across)
        self.setVerticalHeader(down)
        for header in (across, down):
            header.setSectionsClickable(True)
        across.setResizeContentsPrecision(30)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setMinimumSectionSize(0)
        down.setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        if corner := self.findChild(QAbstractButton):
            corner.setStyleSheet("::section { border: none; background: palette(base) }")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)

    def fill(self, cells: Cells) -> None:
        """Cells of the same shape leave the scroll and the selection as they are."""
        model = self._model
        if (cells.count, cells.headers) == (model.cells.count, model.cells.headers):
            model.cells = cells
            for view in (self, self.row_header):
                if viewport := view.viewport():
                    viewport.update()
        else:
            model.beginResetModel()
            model.cells = cells
            model.endResetModel()

    def select_row(self, row: int | None) -> None:
        """Select one row, or none, without announcing it."""
        self._is_told = True
        self.clearSelection()
        if row is not None:
            self.selectRow(row)
        self._is_told = False

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_told:
            self.rows_selected.emit(self._selected()[0])

    def sizeHintForColumn(self, column: int) -> int:
        return super().sizeHintForColumn(column) + 12

    def copy_selection(self) -> None:
        """The rows and columns that the selection touches; everything if there is none."""
        rows, columns = self._selected()
        cells = self._model.cells
        if not len(rows):
            rows, columns = np.arange(cells.count), np.arange(len(cells.headers))
        self._copy(rows, columns)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.matches(QKeySequence.StandardKey.Copy):
            self.copy_selection()
        else:
            super().keyPressEvent(event)

    def _selected(self) -> tuple[Ints, Ints]:
        """Read by spans, since a list of a million selected cells would take seconds."""
        selection = self.selectionModel()
        assert selection is not None
        cells, spans = self._model.cells, selection.selection()
        rows, columns = np.zeros(cells.count, bool), np.zeros(len(cells.headers), bool)
        for span in map(spans.__getitem__, range(len(spans))):
            rows[span.top() : span.bottom() + 1] = columns[span.left() : span.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def _copy(self, rows: Ints, columns: Ints) -> None:
        cells = self._model.cells
        numbers, width = cells.numbers, len(cells.headers)

        def work() -> str:
            if len(rows) * len(columns) > MOST_COPIED:
                reason = _(
                    "The clipboard takes up to {count} values. Select fewer, or export them."
                )
                raise FuzzyBlockError(reason.format(count=whole(MOST_COPIED)))
            if numbers is None:
                return "".join(
                    "\t".join(_as_cell(cells.text(row, k)) for k in columns) + "\n" for row in rows
                )
            blocks = np.array_split(rows, len(rows) * width // _COPIED_AT_ONCE + 1)
            return "".join(for_spreadsheet(numbers(block)[:, columns]) for block in blocks)

        self.setCursor(Qt.CursorShape.BusyCursor)
        self.copying.forget()
        self.copying.queue(work, self._copied)

    def _copied(self, text: str | FuzzyBlockError) -> None:
        self.unsetCursor()
        if isinstance(text, FuzzyBlockError):
            message_box(self, str(text)).open()
        else:
            set_clipboard(text)


def for_spreadsheet(values: Floats) -> str:
    """Rows at full precision, with the decimal mark that this computer's spreadsheet expects."""
    matrix = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    text = (matrix[2:-2] + "\n").replace("],[", "\n").replace(",", "\t") if values.size else ""
    return text.replace(".0\t", "\t").replace(".0\n", "\n").replace(".", QLocale().decimalPoint())


def _as_cell(text: str) -> str:
    """A spreadsheet would take a name that starts with = for a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def set_clipboard(text: str) -> None:
    clipboard = QGuiApplication.clipboard()
    assert clipboard is not None
    clipboard.setText(text)
