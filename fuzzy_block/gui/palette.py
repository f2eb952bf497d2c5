"""The palette: the blocks that can be dragged onto the schematic."""

from PyQt6.QtCore import (
    QEvent,
    QMimeData,
    QModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    pyqtSignal,
)
from PyQt6.QtGui import QDrag, QFont, QKeyEvent, QPainter, QResizeEvent
from PyQt6.QtWidgets import (
    QApplication,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
)

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.icons import block_icon, block_svg
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.schematic.types import BLOCK_TYPES

BLOCK_MIME_TYPE = "application/x-fuzzy-block-type"

_ICON, _PADDING = 32, 9
_TYPE = Qt.ItemDataRole.UserRole


class Palette(Refreshing):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = BlockList()
        self._heading, self._hint = Text("faint", bold=True), Text("faint")
        for label in (self._heading, self._hint):
            label.setMargin(_PADDING)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.setSpacing(0)
        for widget in (self._heading, self.blocks, self._hint):
            layout.addWidget(widget)
        self.refresh()

    def refresh(self) -> None:
        self._heading.setText(_("Blocks"))
        self._hint.setText(
            _(
                "Drop a log or drag a block onto the schematic. Right-click a block for its "
                "properties, and double-click it to see its result."
            )
        )
        labels = [_(kind.label) for kind in BLOCK_TYPES.values()]
        self.blocks.clear()
        for block_type, label in zip(BLOCK_TYPES, labels, strict=True):
            QListWidgetItem(label, self.blocks).setData(_TYPE, block_type)
        widest = max(map(self._heading.fontMetrics().horizontalAdvance, labels))
        self.setFixedWidth(
            max(widest, 11 * self.fontMetrics().height()) + _ICON + 4 * _PADDING + 12
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """On a low screen the hint gives way to the blocks."""
        blocks = self.blocks.sizeHintForRow(0) * self.blocks.count() + self._heading.height()
        self._hint.setVisible(blocks + self._hint.heightForWidth(self.width() - 12) < self.height())


class BlockList(QListWidget):
    chosen = pyqtSignal(str)  # a block's type, by a double click or by Enter

    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(_Entry(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.doubleClicked.connect(lambda index: self.chosen.emit(index.data(_TYPE)))
        viewport = self.viewport()
        assert viewport is not None
        viewport.setAutoFillBackground(False)
        viewport.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self.chosen.emit(self.currentIndex().data(_TYPE))
        else:
            super().keyPressEvent(event)

    def dragged(self) -> QMimeData:
        mime = QMimeData()
        mime.setData(BLOCK_MIME_TYPE, self.currentIndex().data(_TYPE).encode())
        return mime

    def startDrag(self, allowed: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.dragged())
        drag.setPixmap(block_icon(self.currentIndex().data(_TYPE)).pixmap(_ICON))
        drag.setHotSpot(QPoint(_ICON // 2, _ICON // 2))
        drag.exec(Qt.DropAction.CopyAction)
        QApplication.sendEvent(self.viewport(), QEvent(QEvent.Type.Leave))  # the drag swallowed it


class _Entry(QStyledItemDelegate):
    """An icon, the block's name, and up to two lines on what it does."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(0, 3 * option.fontMetrics.height() + _PADDING + 4)

    def paint(
        self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        assert painter is not None
        block_type, palette = index.data(_TYPE), option.palette
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.midlight())
            painter.drawRoundedRect(option.rect, 6, 6)
        inside = option.rect.adjusted(_PADDING, 6, -_PADDING, -4)
        icon = QRect(inside.left(), inside.top() + 2, _ICON, _ICON)
        block_svg(block_type, "palette").render(painter, QRectF(icon))
        inside.setLeft(icon.right() + _PADDING + 2)
        painter.setPen(palette.text().color())
        painter.setFont(_bold(option.font))
        painter.drawText(inside, 0, index.data())
        inside.setTop(inside.top() + option.fontMetrics.height())
        painter.setPen(palette.placeholderText().color())
        painter.setFont(option.font)
        painter.drawText(inside, Qt.TextFlag.TextWordWrap, _(BLOCK_TYPES[block_type].summary))
        painter.restore()


def _bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold
