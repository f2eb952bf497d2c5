"""A model as a C file and its header."""

import re
from pathlib import Path

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.export.contents import SIGNATURE, Contents, contents_of
from fuzzy_block.export.rendering import render
from fuzzy_block.models import Model


def c_texts(contents: Contents, header: str) -> tuple[bytes, bytes]:
    """The source, which includes a file named `header`, and that header."""
    source = render(contents["template"], contents | {"header": header})
    return source, render("model.h.jinja", contents)


def c_files(model: Model, path: Path) -> dict[Path, bytes]:
    header = path.with_suffix(".h")
    if not path.stem.isprintable() or re.search(r'["\\]|\?\?', path.stem):
        reason = _("{file}: C cannot include a header of this name. Choose a simpler one.")
        raise FuzzyBlockError(reason.format(file=header))
    if _is_foreign(header):
        reason = _("{file} was not written by fuzzy-block, and would be lost. Choose another name.")
        raise FuzzyBlockError(reason.format(file=header))
    texts = c_texts(contents_of(model, path.stem), header.name)
    return dict(zip((path, header), texts, strict=True))


def _is_foreign(header: Path) -> bool:
    """The user named only the .c file, and may not expect to lose a header beside it."""
    try:
        with header.open("rb") as file:
            return SIGNATURE.encode() not in file.read(200)
    except OSError:  # none is there; or writing will say what is wrong
        return False
