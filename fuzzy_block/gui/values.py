"""The window that a double click on a Display opens: all its values, in full."""

import numpy as np
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QVBoxLayout

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.data.writing.table import kind_of
from fuzzy_block.gui.canvas.text import column_texts
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Refreshing
from fuzzy_block.properties import as_text
from fuzzy_block.schematic.signals import Column


class ValuesWindow(QDialog, Refreshing):
    closed = pyqtSignal()

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self._subject = subject
        self.table, self.copy = Table(), QPushButton()
        self.table.column_header.setStretchLastSection(True)
        self.copy.clicked.connect(self.table.copy_selection)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.closed)
        layout = QVBoxLayout(self)
        layout.addWidget(self.table)
        layout.addWidget(buttons)
        self.setWindowIcon(subject.icon)
        subject.changed.connect(self.refresh)
        self.refresh()
        self.resize(max(420, min(self.table.column_header.length() + 120, 900)), 420)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def refresh(self) -> None:
        self.setWindowTitle(self._subject.title)
        self.copy.setText(_("Copy"))
        columns: list[Column] = self._subject.result or []

        def text(row: int, column: int) -> str:
            values = columns[column].values
            if row >= len(values):
                return ""
            if kind_of(values) == "numbers":
                return as_text(values[row].item())
            # The rows beside it say whether a time at midnight is a bare date.
            return column_texts(values[max(row, 1) - 1 : row + 2])[min(row, 1)]

        def numbers(rows: Ints) -> Floats:
            matrix = np.full((len(rows), len(columns)), np.nan)
            for place, (_name, values, _ours) in enumerate(columns):
                matrix[rows < len(values), place] = values[rows[rows < len(values)]]
            return matrix

        count = max((len(column.values) for column in columns), default=0)
        worded = [place for place, c in enumerate(columns) if kind_of(c.values) != "numbers"]
        titles = [column.title for column in columns]
        self.table.fill(
            Cells(titles, count, text, numbers=None if worded else numbers, worded=worded)
        )
        self.table.resizeColumnsToContents()
