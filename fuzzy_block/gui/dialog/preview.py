"""Beside the form: the data file as it was understood, and its signals to tick."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QHeaderView, QTabWidget, QVBoxLayout, QWidget

from fuzzy_block.block import PORTS
from fuzzy_block.cache import file_version
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _, language
from fuzzy_block.data.reading import Preview, preview
from fuzzy_block.gui.dialog.signals import SignalList
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.status import plain_button
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.wording import short_name
from fuzzy_block.schematic.paths import anchored

_SEPARATORS = {"\t": N_("tab"), " ": N_("space")}


class FilePreview(Refreshing):
    picked = pyqtSignal(tuple)  # a value for the property `columns`; empty if none is ticked
    read = pyqtSignal()

    def __init__(self, *, has_ports: bool) -> None:
        super().__init__()
        self.reader = Background(self)
        self.seen = Preview()
        self.ticked: list[int] = []
        self._request: object = None
        self._last: tuple[object, Preview] = (None, self.seen)  # only the reader's thread uses it
        self._target: int | None = None
        self._none_ticked = False
        self.signals, self.table, self.tabs = SignalList(), Table(), QTabWidget()
        self.tick_all, self.tick_none = plain_button(), plain_button()
        self.caption, self._count = Text("faint"), Text("faint", wrap=False)
        self.pickers = [Picker() for _port in PORTS if has_ports]
        self._picker_labels = [Text(wrap=False) for _picker in self.pickers]
        self._lay_out()
        self.signals.toggled.connect(self.toggle)
        self.table.column_header.sectionClicked.connect(self.toggle)
        self.tick_all.clicked.connect(
            lambda: self._choose([k for k in self.seen.numeric if k not in self.seen.time_columns])
        )
        self.tick_none.clicked.connect(lambda: self._choose([]))
        for port, picker in enumerate(self.pickers):
            picker.activated.connect(partial(self._pick, port))
        self.refresh()

    def show_file(
        self, name: str, folder: Path, options: Mapping[str, Any], *, ticks: bool
    ) -> None:
        """`ticks` is False while the columns in `options` are not the user's choice."""
        request = (name, folder, options, language())
        self._none_ticked = not ticks
        if request != self._request:
            self._request = request
            self.reader.forget()
            if name:
                self.reader.queue(partial(self._read, name, folder, options), self._show)
            else:
                self._show(Preview())

    def reread(self) -> None:
        """Have the next `show_file` look at the file even if the settings are the same."""
        self._request = None

    def mark_target(self, column: int | None) -> None:
        if column != self._target:
            self._target = column
            self.refresh()

    def reference(self, column: int) -> int | str:
        """A column's name, which still holds if the columns are reordered, or else its number."""
        names = [name.casefold() for name in self.seen.names]
        name, keywords = self.seen.names[column], ("auto", "none", "all")
        is_plain = name.isprintable() and '"' not in name and any(map(str.isalpha, name))
        is_own = name != _("column {number}").format(number=column + 1)
        is_clear = [*names, *keywords].count(name.casefold()) == 1
        return name if is_plain and is_own and is_clear else column + 1

    def toggle(self, column: int) -> None:
        ticked = self.ticked
        if column in ticked:
            self._choose([k for k in ticked if k != column])
        elif column in self.seen.numeric:
            in_file_order = ticked == sorted(ticked)
            self._choose(sorted([*ticked, column]) if in_file_order else [*ticked, column])

    def refresh(self) -> None:
        seen, ticked = self.seen, self.ticked
        self.tabs.setTabText(0, _("Signals"))
        self.tabs.setTabText(1, _("First rows"))
        self.tick_all.setText(_("Tick all"))
        self.tick_none.setText(_("Untick all"))
        for widget in (self.tick_all, self.tick_none, *self.pickers):
            widget.setEnabled(bool(seen.names))
        self._count.setText(_("Ticked: {count}").format(count=len(ticked)) if seen.names else "")
        self.caption.setText(_describe(seen) if seen.names else "")
        roles = dict.fromkeys(seen.time_columns, _("time"))
        if self._target is not None:
            roles[self._target] = _("target")
        self.signals.show_columns(seen, ticked, roles)
        names = [short_name(name) for name in seen.names]
        for index, picker in enumerate(self.pickers):
            self._picker_labels[index].setText(_("Port {port}").format(port=PORTS[index]))
            picker.clear()
            picker.addItems(names[k] for k in ticked)
            picker.setCurrentIndex(index)
        self.table.fill(
            Cells(
                names,
                len(seen.rows),
                lambda row, column: short_name("".join(seen.rows[row][column : column + 1])),
                row_name=seen.lines.__getitem__,
                look=self._look,
            )
        )

    def _read(self, name: str, folder: Path, options: Mapping[str, Any]) -> Preview:
        """A workbook has to be read whole, so nothing is read twice."""
        path = anchored(name, folder)
        source = (path, file_version(path), options, language())
        if source != self._last[0]:
            self._last = (source, preview(path, **options))
        return self._last[1]

    def _show(self, seen: Preview | FuzzyBlockError) -> None:
        seen = seen if isinstance(seen, Preview) else Preview(problem=seen)
        self.seen, self.ticked = seen, [] if self._none_ticked else list(seen.chosen)
        self.refresh()
        self.read.emit()

    def _look(self, row: int, column: int, role: int) -> object:
        if column in self.ticked and role == Qt.ItemDataRole.BackgroundRole:
            tint = self.palette().accent().color()
            tint.setAlpha(36)
            return tint
        if column not in self.ticked and role == Qt.ItemDataRole.ForegroundRole:
            return self.palette().placeholderText()
        return None

    def _pick(self, port: int, place: int) -> None:
        ticked = self.ticked.copy()
        port = min(port, len(ticked) - 1)
        ticked[port], ticked[place] = ticked[place], ticked[port]
        self._choose(ticked)

    def _choose(self, columns: list[int]) -> None:
        self.ticked = columns
        self.refresh()
        self.picked.emit(tuple(map(self.reference, columns)))

    def _lay_out(self) -> None:
        self.table.setSelectionMode(Table.SelectionMode.NoSelection)
        self.table.column_header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.column_header.setMaximumSectionSize(260)
        page, buttons, ports = QWidget(), QHBoxLayout(), QHBoxLayout()
        buttons.addWidget(self.tick_all)
        buttons.addWidget(self.tick_none)
        buttons.addWidget(self._count, 1, Qt.AlignmentFlag.AlignRight)
        for label, picker in zip(self._picker_labels, self.pickers, strict=True):
            ports.addWidget(label)
            ports.addWidget(picker, 1)
        column = QVBoxLayout(page)
        column.addLayout(buttons)
        column.addWidget(self.signals, 1)
        column.addLayout(ports)
        page.setAutoFillBackground(True)
        self.tabs.addTab(page, "")
        self.tabs.addTab(self.table, "")
        self.caption.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 10, 12, 6)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.caption)


def _describe(seen: Preview) -> str:
    separators = ", ".join(
        _(_SEPARATORS[sign]) if sign in _SEPARATORS else _("“{sign}”").format(sign=sign)
        for sign in seen.separator
    )
    facts = {
        _("sheet: {value}"): short_name(seen.sheet),
        _("separator: {value}"): separators,
        _("decimal mark: “{value}”"): seen.decimal,
        _("encoding: {value}"): seen.encoding,
        _("lines above the data: {value}"): seen.skipped_above,
    }
    text = " · ".join(fact.format(value=value) for fact, value in facts.items() if value)
    return text[:1].upper() + text[1:]
