"""Beside the diagram: what was found, how good it is, and how it was reached."""

from collections.abc import Mapping

import numpy as np
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from fuzzy_block.clustering import Result
from fuzzy_block.clustering.validity import INDICES
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.scatter.diagnostics import CountChart, HistoryChart, RadiusChart
from fuzzy_block.gui.scatter.marks import swatch
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.scene import Scene, short_name
from fuzzy_block.plotting.wording import algorithm_name, convergence, counts, to_resolution, whole

ValidityTable = Mapping[int, Mapping[str, float]]


class Panel(Refreshing):
    requested = pyqtSignal(dict)  # changes of properties
    selected = pyqtSignal(list)  # clusters

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._by_count: ValidityTable | None = None
        self.heading, self.summary = Text(bold=True), Text("faint")
        font = self.heading.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        self.heading.setFont(font)
        self.centers = Table()
        self.centers.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.centers.row_header.hide()
        self.centers.column_header.setSectionsClickable(False)
        self.indices = {name: (Text(), Text(wrap=False)) for name in INDICES}
        self.history, self.by_count, self.radius = HistoryChart(), CountChart(), RadiusChart()
        self.index_picker = Picker()
        for name in INDICES:
            self.index_picker.addItem("", name)
        self._leading_index = ""
        self.tabs, self._validity, self._hint = QTabWidget(), QWidget(), Text("faint")
        self.compare = QPushButton()
        self._lay_out()
        self.compare.clicked.connect(lambda: self.requested.emit({"n_clusters": "auto"}))
        self.index_picker.currentIndexChanged.connect(self._plot_index)
        self.by_count.chosen.connect(lambda count: self.requested.emit({"n_clusters": count}))
        self.radius.chosen.connect(lambda radius: self.requested.emit({"radius": radius}))
        self.tabs.currentChanged.connect(self._advise)
        if selection := self.centers.selectionModel():
            selection.selectionChanged.connect(self._announce_selection)

    def show_scene(self, scene: Scene | None, by_count: ValidityTable | None = None) -> None:
        newly_compared = by_count and not self._by_count
        self._scene, self._by_count = scene, by_count
        self.refresh()
        if newly_compared:
            self.tabs.setCurrentIndex(1)

    def refresh(self) -> None:
        scene = self._scene
        self.centers.fill(_center_cells(scene) if scene else Cells())
        if scene is None:
            return
        result = scene.result
        self.heading.setText(algorithm_name(result))
        self.summary.setText(counts(result))
        self._fit_columns(result)
        self._validity.setVisible(bool(result.validity))
        for position, (name, (label, value)) in enumerate(self.indices.items()):
            index, number = INDICES[name], (result.validity or {}).get(name, np.nan)
            better = _("higher is better") if index.higher_is_better else _("lower is better")
            label.setText(_(index.label))
            value.setText(f"{number:#.3g}".rstrip(".") if np.isfinite(number) else "—")
            for widget in (label, value):
                widget.setToolTip(better)
            self.index_picker.setItemText(position, _(index.label))
        # The index that best explains the choice of "auto"; the user's pick stays until it changes.
        leading = "cluster_silhouette" if result.covariances is None else "integrated_likelihood"
        if leading != self._leading_index:
            self._leading_index = leading
            self.index_picker.setCurrentIndex(self.index_picker.findData(leading))
        self._plot(result)

    def _plot(self, result: Result) -> None:
        history, distances = result.history, result.k_distances
        has_history = history is not None and len(history) > 0
        has_distances = distances is not None and bool(np.isfinite(distances).any())
        if history is not None and has_history:
            self.history.show_history(history)
        if distances is not None and has_distances:
            self.radius.show_distances(distances, result.radius or 0.0)
        self._plot_index()
        pages = {
            _("Convergence"): has_history,
            _("Number of clusters"): result.objective is not None,
            _("k-distance curve"): has_distances,
        }
        for position, (title, applies) in enumerate(pages.items()):
            self.tabs.setTabText(position, title)
            self.tabs.setTabVisible(position, applies)
        self.tabs.setVisible(any(pages.values()))
        if any(pages.values()) and not self.tabs.isTabVisible(self.tabs.currentIndex()):
            self.tabs.setCurrentIndex(list(pages.values()).index(True))
        self._advise()

    def _plot_index(self) -> None:
        self.compare.setText(_("Find the best number"))
        self.compare.setVisible(not self._by_count)
        for widget in (self.index_picker, self.by_count):
            widget.setVisible(bool(self._by_count))
        if self._scene and self._by_count:
            name = self.index_picker.currentData()
            values = {count: row.get(name, np.nan) for count, row in self._by_count.items()}
            self.by_count.show_index(values, self._scene.result.n_clusters)
            self._advise()

    def _advise(self) -> None:
        if self._scene is None:
            return
        result = self._scene.result
        higher = INDICES[self.index_picker.currentData()].higher_is_better
        better = _("higher is better") if higher else _("lower is better")
        hints = (
            f"J = {result.objective or 0:.6g} · {convergence(result)}",
            _("Click to choose") + f" · {better}" if self._by_count else " ",
            _("Drag the line to set the radius"),
        )
        self._hint.say("" if self.tabs.isHidden() else hints[self.tabs.currentIndex()])

    def _fit_columns(self, result: Result) -> None:
        header, mode = self.centers.column_header, QHeaderView.ResizeMode
        digit = self.fontMetrics().horizontalAdvance("0")
        few = result.data.dimensions == 2
        header.setMaximumSectionSize(2000 if few else 140)
        header.setSectionResizeMode(mode.Stretch if few else mode.Interactive)
        header.setStretchLastSection(not few)
        rows = max(result.n_clusters, 2) + (1.25 if few else 2)
        self.centers.setMaximumHeight(round(rows * self.centers.row_header.defaultSectionSize()))
        if not few:
            self.centers.resizeColumnsToContents()
        for column in (0, result.data.dimensions + 1):
            header.setSectionResizeMode(column, mode.Interactive)
        header.resizeSection(0, 34 + digit * len(str(result.n_clusters)))
        header.resizeSection(
            result.data.dimensions + 1, digit * max(8, len(whole(result.data.count)) + 1)
        )

    def _announce_selection(self) -> None:
        if selection := self.centers.selectionModel():
            self.selected.emit([index.row() for index in selection.selectedRows()])

    def _lay_out(self) -> None:
        grid = QGridLayout(self._validity)
        grid.setContentsMargins(0, 4, 0, 8)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(0, 1)
        for row, (label, value) in enumerate(self.indices.values()):
            grid.addWidget(label, row, 0)
            grid.addWidget(value, row, 1, Qt.AlignmentFlag.AlignRight)
        comparison = QWidget()
        column = QVBoxLayout(comparison)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.index_picker)
        column.addWidget(self.by_count, 1)
        column.addWidget(self.compare, 0, Qt.AlignmentFlag.AlignCenter)
        for page in (self.history, comparison, self.radius):
            self.tabs.addTab(page, "")
        self.tabs.setMaximumHeight(400)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 12, 12, 10)
        layout.addWidget(self.heading)
        layout.addWidget(self.summary)
        layout.addWidget(self.centers, 100)
        layout.addWidget(self._validity)
        layout.addWidget(self.tabs, 120)
        layout.addWidget(self._hint)
        layout.addStretch(1)


def _center_cells(scene: Scene) -> Cells:
    result = scene.result
    spans = result.data.high - result.data.low
    # Far outliers widen the range, so the gaps between the centres set the digits too.
    gaps = np.ptp(result.centers, axis=0) if result.n_clusters > 1 else spans
    steps = np.maximum(np.minimum(spans, 10 * gaps), 1e-6 * spans) / 2000

    def text(row: int, column: int) -> str:
        if column == 0:
            return str(row + 1)
        if column > len(spans):
            return whole(int(result.sizes[row]))
        value, step = result.centers[row, column - 1], steps[column - 1]
        return to_resolution(value, step) if step > 0 else f"{value:.12g}"

    def look(row: int, column: int, role: int) -> object:
        if role == Qt.ItemDataRole.DecorationRole and column == 0:
            return swatch(int(scene.hues[row]))
        if role == Qt.ItemDataRole.ToolTipRole and 0 < column <= len(spans):
            return repr(float(result.centers[row, column - 1]))
        return None

    return Cells(
        [_("No."), *map(short_name, result.names), _("Points")],
        result.n_clusters,
        text,
        numbers=lambda rows: np.column_stack([rows + 1, result.centers[rows], result.sizes[rows]]),
        look=look,
    )
