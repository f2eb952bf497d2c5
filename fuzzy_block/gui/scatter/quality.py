"""How good the clusters are, and how they were reached."""

from collections.abc import Mapping

import numpy as np
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QSizePolicy, QTabWidget, QVBoxLayout, QWidget

from fuzzy_block.clustering.validity import INDICES
from fuzzy_block.common.i18n import _
from fuzzy_block.gui.scatter.diagnostics import CountChart, HistoryChart, RadiusChart
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.status import plain_button
from fuzzy_block.gui.widgets.text import Text
from fuzzy_block.plotting.wording import convergence
from fuzzy_block.results import Result

type ValidityTable = Mapping[int, Mapping[str, float]]

OFFERS = frozenset({"objective", "validity", "k_distances"})  # that this page shows

_FIRST_INDEX = "integrated_likelihood"  # the nearest to what "auto" goes by


class Quality(QWidget):
    requested = pyqtSignal(dict)  # changes of properties

    def __init__(self) -> None:
        super().__init__()
        self._result: Result | None = None
        self._by_count: ValidityTable | None = None
        self.indices = {name: (Text(), Text(wrap=False)) for name in INDICES}
        self.history, self.by_count, self.radius = HistoryChart(), CountChart(), RadiusChart()
        self.index_picker = Picker()
        for name in INDICES:
            self.index_picker.addItem("", name)
        self.index_picker.setCurrentIndex(self.index_picker.findData(_FIRST_INDEX))
        self.tabs, self._hint, self.compare = QTabWidget(), Text("faint"), plain_button()
        self._lay_out()
        self.compare.clicked.connect(lambda: self.requested.emit({"n_clusters": "auto"}))
        self.index_picker.currentIndexChanged.connect(self._plot_index)
        self.by_count.chosen.connect(lambda count: self.requested.emit({"n_clusters": count}))
        self.radius.chosen.connect(self._request_radius)
        self.tabs.currentChanged.connect(self._advise)

    def show_result(self, result: Result | None, by_count: ValidityTable | None) -> None:
        newly_compared = by_count and not self._by_count
        self._result, self._by_count = result, by_count
        if result is None:
            return
        values = result.validity or {}
        for position, (name, (label, value)) in enumerate(self.indices.items()):
            number = values.get(name, np.nan)
            label.setText(_(INDICES[name].label))
            value.setText(
                f"{number:#.3g}".rstrip(".").replace("-", "−") if np.isfinite(number) else "—"
            )
            for widget in (label, value):
                widget.setToolTip(_direction(name))
                widget.setVisible(name in values)
            self.index_picker.setItemText(position, label.text())
        self._plot(result)
        if newly_compared:
            self.tabs.setCurrentIndex(1)

    def _request_radius(self, radius: float) -> None:
        """The curve is in scaled units, and a radius alone would turn automatic scaling off."""
        learned = self._result and self._result.chosen.get("scaling") == "learned"
        self.requested.emit({"radius": radius} | ({"scaling": "learned"} if learned else {}))

    def _plot(self, result: Result) -> None:
        iterated = "objective" in result.offers
        distances = np.asarray(result.k_distances if "k_distances" in result.offers else [])
        has_distances = bool(np.isfinite(distances).any())
        if iterated:
            self.history.show_history(np.asarray(result.history))
        if has_distances:
            self.radius.show_distances(distances, result.radius or 0.0)
        self._plot_index()
        pages = {
            _("Convergence"): iterated,
            _("Number of clusters"): iterated,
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
        if self._result and self._by_count:
            name = self.index_picker.currentData()
            values = {count: row.get(name, np.nan) for count, row in self._by_count.items()}
            self.by_count.show_index(values, self._result.n_clusters)
            self._advise()

    def _advise(self) -> None:
        if (result := self._result) is None:
            return
        better = _direction(self.index_picker.currentData())
        better += ". " + _("Auto counts only the clusters that stand apart.")
        hints = (
            f"J = {result.objective or 0:.6g} · {convergence(result)}",
            _("Click to choose") + f" · {better}" if self._by_count else " ",
            _("Drag the line to set the radius"),
        )
        self._hint.say("" if self.tabs.isHidden() else hints[self.tabs.currentIndex()])

    def _lay_out(self) -> None:
        grid, comparison = QGridLayout(), QWidget()
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        for row, (label, value) in enumerate(self.indices.values()):
            grid.addWidget(label, row, 0)
            grid.addWidget(value, row, 1, Qt.AlignmentFlag.AlignRight)
        column = QVBoxLayout(comparison)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.index_picker)
        column.addWidget(self.by_count, 1)
        column.addWidget(self.compare, 0, Qt.AlignmentFlag.AlignCenter)
        for page in (self.history, comparison, self.radius):
            page.setAutoFillBackground(True)
            self.tabs.addTab(page, "")
        self.tabs.setMinimumHeight(210)
        self.tabs.setMaximumHeight(400)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.addLayout(grid)
        layout.addWidget(self.tabs, 100)
        layout.addWidget(self._hint)
        layout.addStretch(1)


def _direction(index: str) -> str:
    return _("higher is better") if INDICES[index].higher_is_better else _("lower is better")
