"""The Parameters tab: J, and U as a table that computes only the rows in view."""

from functools import lru_cache

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout

from fuzzy_block.block import PARAMETER_LABELS
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.widgets.status import plain_button
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.gui.widgets.wording import cluster_label
from fuzzy_block.plotting.wording import convergence, whole
from fuzzy_block.properties import as_text
from fuzzy_block.results import Result

_PAGE = 64  # rows


class ParametersTab(Refreshing):
    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self._j_label, self._u_label = Text(bold=True), Text(bold=True)
        self._course, self._shape = Text("faint"), Text("faint")
        self.objective, self.table, self.copy_button = QLineEdit(), Table(), plain_button()
        self.objective.setReadOnly(True)
        self.objective.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 26))
        self.table.column_header.setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("0" * 13)
        )
        self.copy_button.clicked.connect(self.table.copy_selection)
        j_row, u_row, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        j_row.setSpacing(12)
        j_row.addWidget(self.objective)
        j_row.addWidget(self._course, 1)
        u_row.addWidget(self._shape, 1)
        u_row.addWidget(self.copy_button)
        layout.setContentsMargins(16, 18, 16, 12)
        layout.addWidget(self._j_label)
        layout.addLayout(j_row)
        layout.addSpacing(12)
        layout.addWidget(self._u_label)
        layout.addWidget(self.table, 1)
        layout.addLayout(u_row)
        self.refresh()

    def show_result(self, result: Result | None) -> None:
        result = result if result and "objective" in result.offers else None
        if result is not self._result:
            self._result = result
            self.refresh()

    def refresh(self) -> None:
        result = self._result
        self._j_label.setText(f"{_(PARAMETER_LABELS['J'])} J")
        self._u_label.setText(f"{_(PARAMETER_LABELS['U'])} U")
        self.copy_button.setText(_("Copy"))
        self.copy_button.setToolTip(_("Copy the selected cells, or the whole matrix"))
        self.copy_button.setEnabled(result is not None)
        self.objective.setText(as_text(float(result.objective or 0)) if result else "")
        self._course.setText(convergence(result) if result else _("There is no result yet."))
        self.table.fill(self._memberships(result) if result else Cells())
        self._shape.setText(_shape(result) if result else "")

    def _memberships(self, result: Result) -> Cells:
        @lru_cache(maxsize=8)
        def page(number: int) -> Floats:
            return result.memberships_of(slice(number * _PAGE, (number + 1) * _PAGE))

        def membership(row: int, column: int) -> float:
            return float(page(row // _PAGE)[row % _PAGE, column])

        def look(row: int, column: int, role: int) -> object:
            if role == Qt.ItemDataRole.BackgroundRole:
                tint = self.palette().accent().color()
                tint.setAlphaF(0.3 * membership(row, column))
                return tint
            return repr(membership(row, column)) if role == Qt.ItemDataRole.ToolTipRole else None

        return Cells(
            [cluster_label(result, k) for k in range(result.n_clusters)],
            result.data.count,
            lambda row, column: f"{membership(row, column):.6f}",
            row_name=lambda row: result.lines[row],
            numbers=result.memberships_of,
            look=look,
        )


def _shape(result: Result) -> str:
    shape = f"{whole(result.data.count)} × {result.n_clusters}"
    if result.data.lines is None:
        return shape
    return f"{shape} · " + _("rows are numbered as the lines of the file")
