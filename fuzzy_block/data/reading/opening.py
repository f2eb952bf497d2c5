"""Opening a path or a stream, and finding the table in it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_FILE_BYTES
from fuzzy_block.data.reading.layout.finding import find_layout
from fuzzy_block.data.reading.layout.layout import Layout
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.source.text import Lines, Text, too_large
lazy from fuzzy_block.data.reading.source.workbook import Workbook

type Source = str | os.PathLike[str] | BinaryIO

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def opened(source: Source, options: Options) -> Iterator[Lines]:
    """Whatever the system refuses while the lines are being read becomes a FuzzyBlockError."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
    elif hasattr(source, "read"):
        name = str(getattr(source, "name", "<stream>"))
    else:
        reason = _("Expected a path or a binary stream; got {kind}.")
        raise FuzzyBlockError(reason.format(kind=type(source).__name__))
    try:
        with ExitStack() as stack:
            size = 0
            if isinstance(source, str | os.PathLike):
                if "\0" in name:
                    raise FileNotFoundError
                if Path(name).is_dir():  # Windows would call it a matter of permission
                    raise IsADirectoryError
                source = stack.enter_context(Path(name).open("rb"))
                size = os.fstat(source.fileno()).st_size
            yield _lines(source, name, size, options)
        return
    except FileNotFoundError, NotADirectoryError:
        reason = _("there is no such file. Check its name and folder.")
    except IsADirectoryError:
        reason = _("this is a folder. Choose a file in it.")
    except PermissionError:
        reason = _("there is no permission to read the file, or another program has locked it.")
    except OSError as error:
        reason = _("the file cannot be read ({cause}).").format(cause=error.strerror or error)
    except MemoryError:
        reason = _("there is not enough memory to read the file. Use fewer rows or columns.")
    raise FuzzyBlockError(f"{name}: {reason}")


def find_table(lines: Lines, options: Options) -> Layout:
    """In a workbook, the first sheet with a table; a cover with a number or two is none."""
    if isinstance(lines, Text):
        return find_layout(lines, options)
    assert isinstance(lines, Workbook)
    sheets = lines.candidates(options.sheet)
    fallback = None
    for sheet in sheets if len(sheets) > 1 else ():
        lines.open(sheet)
        try:
            layout = find_layout(lines, options)
        except FuzzyBlockError:
            continue
        if len(layout.shape.rows) > 1 and (len(layout.shape.numeric) > 1 or layout.shape.digit_led):
            return layout
        fallback = fallback or sheet
    lines.open(fallback or sheets[0])
    return find_layout(lines, options)


def _lines(stream: BinaryIO, name: str, size: int, options: Options) -> Lines:
    start = stream.read(4)
    if not isinstance(start, bytes):
        raise Lines(name).refusal(_('open the stream in binary mode ("rb").'))
    if start not in _WORKBOOKS:
        return Text(stream, start, name, size, options.encoding)
    pieces = [start]
    while max(size, sum(map(len, pieces))) <= MAX_FILE_BYTES:
        if not (piece := stream.read(2**24)):
            return Workbook(b"".join(pieces), name, options)
        pieces.append(piece)
    raise Lines(name).refusal(too_large())
