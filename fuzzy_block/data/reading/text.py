"""A file or stream as chunks of whole lines, or a quick refusal if it is no text table."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_FILE_BYTES

type Source = str | os.PathLike[str] | BinaryIO

CHUNK_BYTES = 2**18
MAX_LINE = 2**20

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A quoted cell with line breaks, and the rest of its row. Two numbers side by side, or a number
# before the closing quote, mean that a stray quote is about to swallow rows.
_BROKEN_CELL = re.compile(
    r'"(?<![^\n;\t,]")(?=[^"\n]*+\n)'
    r'(?:""|(?![0-9](?: ?[;\t,] ?| ++)[-+.0-9"])[^"]){1,1000}"(?=[\n;\t,])'
)


class Text:
    """One pass over a source. Memory holds a chunk at a time, whatever the size of the file."""

    def __init__(self, stream: BinaryIO, name: str, size: int, encoding: str) -> None:
        self.name, self.size = name, size  # the size of a pipe is 0
        self.encoding = None if encoding == "auto" else encoding  # None while all is ASCII
        self.bytes_read = 0
        self._stream = stream

    def refusal(self, reason: str, property_name: str | None = None) -> FuzzyBlockError:
        return FuzzyBlockError(f"{self.name}: {reason}", property_name)

    def chunks(self) -> Iterator[str]:
        """Whole lines, each ended by a line feed."""
        newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
        for decoded in self._decoded():
            if "\0" in decoded:
                raise self._binary()
            # Joined files have byte-order marks inside; DOS programs end a file with Ctrl+Z.
            text = rest + newlines.decode(decoded).replace("\ufeff", "").replace("\x1a", "")
            end = text.rfind("\n") + 1
            quote = text.rfind('"', max(0, end - 1000), end)
            if quote >= 0 and text.count('"', 0, end) % 2:
                end = text.rfind("\n", 0, quote) + 1  # keeps a cell with line breaks in one piece
            if max(text.find("\n"), len(text) - end) > MAX_LINE:
                reason = _("a line is longer than {limit} characters. Put one point on each line.")
                raise self.refusal(reason.format(limit=MAX_LINE))
            rest = text[end:]
            if end:
                yield _rows_joined(text[:end])
        if rest:
            yield _rows_joined(rest + "\n")

    def check_size(self) -> None:
        if max(self.size, self.bytes_read) > MAX_FILE_BYTES:
            reason = _("the file is larger than the limit of {limit} GB. Split it or thin it out.")
            raise self.refusal(reason.format(limit=MAX_FILE_BYTES // 1024**3))

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)() if self.encoding else None
        try:
            while raw := self._read():
                if decoder is None and not raw.isascii():
                    self.encoding = self._encoding_of(raw)
                    # A stray byte further on either does not matter or spoils a number, loudly.
                    decoder = codecs.getincrementaldecoder(self.encoding)("replace")
                yield decoder.decode(raw) if decoder else raw.decode("ascii")
            yield decoder.decode(b"", final=True) if decoder else ""
        except UnicodeError:
            reason = _("the text is not in {encoding}. Choose another encoding, or auto.")
            raise self.refusal(reason.format(encoding=self.encoding), "encoding") from None

    def _read(self) -> bytes:
        raw = self._stream.read(CHUNK_BYTES)
        if not isinstance(raw, bytes):
            raise self.refusal(_('open the stream in binary mode ("rb").'))
        if not self.bytes_read and raw.startswith(_WORKBOOKS):
            reason = _("this is a spreadsheet workbook or an archive. Save the table as CSV.")
            raise self.refusal(reason)
        self.bytes_read += len(raw)
        self.check_size()
        return raw

    def _encoding_of(self, raw: bytes) -> str:
        from charset_normalizer import from_bytes

        if len(raw) == CHUNK_BYTES:  # a chunk may end inside a character
            raw = raw[: next((n for n in range(len(raw), 0, -2) if raw[n - 1] < 128), None)]
        known = ["utf_8", "utf_16", "cp1251"]
        matches = from_bytes(raw, cp_isolation=known, threshold=1.0, preemptive_behaviour=False)
        found = [name for match in matches for name in match.could_be_from_charset]
        if not found:
            raise self._binary()
        return codecs.lookup(min(found, key=known.index)).name

    def _binary(self) -> FuzzyBlockError:
        return self.refusal(
            _(
                "this is a binary or damaged file, or text in an unusual encoding. "
                "Export the data as text, or set encoding."
            )
        )


@contextmanager
def open_text(source: Source, encoding: str) -> Iterator[Text]:
    """Whatever the system refuses while the text is being read becomes a FuzzyBlockError."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
    elif hasattr(source, "read"):
        name = str(getattr(source, "name", "<stream>"))
    else:
        reason = _("Expected a path or a binary stream; got {kind}.")
        raise FuzzyBlockError(reason.format(kind=type(source).__name__))
    path = Path(name) if isinstance(source, str | os.PathLike) else None
    try:
        if "\0" in name:
            raise FileNotFoundError
        if path and path.is_dir():
            raise IsADirectoryError
        with path.open("rb") if path else nullcontext(source) as stream:
            text = Text(stream, name, path.stat().st_size if path else 0, encoding)  # type: ignore[arg-type]
            text.check_size()
            yield text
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


def _rows_joined(text: str) -> str:
    """Put a row with line breaks in its cells on one line; blank lines after it keep the count."""
    if '"' not in text:
        return text
    marked = _BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", "\0"), text)
    if "\0" not in marked:
        return text
    return "\n".join(row.replace("\0", " ") + "\n" * row.count("\0") for row in marked.split("\n"))
