"""Files of versioned JSON, such as saved models: what is refused, and how old ones are migrated."""

import json
import stat
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError
lazy import orjson

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _

type Content = dict[str, Any]

_LONG_LIST = 1000  # numbers; json would hold up the window for a second over a million
_FAULTS = {
    "missing": N_("{place} is missing"),
    "extra_forbidden": N_("{place} is not known"),
    "unexpected_keyword_argument": N_("{place} is not known"),
}


class JsonFormat(NamedTuple):
    """The texts are English. A refusal is a FuzzyBlockError that holds the reason alone."""

    name: str  # the value of the file's "format"
    version: int
    migrations: Mapping[int, Callable[[Content], None]]  # each edits that version into the next
    max_bytes: int
    foreign: str  # the reason for refusing a file of another kind
    too_large: str  # with the {limit} in MB

    def read[T](self, file: Path, build: Callable[[Content], T]) -> T:
        try:
            status = file.stat()
            if stat.S_ISDIR(status.st_mode):
                raise FuzzyBlockError(_("it is a folder"))
            if not stat.S_ISREG(status.st_mode):
                raise FuzzyBlockError(_(self.foreign))
            self.check_size(status.st_size)
            text = file.read_bytes()
        except FuzzyBlockError:
            raise
        except FileNotFoundError, ValueError:  # no file has a null character in its name
            raise FuzzyBlockError(_("there is no such file")) from None
        except PermissionError:
            raise FuzzyBlockError(_("there is no permission to read it or its folder")) from None
        except OSError as error:
            raise FuzzyBlockError(error.strerror or str(error)) from None
        return self.parse(text, build)

    def parse[T](self, text: bytes, build: Callable[[Content], T]) -> T:
        """`build` gets the content in today's version, and validates it with pydantic."""
        try:
            content = json.loads(text)
        except json.JSONDecodeError as error:
            reason = _("it is not JSON, or is damaged at line {line}")
            raise FuzzyBlockError(reason.format(line=error.lineno)) from None
        except ValueError, RecursionError:
            content = None
        version = content.get("version") if isinstance(content, dict) else None
        if type(version) is not int or version < 1 or content.get("format") != self.name:
            raise FuzzyBlockError(_(self.foreign))
        if version > self.version:
            reason = _("it has the newer format {version}; update fuzzy-block, which reads {known}")
            raise FuzzyBlockError(reason.format(version=version, known=self.version))
        for older in range(version, self.version):
            self.migrations[older](content)
        try:
            return build(content | {"version": self.version})
        except ValidationError as error:
            raise FuzzyBlockError(_first_fault(error)) from None

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise FuzzyBlockError(_(self.too_large).format(limit=self.max_bytes // 10**6))


def json_text(value: object, indent: bytes = b"\n") -> bytes:
    """A field or a row of numbers on each line, in the fewest digits that read back the same."""
    inner = indent + b"  "
    match value:
        case dict() if value:
            lines = (json_text(key) + b": " + json_text(part, inner) for key, part in value.items())
            return b"{" + inner + (b"," + inner).join(lines) + indent + b"}"
        case [dict(), *_]:
            lines = (json_text(part, inner) for part in value)
            return b"[" + inner + (b"," + inner).join(lines) + indent + b"]"
        case [float(), *_] if len(value) > _LONG_LIST:
            return orjson.dumps(value)
        case np.ndarray():
            text = orjson.dumps(np.ascontiguousarray(value), option=orjson.OPT_SERIALIZE_NUMPY)
            if value.ndim == 1 or not value.size:
                return text
            return b"[" + inner + text[1:-1].replace(b"],[", b"]," + inner + b"[") + indent + b"]"
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _first_fault(error: ValidationError) -> str:
    fault = error.errors(include_input=False)[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])[1:]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, FuzzyBlockError):
        return (f"{place}: {cause}" if place else str(cause)).rstrip(".")
    return _(_FAULTS.get(fault["type"], N_("{place} has a wrong value"))).format(place=place)
