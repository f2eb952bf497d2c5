"""A file's columns as a list to tick, each with a sketch of its course."""

from collections.abc import Collection, Mapping

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QPainter, QPalette, QPen, QResizeEvent
from PyQt6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading import Preview
from fuzzy_block.gui.messages import plain_tooltip
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.plotting.wording import short_name

_Role = Qt.ItemDataRole
_NAME, _SKETCH, _RANGE = range(3)


class SignalList(Table):
    toggled = pyqtSignal(int)  # a column of the file, from 0

    def __init__(self) -> None:
        super().__init__()
        self.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.setSelectionMode(Table.SelectionMode.NoSelection)
        self.setItemDelegateForColumn(_SKETCH, _Sketch(self))
        self.row_header.setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.row_header.hide()
        self.column_header.hide()
        for signal in (self.clicked, self.doubleClicked):
            signal.connect(lambda index: self.toggled.emit(index.row()))

    def show_columns(
        self, seen: Preview, ticked: Collection[int], roles: Mapping[int, str]
    ) -> None:
        """`roles` say what some columns serve as, such as the time."""
        about = "≈ " * (len(seen.sample) > len(seen.rows))  # a long file is only sampled
        spans = [span and about + span for span in map(_span, seen.sample.T)]

        def text(row: int, column: int) -> str:
            if column == _NAME:
                return short_name(seen.names[row])
            if column == _RANGE:
                return roles.get(row) or (spans[row] if row in seen.numeric else _("text"))
            return short_name(seen.rows[0][row]) if seen.rows and row not in seen.numeric else ""

        def look(row: int, column: int, role: int) -> object:
            if role == _Role.CheckStateRole and column == _NAME:
                tick = Qt.CheckState.Checked if row in ticked else Qt.CheckState.Unchecked
                return tick if row in seen.numeric or row in ticked else None
            if role == _Role.ForegroundRole:
                lit = row in roles if column == _RANGE else row in ticked and column == _SKETCH
                if lit:
                    return self.palette().accent()
                return None if column == _NAME else self.palette().placeholderText()
            if role == _Role.UserRole and row in seen.numeric:
                return seen.sample[:, row]
            if role == _Role.ToolTipRole:
                return plain_tooltip(f"{row + 1}: {seen.names[row]}\n{spans[row]}".strip())
            return None

        # Fusion outlines a box in a shade of the window's colour, which the theme sets for those.
        tint = QPalette()
        tint.setBrush(QPalette.ColorRole.Window, QApplication.palette("QCheckBox").window())
        self.setPalette(tint)
        self.fill(Cells(("", "", ""), len(seen.names), text, look=look, worded=(_NAME, _SKETCH)))
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.toggled.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def _fit_columns(self) -> None:
        """On a small screen the ranges give way to the sketches."""
        if self.column_header.count():
            digit = self.fontMetrics().horizontalAdvance("0")
            self.column_header.setSectionResizeMode(_SKETCH, QHeaderView.ResizeMode.Stretch)
            self.setColumnHidden(_RANGE, self.width() < 56 * digit)
            for column, most in ((_NAME, 27), (_RANGE, 22)):
                self.setColumnWidth(column, min(self.sizeHintForColumn(column), most * digit))


def _span(values: Floats) -> str:
    known = values[np.isfinite(values)]
    ends = dict.fromkeys(f"{end:.4g}" for end in (known.min(), known.max())) if len(known) else ()
    return " … ".join(ends).replace("-", "−")


class _Sketch(QStyledItemDelegate):
    def paint(
        self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        super().paint(painter, option, index)
        values = index.data(_Role.UserRole)
        if painter is None or values is None or not np.isfinite(values).any():
            return
        room = option.rect.adjusted(4, 4, -4, -4)
        low, high = np.nanmin(values) / 2, np.nanmax(values) / 2  # halves cannot overflow
        heights = (values / 2 - low) / (high - low) if high > low else values * 0 + 0.5
        x = np.linspace(room.left(), room.right(), len(values))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(index.data(_Role.ForegroundRole), 1))
        painter.drawPath(pg.arrayToQPath(x, room.bottom() - heights * room.height(), "finite"))
        painter.restore()
