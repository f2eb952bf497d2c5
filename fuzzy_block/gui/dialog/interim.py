"""Until the reader's preview has these fields."""

from dataclasses import dataclass, field

import numpy as np

from fuzzy_block.data import reading


@dataclass(frozen=True)
class _Preview(reading.Preview):
    sheets: tuple = ()
    sheet: str = ""
    time_columns: tuple = ()
    numeric: tuple = ()
    sample: object = field(default_factory=lambda: np.empty((0, 0)))


def _preview(path, **options):
    seen = reading.preview(path, **options)
    width = len(seen.names)
    return _Preview(**vars(seen), numeric=tuple(range(width)), sample=np.full((1, width), np.nan))


ready = "numeric" in reading.Preview.__dataclass_fields__
Preview, preview = (reading.Preview, reading.preview) if ready else (_Preview, _preview)
