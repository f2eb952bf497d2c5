"""A file or stream as chunks of whole lines, or a quick refusal if it is no text table."""

import codecs
import io
import math
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

lazy from charset_normalizer import from_bytes

from fuzzy_block.common.errors import Fix, FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_FILE_BYTES

CHUNK_BYTES = 2**18  # at first; the chunks of a long file grow to 16 times this
MAX_LINE = 2**20
CUT = "\0"  # marks where zero bytes cut a line short

# What shows the encoding: a byte-order mark, or else the first text that is not ASCII. A stray
# byte or half a character further on either does not matter or spoils a number, loudly.
_TELLING = re.compile(rb"^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|[\x80-\xff][^\r\n\0]*")
# A quoted cell with line breaks, and the rest of its row. Two numbers side by side, or a number
# before the closing quote, mean that a stray quote is about to swallow rows.
_BROKEN_CELL = re.compile(
    r'"(?<![^\n;\t,]")(?=[^"\n]*+\n)'
    r'(?:""|(?![0-9](?: ?[;\t,] ?| ++)[-+.0-9"])[^"]){1,1000}"(?=[\n;\t,])'
)


class Lines:
    """One pass over the lines of a text file, or the rows of a sheet."""

    encoding = ""  # "" while all is ASCII
    sheet = ""
    sheets: tuple[str, ...] = ()
    decimal_commas = False  # whether a sheet's numbers kept as text show them
    size = 0  # in bytes of text, as far as it is known
    share = 0.0  # how much has been read; it stays 0 in a pipe

    def __init__(self, name: str) -> None:
        self.name = name

    def refusal(
        self, reason: str, property_name: str | None = None, fixes: Sequence[Fix] = ()
    ) -> FuzzyBlockError:
        return FuzzyBlockError(f"{self.name}: {reason}", property_name, fixes=fixes)

    def chunks(self) -> Iterator[str]:
        """Whole lines, each ended by a line feed."""
        raise NotImplementedError

    def scattered(self, count: int) -> list[str]:
        """About so many lines from all over, if they can be had quickly. It ends the pass."""
        raise NotImplementedError

    def between(self, first: int, last: int | None) -> Iterator[str]:
        """The chunks from one 1-based line to another."""
        if first == 1 and last is None:
            yield from self.chunks()
            return
        passed = 0
        for chunk in self.chunks():
            above, passed = passed, passed + chunk.count("\n")
            if above + 1 >= first and passed <= (last or passed):
                yield chunk
            elif passed >= first:
                lines = chunk[:-1].split("\n")[max(0, first - above - 1) : last and last - above]
                yield "".join(line + "\n" for line in lines)
            if last and passed >= last:
                return


class Text(Lines):
    """Memory holds a chunk at a time, whatever the size of the file."""

    def __init__(self, stream: BinaryIO, start: bytes, name: str, size: int, encoding: str) -> None:
        """`start` has already been read from the stream. The size of a pipe is 0."""
        super().__init__(name)
        self.encoding = "" if encoding == "auto" else encoding
        self._stream, self._start, self._total = stream, start, size
        self._bytes_read = 0
        self._note_size()

    def chunks(self) -> Iterator[str]:
        newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
        for number, decoded in enumerate(self._decoded()):
            # Joined files have byte-order marks inside; DOS programs end a file with Ctrl+Z.
            text = rest + newlines.decode(decoded).replace("\ufeff", "").replace("\x1a", "")
            if "\0" in text:
                # A power cut leaves a long run of zeros, or a last one. Binary files have others.
                if number == 0 and re.search(r"^\0|[^\0]\0{1,3}[^\0]", text):
                    raise self._binary()
                text = re.sub(r"\0+", CUT, text).replace(f"\n{CUT}", "\n").removeprefix(CUT)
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

    def scattered(self, count: int) -> list[str]:
        lines = []
        for place in range(1, count if self._total else 0):
            self._stream.seek(self._total * place // count // 2 * 2)  # UTF-16 has pairs of bytes
            piece = self._stream.read(2**13).decode(self.encoding or "ascii", "replace")
            lines += re.split(r"[\r\n]+", piece, maxsplit=2)[1:-1]
        return lines

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)() if self.encoding else None
        try:
            while raw := self._read():
                if decoder is None and not raw.isascii():
                    self.encoding = self._encoding_of(raw)
                    decoder = codecs.getincrementaldecoder(self.encoding)("replace")
                yield decoder.decode(raw) if decoder else raw.decode("ascii")
            yield decoder.decode(b"", final=True) if decoder else ""
        except UnicodeError:
            reason = _("the text is not in {encoding}. Choose another encoding, or auto.")
            reason = reason.format(encoding=self.encoding)
            raise self.refusal(reason, "encoding", [{"encoding": "auto"}]) from None

    def _encoding_of(self, raw: bytes) -> str:
        # Names and units are no prose, so it judges only validity; UTF-8 then comes first.
        found = from_bytes(
            next(_TELLING.finditer(raw))[0],
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=["utf_8", "utf_16", "cp1251"],
            preemptive_behaviour=False,
        ).best()
        if found is None:
            raise self._binary()
        return codecs.lookup(found.encoding).name

    def _read(self) -> bytes:
        size = min(max(CHUNK_BYTES, self._bytes_read), 16 * CHUNK_BYTES)
        raw = self._start + self._stream.read(size) + self._stream.readline(CHUNK_BYTES)
        self._start = b""
        self._bytes_read += len(raw)
        self._note_size()
        return raw

    def _note_size(self) -> None:
        self.size = max(self._total, self._bytes_read)
        self.share = self._bytes_read / self.size if self._total else 0.0
        if self.size > MAX_FILE_BYTES:
            raise self.refusal(too_large())

    def _binary(self) -> FuzzyBlockError:
        return self.refusal(
            _(
                "this is a binary or damaged file, or text in an unusual encoding. "
                "Export the data as text, or set `encoding`."
            )
        )


def too_large() -> str:
    reason = _("the file is larger than the limit of {limit} GB. Split it or thin it out.")
    return reason.format(limit=MAX_FILE_BYTES // 1024**3)


def _rows_joined(text: str) -> str:
    """Put a row with line breaks in its cells on one line; blank lines after it keep the count."""
    if '"' not in text:
        return text
    marked = _BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), text)
    if "\r" not in marked:
        return text
    return "\n".join(row.replace("\r", " ") + "\n" * row.count("\r") for row in marked.split("\n"))
