"""Beside the diagram: what was found, when it held, and how good it is."""

from PyQt6.QtCore import QModelIndex, Qt, pyqtSignal
from PyQt6.QtWidgets import QScrollArea, QTabBar, QTabWidget, QVBoxLayout, QWidget

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.scatter.cells import (
    NAME_COLUMN,
    center_cells,
    episode_cells,
    summary_cells,
)
from fuzzy_block.gui.scatter.fitted import FittedTable
from fuzzy_block.gui.scatter.quality import OFFERS, Quality, ValidityTable
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Text, heading
from fuzzy_block.gui.widgets.wording import choices_made
from fuzzy_block.plotting.scene import Scene
from fuzzy_block.plotting.wording import algorithm_name, counts, telling_signals
from fuzzy_block.properties import PropertySet, ReportProperties

_MARGINS = 40  # pixels beside a table


class Panel(QWidget):
    requested = pyqtSignal(dict)  # changes of properties

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._names: list[str] = []
        self.heading, self.counts, self.chosen = heading(), Text("faint"), Text("faint")
        self.summary, self.centers = FittedTable(elastic=NAME_COLUMN), FittedTable()
        self.episodes = FittedTable(elastic=0, is_short=False)
        self.telling, self.measure = Text("faint"), QTabBar()
        self.quality, self.tabs = Quality(), QTabWidget()
        self._lay_out()
        self.quality.requested.connect(self.requested)
        self.measure.currentChanged.connect(self._fill_centers)
        self.summary.clicked.connect(self._offer_naming)

    def show_scene(
        self,
        scene: Scene | None,
        properties: PropertySet,
        by_count: ValidityTable | None,
        *,
        in_time: bool,
    ) -> None:
        self._scene = scene
        self.quality.show_result(scene.result if scene else None, by_count)
        self.episodes.fill(episode_cells(scene) if scene and in_time else Cells())
        self._fill_centers()
        if scene is None:
            self.summary.fill(Cells())
            return
        result, rename = scene.result, None
        if isinstance(properties, ReportProperties):
            rename = self._rename
            self._names = [
                name * (name != str(k)) for k, name in enumerate(result.cluster_names, 1)
            ]
        self.heading.setText(algorithm_name(result))
        self.counts.setText(counts(result))
        self.chosen.say(choices_made(result.chosen, properties))
        self.telling.say(telling_signals(result) if len(result.names) > 2 else "")
        self.summary.fill(summary_cells(scene, rename, in_time=in_time))
        pages = {
            _("Regimes") if in_time else _("Clusters"): True,
            _("Episodes"): in_time,
            _("Quality"): bool(OFFERS & result.offers),
        }
        for position, (title, applies) in enumerate(pages.items()):
            self.tabs.setTabText(position, title)
            self.tabs.setTabVisible(position, applies)
        self.measure.setTabText(0, _("Centres"))
        self.measure.setTabText(1, _("Spread"))
        self.measure.setTabToolTip(1, _("Each signal's standard deviation within the cluster"))

    def full_width(self) -> int:
        """The width at which no table is cut off."""
        return max(t.full_width() for t in (self.summary, self.centers, self.episodes)) + _MARGINS

    def _fill_centers(self) -> None:
        scene, spreads = self._scene, self.measure.currentIndex() == 1
        self.centers.fill(center_cells(scene.result, spreads=spreads) if scene else Cells())

    def _offer_naming(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable and not self._names[index.row()]:
            self.summary.edit(index)

    def _rename(self, cluster: int, name: str) -> None:
        if cluster < len(self._names) and name.strip() != self._names[cluster]:
            self._names[cluster] = name.strip()
            named = max((k for k, name in enumerate(self._names, 1) if name), default=0)
            self.requested.emit({"cluster_names": tuple(self._names[:named])})

    def _lay_out(self) -> None:
        for table in (self.summary, self.episodes):
            table.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
            table.row_header.hide()
            table.column_header.setSectionsClickable(False)
        self.episodes.setFrameShape(Table.Shape.NoFrame)
        self.summary.setEditTriggers(
            Table.EditTrigger.DoubleClicked | Table.EditTrigger.EditKeyPressed
        )
        for _tab in range(2):
            self.measure.addTab("")
        self.measure.setExpanding(False)
        self.measure.setDrawBase(False)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setSpacing(0)
        column.addWidget(self.summary, 100)
        column.addSpacing(6)
        column.addWidget(self.telling)
        column.addSpacing(8)
        column.addWidget(self.measure)
        column.addWidget(self.centers, 100)
        column.addStretch(1)
        scroll = QScrollArea()  # or its charts would make the window too tall for a small screen
        scroll.setWidget(self.quality)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(Table.Shape.NoFrame)
        for tab in (page, self.episodes, scroll):
            tab.setAutoFillBackground(True)
            self.tabs.addTab(tab, "")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 10, 2)
        layout.setSpacing(4)
        for widget in (self.heading, self.counts, self.chosen):
            layout.addWidget(widget)
        layout.addSpacing(4)
        layout.addWidget(self.tabs, 1)
