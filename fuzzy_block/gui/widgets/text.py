"""Labels, and the base of the widgets that follow the language and the theme."""

from typing import Literal

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QApplication, QLabel, QWidget

from fuzzy_block.gui.theme import status_color

type Tone = Literal["plain", "faint", "warning", "error"]


class Refreshing(QWidget):
    """Sets all its text and colours in `refresh`, which runs again when either changes."""

    def refresh(self) -> None:
        raise NotImplementedError

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() in (QEvent.Type.LanguageChange, QEvent.Type.PaletteChange):
            self.refresh()
        super().changeEvent(event)


class Text(QLabel):
    """A label that never takes its text for HTML."""

    def __init__(self, tone: Tone = "plain", *, bold: bool = False, wrap: bool = True) -> None:
        super().__init__()
        self._tone = tone
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(40)  # or one long path would widen the window
        if bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)
        self._tint()

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Show `text`, or take no room if it is empty."""
        self._tone = tone or self._tone
        self._tint()
        self.setText(text)
        self.setVisible(bool(text))

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.PaletteChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._tone == "warning" or self._tone == "error":
            colour = status_color(self._tone)
        else:
            theme = QApplication.palette()
            colour = (theme.placeholderText() if self._tone == "faint" else theme.text()).color()
        if colour != self.palette().windowText().color():
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, colour)
            self.setPalette(palette)


def heading() -> Text:
    text = Text(bold=True)
    font = text.font()
    font.setPointSizeF(font.pointSizeF() * 1.2)
    text.setFont(font)
    return text
