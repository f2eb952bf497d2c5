"""A progress bar on a terminal, for a run that takes long enough to need one."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

lazy from tqdm import tqdm

from fuzzy_block.common.progress import Progress, no_progress

DELAY = 0.4  # seconds


@contextmanager
def progress_bar() -> Iterator[Progress]:
    started = time.monotonic()
    bar: Any = None

    def show(stage: str, fraction: float) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() - started < DELAY:
                return
            layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
            bar = tqdm(desc=stage, total=1, bar_format=layout, leave=False, miniters=0)
            stack.callback(bar.close)
        bar.set_description_str(stage, refresh=False)
        bar.update(min(fraction, 1) - bar.n)

    with ExitStack() as stack:
        yield show if sys.stderr and sys.stderr.isatty() else no_progress
