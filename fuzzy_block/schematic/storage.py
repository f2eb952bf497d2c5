"""A schematic as JSON text, and as a file."""

import json
import os
import re
from pathlib import Path

from pydantic import ValidationError

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.writing import atomic_write
from fuzzy_block.schematic.document import FORMAT, VERSION, Document
from fuzzy_block.schematic.editing import with_file_names
from fuzzy_block.schematic.paths import anchored, portable

MAX_BYTES = 200 * 10**6

_FAULTS = {"missing": N_("{place} is missing"), "extra_forbidden": N_("{place} is not known")}


def load(path: str | os.PathLike[str]) -> Document:
    """Read a schematic; its file names come back absolute."""
    file = Path(os.path.realpath(path))
    try:
        if file.is_dir():
            raise FuzzyBlockError(_("it is a folder"))
        if not file.is_file():
            raise FuzzyBlockError(_("there is no such file"))
        _check_size(file.stat().st_size)
        document = parse(file.read_bytes())
        return with_file_names(document, lambda name: anchored(name, file.parent)).at(file)
    except (OSError, FuzzyBlockError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        refusal = _("Cannot open the schematic {path}: {reason}.")
        raise FuzzyBlockError(refusal.format(path=path, reason=reason)) from None


def save(document: Document, path: str | os.PathLike[str]) -> Document:
    """Write a schematic, all or nothing, and return it as it now is: at `path`."""
    file = Path(os.path.realpath(path))

    def stored(name: str) -> str:
        return portable(anchored(name, Path()), file.parent)

    content = dump(with_file_names(document, stored))
    _check_size(len(content))
    with atomic_write(file, protect=document.data_files()) as stream:
        stream.write(content)
    return document.at(file)


def dump(document: Document) -> bytes:
    """Every property is written, so that a later change of a default cannot alter the result."""
    text = json.dumps(document.model_dump(), ensure_ascii=False, indent=2)
    # A list of numbers goes on one line. No string matches, since it cannot hold a line break.
    text = re.sub(r'\[\n([^"\[\]{]*)\]', lambda found: f"[{' '.join(found[1].split())}]", text)
    return f"{text}\n".encode(errors="backslashreplace")


def parse(content: bytes) -> Document:
    try:
        data = json.loads(content)
    except json.JSONDecodeError as error:
        reason = _("it is not JSON, or is damaged at line {line}")
        raise FuzzyBlockError(reason.format(line=error.lineno)) from None
    except ValueError, RecursionError:
        data = None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is not int or data.get("format") != FORMAT:
        raise FuzzyBlockError(_("it is not a schematic of fuzzy-block"))
    if version > VERSION:
        reason = _("it has the newer format {version}; update fuzzy-block, which reads {known}")
        raise FuzzyBlockError(reason.format(version=version, known=VERSION))
    try:
        return Document.model_validate(data)
    except ValidationError as error:
        raise FuzzyBlockError(_first_fault(error)) from None


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])[1:]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, FuzzyBlockError):
        return (f"{place}: {cause}" if place else str(cause)).rstrip(".")
    return _(_FAULTS.get(fault["type"], N_("{place} has a wrong value"))).format(place=place)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        reason = _("a schematic cannot exceed {limit} MB; keep that many points in a data file")
        raise FuzzyBlockError(reason.format(limit=MAX_BYTES // 10**6))
