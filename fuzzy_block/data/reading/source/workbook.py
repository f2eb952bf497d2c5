"""The sheets of a workbook as lines with tabs, so that the rules for text find their tables."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import batched, chain, islice, repeat

from python_calamine import (
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_FILE_BYTES, require_memory
from fuzzy_block.data.reading.numbers import with_mark
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.source.text import Lines
from fuzzy_block.data.reading.table import excerpt

_CELLS_IN_CHUNK = 2**15
_TOP_ROWS = 100  # in which numbers kept as text may show a decimal comma
# Rows of one repeated number shrink about 15 times, since each cell has its own address.
_INFLATION = 100
_ALWAYS_INFLATED = 2**25
# The name of the stream that holds an encrypted .xlsx; calamine tells that only from a path.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class Workbook(Lines):
    """Its lines are those of the sheet that was last opened; line 1 is row 1."""

    def __init__(self, content: bytes, name: str, options: Options) -> None:
        super().__init__(name)
        self._file_name, self._decimal = name, options.decimal
        with self._refusing():
            if content.startswith(b"PK"):
                self._check_archive(content)
            elif _ENCRYPTED in content:
                raise PasswordError
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tables = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in tables)
        self._visible = [
            sheet.name for sheet in tables if sheet.visible == SheetVisibleEnum.Visible
        ]

    def candidates(self, wanted: str) -> list[str]:
        """The sheets to look for a table in."""
        named = [name for name in self.sheets if name.casefold() == wanted.strip().casefold()]
        numbered = [name for k, name in enumerate(self.sheets, 1) if str(k) == wanted.strip()]
        if found := (named or numbered) if wanted else self._visible or list(self.sheets):
            return found
        if not self.sheets:
            raise self.refusal(_("there is no data in the file."))
        reason = _("there is no sheet “{name}”. The workbook has: {names}.")
        names = "; ".join(map(excerpt, self.sheets[:20]))
        raise self.refusal(reason.format(name=excerpt(wanted), names=names), "sheet")

    def open(self, sheet: str) -> None:
        self.sheet, self.share = sheet, 0.0
        if len(self.sheets) > 1:
            self.name = f"{self._file_name} [{excerpt(sheet)}]"
        with self._refusing():
            self._cells = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            top = chain.from_iterable(self._cells.to_python(nrows=_TOP_ROWS))
            texts = (cell for cell in top if isinstance(cell, str) and "," in cell)
            self.decimal_commas = any(with_mark(text, ".") != text for text in texts)
        # Beside the text 1,5, the text 1,234 is a fraction too, and 1.234 is in doubt.
        shown = "," if self.decimal_commas else "."
        self._mark = shown if self._decimal == "auto" else self._decimal
        self.size = 8 * self._cells.height * self._cells.width

    def chunks(self) -> Iterator[str]:
        height, width = (end + 1 for end in self._cells.end or (0, 0))
        rows = max(1, _CELLS_IN_CHUNK // width)
        for number, batch in enumerate(batched(self._lines(1), rows, strict=False), 1):
            self.share = min(1.0, number * rows / height)
            yield "\n".join(batch) + "\n"

    def scattered(self, count: int) -> list[str]:
        return list(self._lines(self._cells.height // count + 1))

    def _lines(self, step: int) -> Iterator[str]:
        if self._cells.end is None:
            return
        width = self._cells.end[1] + 1
        with self._refusing():
            rows: Iterator[Sequence[object]] = self._cells.iter_rows(preserve_errors=True)
            for row in islice(rows, 0, None, step):
                if row.count("") == len(row):
                    yield ""
                else:  # the rows begin at row 1, but at the first column that is in use
                    yield "\t".join(chain(repeat("", width - len(row)), map(self._text, row)))

    def _text(self, cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", self._mark)
        if isinstance(cell, str):  # it may be a number kept as text
            text = with_mark(" ".join(cell.split()), self._mark)
            return '"' + text.replace('"', '""') + '"' if '"' in text else text
        if isinstance(cell, bool):
            return str(int(cell))
        if isinstance(cell, timedelta):
            minutes, seconds = divmod(cell.total_seconds(), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return str(getattr(cell, "value", cell))  # an error value, a whole number, or a time

    def _check_archive(self, content: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                reason = _("this is an archive, and no .xlsx, .xls or .ods workbook. Unpack it.")
                raise self.refusal(reason)
            size = sum(part.file_size for part in archive.infolist())
            if size > min(MAX_FILE_BYTES, max(_ALWAYS_INFLATED, _INFLATION * len(content))):
                reason = _("the workbook would unpack to {size} MB. Save the table as CSV.")
                raise self.refusal(reason.format(size=size // 2**20))
            require_memory(2 * size, _("Save the table as CSV."))
            # The sizes above are only claims, which calamine does not hold a part to; this does.
            if archive.testzip():
                raise zipfile.BadZipFile

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
            return
        except FuzzyBlockError, MemoryError:
            raise
        except PasswordError:
            reason = _("the workbook has a password. Save a copy without it.")
        except BaseException as error:
            # A damaged file can make zipfile raise almost anything, and calamine panic.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            reason = _("the workbook is damaged or encrypted. Open it and save a plain copy.")
            if "Cell limit exceeded" in str(error):
                reason = _("the sheet is too large. Clear any cells that lie far from the table.")
        raise self.refusal(reason)
