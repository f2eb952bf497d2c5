"""The start of the data file as it was understood, and pickers for its columns."""

from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QHeaderView, QVBoxLayout

from fuzzy_block.block import PORTS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _, language
from fuzzy_block.data import reading
from fuzzy_block.gui.widgets.background import Background
from fuzzy_block.gui.widgets.picker import Picker
from fuzzy_block.gui.widgets.table import Cells, Table
from fuzzy_block.gui.widgets.text import Refreshing, Text
from fuzzy_block.plotting.scene import short_name
from fuzzy_block.properties import Properties

_SEPARATORS = {"\t": N_("tab"), " ": N_("space")}


class FilePreview(Refreshing):
    picked = pyqtSignal(tuple)  # column numbers, from 1

    def __init__(self) -> None:
        super().__init__()
        self.reader = Background(self)
        self._request: object = None
        self._seen: reading.Preview | FuzzyBlockError | None = None
        self._chosen: list[int] = []
        self.table, self.caption, self.problem = Table(), Text("faint"), Text("error")
        self.table.setFixedHeight(round(6.2 * self.table.row_header.defaultSectionSize()))
        self.table.setSelectionMode(Table.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.column_header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.column_header.setMinimumSectionSize(96)
        self.table.column_header.setMaximumSectionSize(260)
        self.table.column_header.sectionClicked.connect(self._toggle)
        self.pickers = [Picker() for _port in PORTS]
        self._picker_labels = [Text(wrap=False) for _port in PORTS]
        row = QHBoxLayout()
        for port, (label, picker) in enumerate(zip(self._picker_labels, self.pickers, strict=True)):
            row.addSpacing(10 * port)
            row.addWidget(label)
            row.addWidget(picker, 1)
            picker.activated.connect(partial(self._pick, port))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row)
        for widget in (self.table, self.caption, self.problem):
            layout.addWidget(widget)
        self.refresh()

    def show_file(self, properties: Properties) -> None:
        path = properties.file_name if properties.shows("file_name") else ""
        options = properties.for_stage("reading")
        request = (path, options, language())
        if request != self._request:
            self._request = request
            self.reader.forget()
            if path:
                self.reader.queue(lambda: reading.preview(path, **options), self._show)
            else:
                self._show(None)

    def reread(self) -> None:
        """Have the next `show_file` look at the file even if the settings are the same."""
        self._request = None

    def refresh(self) -> None:
        seen = self._seen
        table = seen if isinstance(seen, reading.Preview) and seen.names else None
        problem = seen.problem if isinstance(seen, reading.Preview) else seen
        self.problem.say(problem.reason if problem else "")
        self.caption.say(_describe(table) if table else "")
        for widget in (self.table, *self.pickers, *self._picker_labels):
            widget.setVisible(table is not None)
        if table is None:
            return
        self._chosen = list(table.chosen)
        names = [
            name if name == _("column {number}").format(number=k) else f"{k}: {short_name(name)}"
            for k, name in enumerate(table.names, 1)
        ]
        for index, (port, picker) in enumerate(zip(PORTS, self.pickers, strict=True)):
            self._picker_labels[index].setText(_("Port {port}").format(port=port))
            picker.clear()
            picker.addItems(names)
            picker.setCurrentIndex(self._chosen[index] if index < len(self._chosen) else -1)
        rows = table.rows
        self.table.fill(
            Cells(
                names,
                len(rows),
                lambda row, column: short_name("".join(rows[row][column : column + 1])),
                row_name=table.lines.__getitem__,
                look=self._look,
            )
        )

    def _show(self, seen: reading.Preview | FuzzyBlockError | None) -> None:
        self._seen = seen
        self.refresh()

    def _look(self, row: int, column: int, role: int) -> object:
        if column in self._chosen and role == Qt.ItemDataRole.BackgroundRole:
            tint = self.palette().accent().color()
            tint.setAlpha(36)
            return tint
        if column not in self._chosen and role == Qt.ItemDataRole.ForegroundRole:
            return self.palette().placeholderText()
        return None

    def _pick(self, port: int, column: int) -> None:
        chosen = self._chosen
        if len(chosen) < len(PORTS):
            chosen = [k for k in range(len(PORTS) + 1) if k != column][: len(PORTS)]
        # A column that is already in use trades places with this port's.
        swap = {column: chosen[port], chosen[port]: column}
        self._choose([swap.get(k, k) for k in chosen])

    def _toggle(self, column: int) -> None:
        if column not in self._chosen:
            self._choose([*self._chosen, column])
        elif len(self._chosen) > len(PORTS):
            self._choose([k for k in self._chosen if k != column])

    def _choose(self, columns: list[int]) -> None:
        self._chosen = columns
        self.picked.emit(tuple(column + 1 for column in columns))


def _describe(table: reading.Preview) -> str:
    separators = (
        _(_SEPARATORS[sign]) if sign in _SEPARATORS else _("“{sign}”").format(sign=sign)
        for sign in table.separator
    )
    facts = _("Separator: {separator} · decimal mark: “{decimal}” · encoding: {encoding}").format(
        separator=", ".join(separators) or "—",
        decimal=table.decimal,
        encoding=table.encoding,
    )
    if table.skipped_above:
        facts += " · " + _("lines above the data: {count}").format(count=table.skipped_above)
    if len(table.names) > len(PORTS):
        facts += "\n" + _("Click a heading to add its column, or to take it out.")
    return facts
