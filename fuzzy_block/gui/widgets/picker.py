"""The drop-down list of every window."""

from collections.abc import Sequence

from PyQt6.QtCore import QModelIndex, QRect, QSize, Qt
from PyQt6.QtGui import QPainter, QWheelEvent
from PyQt6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

_DESCRIPTION = Qt.ItemDataRole.AccessibleDescriptionRole
_WRAPPED = Qt.TextFlag.TextWordWrap
_PADDING = 8


class Picker(QComboBox):
    """A combo box that scrolling past does not change, and that long items do not widen."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)

    def describe(self, descriptions: Sequence[str]) -> None:
        """Have the open list say something under each item."""
        if not isinstance(self.itemDelegate(), _Described):
            self.setItemDelegate(_Described(self))
        for index, description in enumerate(descriptions):
            self.setItemData(index, description, _DESCRIPTION)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            event.ignore()


class _Described(QStyledItemDelegate):
    def __init__(self, box: Picker) -> None:
        super().__init__(box)
        self._box = box

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        metrics, room = option.fontMetrics, QRect(0, 0, self._box.width() - 3 * _PADDING, 0)
        description = metrics.boundingRect(room, _WRAPPED, index.data(_DESCRIPTION) or "")
        return QSize(room.width(), metrics.lineSpacing() + description.height() + 2 * _PADDING)

    def paint(
        self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        assert painter is not None
        palette, font = option.palette, option.font
        current = option.state & QStyle.StateFlag.State_Selected
        room = option.rect.adjusted(_PADDING, _PADDING - 1, -_PADDING, 0)
        painter.save()
        painter.fillRect(option.rect, palette.highlight() if current else palette.base())
        painter.setPen((palette.highlightedText() if current else palette.text()).color())
        below = room.adjusted(0, option.fontMetrics.lineSpacing() + 2, 0, 0)
        painter.drawText(below, _WRAPPED, index.data(_DESCRIPTION))
        font.setBold(True)
        painter.setFont(font)
        painter.drawText(room, 0, index.data())
        painter.restore()
