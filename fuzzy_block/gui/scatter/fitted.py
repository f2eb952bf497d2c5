"""A table that takes just the room that its cells need."""

from PyQt6.QtGui import QResizeEvent

from fuzzy_block.gui.widgets.table import Cells, Table

_MOST_MEASURED = 12  # columns; no window has room for more, and the rest get the widest's width


class FittedTable(Table):
    """No cell is cut short. Spare width goes to the column `elastic`, or else to all alike."""

    def __init__(self, *, elastic: int | None = None, is_short: bool = True) -> None:
        super().__init__()
        self._elastic, self._is_short = elastic, is_short
        self._widths: list[int] = []

    def fill(self, cells: Cells) -> None:
        super().fill(cells)
        header, count = self.column_header, len(cells.headers)
        measured = range(min(count, _MOST_MEASURED))
        self._widths = [max(self.sizeHintForColumn(k), header.sectionSizeHint(k)) for k in measured]
        self._widths += [max(self._widths, default=0)] * (count - len(measured))
        self.row_header.headerDataChanged(self.row_header.orientation(), 0, max(cells.count - 1, 0))
        self.updateGeometries()
        self._spread()

    def full_width(self) -> int:
        """The width at which it needs no scrolling across."""
        beside = 0 if self.row_header.isHidden() else self.row_header.sizeHint().width()
        return sum(self._widths) + beside + self._bar_width() + 2 * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._spread()

    def _bar_width(self) -> int:
        bar = self.verticalScrollBar()
        return bar.sizeHint().width() if bar else 0

    def _spread(self) -> None:
        viewport, widths = self.viewport(), self._widths
        assert viewport is not None
        spare = viewport.width() - sum(widths)
        for column, width in enumerate(widths):
            share = (
                spare // len(widths) if self._elastic is None else spare * (column == self._elastic)
            )
            self.setColumnWidth(column, width + max(share, 0))
        if self._is_short:
            height = self.row_header.length() + self.column_header.sizeHint().height()
            self.setMaximumHeight(height + 2 * self.frameWidth() + self._bar_width() * (spare < 0))
