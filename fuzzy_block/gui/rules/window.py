"""Fitted rules: what they say, and how well they follow the log."""

import re
from typing import NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.gui.frame.exports import FIGURES, MODEL_EXPORTS, TABLES, Export, Job
from fuzzy_block.gui.frame.window import BlockWindow
from fuzzy_block.gui.rules.charts import FitChart, FunctionsChart
from fuzzy_block.gui.scatter.marks import swatch
from fuzzy_block.gui.timeline import Lane, TimelineChart, Tracks
from fuzzy_block.gui.widgets.chart import Chart
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.subject import Subject
from fuzzy_block.gui.widgets.table import set_clipboard
from fuzzy_block.gui.widgets.text import Text, heading
from fuzzy_block.gui.widgets.wording import choices_made, with_labels
from fuzzy_block.models.rule_wording import error_rows, verdicts
from fuzzy_block.plotting.colours import HUES, NOISE_COLOUR
from fuzzy_block.plotting.rules import RulesScene
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.results.rules import RuleResult
from fuzzy_block.results.tables import write_modelled
lazy from fuzzy_block.plotting.rules_figure import save_rules_figure


def _figure(job: Job) -> None:
    save_rules_figure(job.result, job.path)


def _values(job: Job) -> None:
    write_modelled(job.result, job.path, dialect=job.dialect, progress=job.progress)


_EXPORTS = frozendict(
    save_figure=Export(N_("Save the figure…"), "-rules", FIGURES, _figure),
    save_values=Export(N_("Save the modelled values…"), "-modelled", TABLES, _values),
)


class _Prepared(NamedTuple):
    scene: RulesScene
    tracks: Tracks
    sentences: list[str]


class RulesWindow(BlockWindow):
    def __init__(self, subject: Subject) -> None:
        self._sides = QSplitter()
        super().__init__(subject, self._sides)
        self._scene: RulesScene | None = None
        self.fit_chart, self.functions, self.timeline = (
            FitChart(),
            FunctionsChart(),
            TimelineChart(),
        )
        self.picker, self._picker_label = Picker(), Text(wrap=False)
        self.title, self.verdict, self.chosen = heading(), Text("warning"), Text("faint")
        self.errors = [(Text(), Text(bold=row == 0, wrap=False)) for row in range(3)]
        self.rules = QListWidget()
        self._arrange()
        self.offer(_EXPORTS)
        self.offer(MODEL_EXPORTS)
        self.toolbar.offer({"copy_rules": N_("Copy the rules")})
        self.toolbar.commands["copy_rules"].triggered.connect(self._copy)
        self.picker.activated.connect(self._plot)
        self.rules.itemSelectionChanged.connect(self._plot)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(
            self.rules.clearSelection
        )
        self.fit_chart.setFocus()
        self.begin()

    def heading(self) -> str:
        return _("Rules: {block}")

    def charts(self) -> list[Chart]:
        return [self.fit_chart, self.timeline]

    def prepare(self, result: RuleResult) -> _Prepared:
        table, model, measured = result.table, result.model, result.measured
        assert measured is not None
        curves, names = [measured, result.modelled], [_("measured"), _("modelled")]
        lanes = [
            Lane(model.target, curves, (NOISE_COLOUR, HUES[0]), names),
            Lane(
                _("Measured minus modelled"), [measured - result.modelled], limit=0, includes=(0,)
            ),
        ]
        axis = TimeAxis(table.times, len(table.values), table.time_name)
        return _Prepared(RulesScene(result), Tracks(axis, lanes), model.sentences())

    def display(self, prepared: _Prepared | None) -> None:
        self._scene, name = None, self.picker.currentText()
        self.rules.clear()
        self.picker.clear()
        self.timeline.show_tracks(prepared and prepared.tracks)
        for side in map(self._sides.widget, range(2)):
            assert side is not None
            side.setVisible(prepared is not None)
        has_functions = bool(prepared and prepared.scene.inputs)
        for widget in (self.picker, self._picker_label, self.functions):
            widget.setVisible(has_functions)
        if prepared is None:
            return
        scene, properties = prepared.scene, self.subject.properties
        self._scene = scene
        self.timeline.setVisible(scene.in_sequence)
        self.title.setText(scene.title)
        for labels, texts in zip(self.errors, error_rows(scene.model), strict=True):
            for label, text in zip(labels, texts, strict=True):
                label.setText(text)
        self.verdict.say(with_labels(" ".join(verdicts(scene.model)), properties))
        self.chosen.say(choices_made(scene.model.chosen, properties))
        for index, sentence in enumerate(prepared.sentences):
            text = _wrappable(f"{index + 1}. {sentence}")
            self.rules.addItem(QListWidgetItem(swatch(scene.colours[index]), text))
        self._picker_label.setText(_("Membership functions of"))
        self.picker.addItems(curves.name for curves in scene.inputs)
        self.picker.setCurrentText(name)
        self._plot()

    def _plot(self) -> None:
        if scene := self._scene:
            rule = next((index.row() for index in self.rules.selectedIndexes()), None)
            self.fit_chart.show_scene(scene, rule if scene.tells_rules else None)
            if scene.inputs:
                self.functions.show_input(scene, scene.inputs[self.picker.currentIndex()], rule)

    def _copy(self) -> None:
        set_clipboard(str(self.subject.result.model))
        self.report(_("The rules are copied."))

    def _arrange(self) -> None:
        self.toolbar.middle.addSpacing(12)
        self.toolbar.middle.addWidget(self._picker_label)
        self.toolbar.middle.addWidget(self.picker, 10)
        self.toolbar.middle.addStretch(1)
        self.picker.setMaximumWidth(240)
        self.rules.setWordWrap(True)
        self.rules.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.rules.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rules.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.rules.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.rules.setSpacing(4)
        pair, charts, panel, grid = (
            QWidget(),
            QSplitter(Qt.Orientation.Vertical),
            QWidget(),
            QGridLayout(),
        )
        row = QHBoxLayout(pair)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.fit_chart, 1)
        row.addWidget(self.functions, 1)
        charts.addWidget(pair)
        charts.addWidget(self.timeline)
        charts.setSizes([5600, 4400])
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(3)
        for index, (label, value) in enumerate(self.errors):
            grid.addWidget(label, index, 0)
            grid.addWidget(value, index, 1, Qt.AlignmentFlag.AlignRight)
        column = QVBoxLayout(panel)
        column.setContentsMargins(6, 6, 10, 2)
        column.addWidget(self.title)
        column.addLayout(grid)
        for widget in (self.verdict, self.chosen):
            column.addWidget(widget)
        column.addWidget(self.rules, 1)
        self._sides.addWidget(charts)
        self._sides.addWidget(panel)
        self._sides.setSizes([6400, 3600])


def _wrappable(rule: str) -> str:
    """THEN starts a line, and other lines may start only with AND or with a term's sign."""
    glued = re.sub(rf" (?!({_('AND')}|[+−]) )", "\N{NO-BREAK SPACE}", rule)
    return re.sub(rf"\s(?={_('THEN')}\s)", "\n", glued, count=1)
