"""Text that fits on a block."""

import math

import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont, QFontMetricsF

from fuzzy_block.data.writing.table import Column, coarsest_unit, kind_of
from fuzzy_block.data.writing.text import date_texts

_LONGEST = 1000  # characters worth measuring


def font(pixels: int, *, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that a block's layout is the same at every zoom."""
    chosen = QFont()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


def shortened(text: str, style: QFont, width: float) -> str:
    return QFontMetricsF(style).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


def wrap(text: str, style: QFont, width: float, most: int) -> list[str]:
    """At most `most` lines. A word that is too long, such as a path, keeps its two ends."""
    metrics = QFontMetricsF(style)
    lines: list[str] = []
    for word in filter(None, text[:_LONGEST].replace("\n", " ").split(" ")):
        short = shortened(word, style, width)
        if lines and (
            len(lines) == most or metrics.horizontalAdvance(f"{lines[-1]} {short}") <= width
        ):
            lines[-1] += f" {short}"
        else:
            lines.append(short)
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines]


def column_texts(column: Column) -> list[str]:
    """Six digits, or as many as it takes to tell apart values such as timestamps."""
    values = np.asarray(column)
    if kind_of(values) == "dates":
        values = date_texts(values, coarsest_unit(values)).astype(str)
    if kind_of(values) == "texts":
        return list(map(str, values))
    if all(value.is_integer() and abs(value) < 1e15 for value in values):
        return [f"{value:z.0f}".replace("-", "−") for value in values]
    spread = float(np.ptp(values))
    shared = math.ceil(math.log10(np.abs(values).max() / spread)) if spread else 0
    digits = min(15, max(6, shared + 4))
    return [f"{value:#.{digits}g}".rstrip(".").replace("-", "−") for value in values]
