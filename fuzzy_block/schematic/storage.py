"""A schematic as JSON text, and as a file."""

import os
from pathlib import Path

from pydantic import BaseModel

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.json_files import JsonFormat, json_text
from fuzzy_block.data.writing import atomic_write
from fuzzy_block.schematic.document import FORMAT, VERSION, Document
from fuzzy_block.schematic.editing import with_file_names
from fuzzy_block.schematic.migration import MIGRATIONS
from fuzzy_block.schematic.paths import anchored, portable

_FILE = JsonFormat(
    FORMAT,
    VERSION,
    MIGRATIONS,
    max_bytes=200 * 10**6,
    foreign=N_("it is not a schematic of fuzzy-block"),
    too_large=N_("a schematic cannot exceed {limit} MB; keep that many points in a data file"),
)
_UNSAID: tuple[object, ...] = (("$schema", ""), ("properties", {}))


def load(path: str | os.PathLike[str]) -> Document:
    """Read a schematic; its file names come back absolute."""
    file = Path(os.path.realpath(path))
    try:
        document = _FILE.read(file, Document.model_validate)
        return with_file_names(document, lambda name: anchored(name, file.parent)).at(file)
    except FuzzyBlockError as error:
        refusal = _("Cannot open the schematic {path}: {reason}.")
        raise FuzzyBlockError(refusal.format(path=path, reason=error)) from None


def save(document: Document, path: str | os.PathLike[str]) -> Document:
    """Write a schematic, all or nothing, and return it as it now is: at `path`."""
    file = Path(os.path.realpath(path))

    def stored(name: str) -> str:
        return portable(anchored(name, Path()), file.parent)

    content = dump(with_file_names(document, stored))
    _FILE.check_size(len(content))
    with atomic_write(file, protect=document.data_files()) as stream:
        stream.write(content)
    return document.at(file)


def dump(document: Document) -> bytes:
    """Every property is written, so that a later change of a default cannot alter the result."""
    return json_text(_plain(document)) + b"\n"


def _plain(value: object) -> object:
    """Unlike `model_dump`, it does not copy a million typed points."""
    match value:
        case BaseModel():
            fields = type(value).model_fields
            parts = {fields[name].alias or name: _plain(part) for name, part in value}
            return {key: part for key, part in parts.items() if (key, part) not in _UNSAID}
        case (BaseModel(), *_):
            return list(map(_plain, value))
    return value


def parse(content: bytes) -> Document:
    return _FILE.parse(content, Document.model_validate)
