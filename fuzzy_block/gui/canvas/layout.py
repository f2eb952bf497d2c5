"""Where everything lies on a block's card. A card grows only into room that is free."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QFont, QFontMetricsF

from fuzzy_block.common.i18n import _
from fuzzy_block.gui.canvas.face import Face, Tone
from fuzzy_block.gui.canvas.text import column_texts, font, shortened, wrap
from fuzzy_block.plotting.wording import whole

GRID = 20
WIDTH = 280
HEADER = 36
MARGIN = 12
LARGEST = QSizeF(560, 460)

_FIRST_PORT, _BODY_END, _LINE, _ROW, _ICON = 60, 106, 16, 18, 56
_STATE = _LINE + 6  # the height of a state of one line
_MOST_ROWS, _MOST_LINES, _WIDEST_CELL = 20, 6, 150
_NARROWEST_CAPTION = 130
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Text(NamedTuple):
    box: QRectF
    text: str
    style: QFont
    tone: Tone = "text"
    align: Qt.AlignmentFlag = _LEFT


def port_height(place: int) -> int:
    return _FIRST_PORT + GRID * place


class Layout:
    def __init__(
        self, title: str, face: Face, inputs: Sequence[str], outputs: Sequence[str], room: QSizeF
    ) -> None:
        self.texts: list[Text] = []
        self.lamps: list[tuple[QPointF, Tone]] = []
        self.icon: QRectF | None = None
        self.table: list[list[str]] = []  # by column, each under its title
        self.states = list(face.states)
        self._style, self._room = font(12), room
        self._measure = QFontMetricsF(self._style).horizontalAdvance
        self.width = WIDTH
        self.footer = max(_BODY_END, port_height(max(len(inputs), len(outputs))) - 4)
        has_table = any(len(column.values) for column in face.columns)
        # A lone input needs no label, and beside a table labels would pass for row numbers.
        labelled = inputs if inputs[1:] and not has_table else ()
        labels = [_(port) for port in labelled], [_(port) for port in outputs]
        left, right = (max((self._measure(t) + 12 for t in side), default=0) for side in labels)
        left += MARGIN + 4 * bool(inputs)
        if has_table:
            self._lay_table(face, left)
        else:
            self._lay_caption(face, left, WIDTH - right - 6)
        for side, align in zip(labels, (_LEFT, _RIGHT), strict=True):
            for place, label in enumerate(side):
                box = QRectF(11, port_height(place) - 11, self.width - 22, 20)
                self.texts.append(Text(box, label, self._style, "quiet", align))
        title = shortened(title, font(13, bold=True), self.width - 72)
        self.texts.append(Text(QRectF(38, 0, self.width - 68, HEADER), title, font(13, bold=True)))
        self.body = QRectF(0, 0, self.width, self._lay_states())

    def _lay_caption(self, face: Face, left: float, right: float) -> None:
        self.icon = QRectF(left, HEADER + 7, _ICON, _ICON)
        x = self.icon.right() + 10
        below = right - x < _NARROWEST_CAPTION
        x, room = (left, WIDTH - left - MARGIN) if below else (x, right - x)
        lines: list[tuple[str, Tone]]
        lines = [(line, "text") for line in wrap(face.heading, self._style, room, 2)]
        lines += [(line, "quiet") for line in wrap(face.detail, self._style, room, 3 - len(lines))]
        top = self.footer - 4 if below else (HEADER + _BODY_END - _LINE * len(lines)) / 2
        for row, (line, tone) in enumerate(lines):
            box = QRectF(x, top + row * _LINE, room + 4, _LINE)
            self.texts.append(Text(box, line, self._style, tone))
            self.footer = max(self.footer, int(box.bottom()) + 8)

    def _lay_table(self, face: Face, left: float) -> None:
        count = max(len(column.values) for column in face.columns)

        def rows_that_fit(foot: int) -> int:
            free = max(self._room.height() - foot, self.footer) - HEADER - 14
            return min(count, _MOST_ROWS, int(free // _ROW) - 1)

        rows = count if rows_that_fit(0) == count else rows_that_fit(_STATE + 8)
        self.table = [["", *map(str, range(1, rows + 1))]]
        widths = [self._measure(str(rows))]
        for column in face.columns:
            cells = [column.title, *column_texts(column.values[:rows])]
            cells = [shortened(cell, self._style, _WIDEST_CELL) for cell in cells]
            width = max(map(self._measure, cells)) + 14
            if self.table[1:] and left + sum(widths) + width + 16 > self._room.width():
                break
            self.table.append(cells)
            widths.append(width)
        self.width = max(WIDTH, GRID * -int(-(left + sum(widths) + 16) // GRID))
        spare = (self.width - 16 - left - sum(widths)) / (len(widths) - 1)
        for index, (cells, width) in enumerate(zip(self.table, widths, strict=True)):
            box = QRectF(left, HEADER + 6, width + (spare if index else 0), _ROW)
            for row, cell in enumerate(cells):
                tone: Tone = "text" if row and index else "quiet"
                place = box.translated(0, _ROW * row)
                self.texts.append(Text(place, cell, self._style, tone, _RIGHT))
            left = box.right()
        self.footer = max(self.footer, HEADER + 14 + _ROW * (rows + 1))
        if rows < count:
            hint = _("Double-click to see all {count}").format(count=whole(count))
            self.states.append(("quiet", hint))
        elif len(self.table) <= len(face.columns):
            self.states.append(("quiet", _("Double-click to see every column")))

    def _lay_states(self) -> float:
        """The first state always shows. The tooltip has whatever does not."""
        y = self.footer + 1
        for tone, state in self.states:
            lines = min(_MOST_LINES, int((self._room.height() - y - 13) // _LINE))
            if lines < 1 and self.lamps:
                self.lamps.append((QPointF(self.width - MARGIN - 4, y - _LINE / 2), tone))
                break
            y += 6
            self.lamps.append((QPointF(MARGIN + 4, y + _LINE / 2), tone))
            ink: Tone = tone if tone in ("warning", "error") else "quiet"
            for line in wrap(state, self._style, self.width - 38, max(1, lines)):
                self.texts.append(
                    Text(QRectF(28, y, self.width - 32, _LINE), line, self._style, ink)
                )
                y += _LINE
        return y + 7 if self.states else self.footer
