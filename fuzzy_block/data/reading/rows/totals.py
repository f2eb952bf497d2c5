"""Rows of totals, which are no points."""

import re
from collections import Counter

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.data.reading.layout.columns import Choice

_SUMS = "(?:sub)?totals?|sum(?:me)?|gesamt|итог[ои]?|всего|сумма"
_MEANS = "mean|average|avg|среднее"
_OTHERS = r"m(?:in|ax)(?:imum)?|median|std|st\.?dev|мин(?:имум)?|макс(?:имум)?"
# How the label of such a row begins. polars reads this pattern too.
LABEL = rf'"?(?:\w+ )?(?i:{_SUMS}|{_MEANS})\b'

_WHOLE_LABEL = re.compile(rf'{LABEL}[:.]?(?: (?:[0-9]|for |of |за |по ).*)?"?')
_INSTEAD_OF_NUMBER = re.compile(rf'[\s";,]*(?:[^\W\d]+ )?(?i:{_SUMS}|{_MEANS}|{_OTHERS})\b')


class Totals:
    def __init__(self, choice: Choice) -> None:
        self._labels, self._digit_led = choice.labels, choice.layout.shape.digit_led
        rows = choice.layout.sample
        counts = Counter(row[k] for row in rows for k in self._labels)
        # "Average" may be a grade of load, and "Total" a meter's mode.
        self._usual = {
            label
            for label, count in counts.items()
            if count > (1 if re.search(f"(?i){_MEANS}", label) else len(rows) / 2)
        }

    def are_in(self, line: str, cells: list[str]) -> bool:
        """Among rows that have names, "Total Station" and "Max" are names like any other."""
        if self._digit_led and _INSTEAD_OF_NUMBER.match(line):
            return True
        labels = (cells[k] for k in self._labels if k < len(cells))
        return any(_WHOLE_LABEL.fullmatch(label) and label not in self._usual for label in labels)


def ends_with_sums(values: Floats, labelled: bool) -> bool:
    """Whether the last row adds up the others. `labelled` says that it has a word or a gap."""
    others, last = values[:-1], values[-1]
    if len(others) < 3 or values.size < 6 or not last.any():
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        # The first column nearly always settles it.
        if not all(
            np.isclose(own.sum(), total, 1e-4, 0) for own, total in zip(others.T, last, strict=True)
        ):
            return False
    # The corners of a square add up so too, and a doubling series; but they do not stand out.
    stands_out = (np.abs(last) / 2.5 > np.abs(others).max(axis=0)).any()
    return bool(stands_out or (labelled and others.any(axis=1).all()))
