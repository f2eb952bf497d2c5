"""Text for the terminal, and what happens when it cannot be written."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from fuzzy_block.common.i18n import _
from fuzzy_block.common.text import printable
lazy from fuzzy_block.data.writing.targets import refusing


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe has no "≥"


def say(text: str, *, aside: bool = False) -> None:
    """Print lines to standard output, or `aside` to standard error."""
    stream = sys.stderr if aside else sys.stdout
    try:
        if stream:
            print("\n".join(map(printable, text.split("\n"))), file=stream, flush=True)
    except OSError as error:
        # Python flushes again on exit, and would report the same failure with a traceback.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), stream.fileno())
        if not (aside or isinstance(error, BrokenPipeError)):  # `| head` has seen enough
            with refusing(_("the report")):
                raise


def aligned(rows: Sequence[Sequence[str]], *, left: int = 0) -> Iterator[str]:
    """The lines of a table whose first `left` columns are text, and the rest numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = enumerate(zip(map(printable, row), widths, strict=True))
        yield "  ".join(c.ljust(w) if k < left else c.rjust(w) for k, (c, w) in cells).rstrip()
