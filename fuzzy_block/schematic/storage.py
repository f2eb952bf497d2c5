"""A schematic as JSON text, and as a file."""

import json
import os
from pathlib import Path

from pydantic import BaseModel
lazy import orjson

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.json_files import JsonFormat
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
_LONG_LIST = 1000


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
    return f"{_json(document)}\n".encode(errors="backslashreplace")


def _json(value: object, indent: str = "\n") -> str:
    """Indented down to the values, which take one line each however long they are."""
    inner = f"{indent}  "
    if isinstance(value, BaseModel):
        fields = type(value).model_fields
        texts = {fields[name].alias or name: _json(part, inner) for name, part in value}
        unsaid = (("$schema", '""'), ("properties", "{}"))
        lines = [
            f'{inner}"{key}": {text}' for key, text in texts.items() if (key, text) not in unsaid
        ]
        return f"{{{','.join(lines)}{indent}}}" if lines else "{}"
    match value:
        case (BaseModel(), *_):
            return f"[{','.join(inner + _json(part, inner) for part in value)}{indent}]"
        case (float(), *_) if len(value) > _LONG_LIST:
            return orjson.dumps(value).decode()  # json would hold up the window for a second
    return json.dumps(value, ensure_ascii=False)


def parse(content: bytes) -> Document:
    return _FILE.parse(content, Document.model_validate)
