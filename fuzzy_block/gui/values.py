"""The window that a double click on a Display opens: all its values, in full."""

import numpy as np
from PyQt6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.nodes import DisplayNode
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.properties import as_text


class ValuesWindow(QDialog):
    def __init__(self, node: DisplayNode, parent: QWidget) -> None:
        super().__init__(parent)
        self._node = node
        self.table, self.copy = Table(), QPushButton()
        self.table.column_header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.copy.clicked.connect(self.table.copy_selection)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.table)
        layout.addWidget(buttons)
        self.resize(self.fontMetrics().horizontalAdvance("0" * 60), 420)
        node.redrawn.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        self.setWindowTitle(self._node.entry.name)
        self.copy.setText(_("Copy"))
        columns = self._node.columns()
        matrix = np.full((max(map(len, columns.values()), default=0), len(columns)), np.nan)
        for index, values in enumerate(columns.values()):
            matrix[: len(values), index] = values

        def text(row: int, column: int) -> str:
            return "" if np.isnan(matrix[row, column]) else as_text(matrix.item(row, column))

        self.table.fill(Cells(list(columns), len(matrix), text, numbers=matrix.__getitem__))
