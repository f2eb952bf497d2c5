"""The templates, and how numbers and text are written in them."""

import re
import textwrap
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from fuzzy_block.common.arrays import Floats

TEMPLATES = Path(__file__).with_name("templates")

_WIDTH = 100


def render(template: str, contents: Mapping[str, object]) -> bytes:
    return _environment().get_template(template).render(contents).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        autoescape=select_autoescape(["xml.jinja"]),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(table=_table, comment=_comment, unused=_unused)
    return environment


def _table(values: Floats, indent: str = "") -> str:
    """A C initialiser, in the fewest digits that read back as the same numbers."""
    inner = indent + "    "
    if values.ndim > 1:
        rows = [_table(part, inner) for part in values]
        return "{\n" + "".join(f"{inner}{row},\n" for row in rows) + indent + "}"
    text = ", ".join(map(repr, values.tolist()))
    if len(text) <= (_WIDTH - len(indent) - 3 if indent else _WIDTH // 2):
        return "{" + text + "}"
    lines = textwrap.wrap(text, _WIDTH - len(inner), break_on_hyphens=False)
    return "{\n" + "".join(f"{inner}{line}\n" for line in lines) + indent + "}"


def _comment(text: str) -> str:
    """Parts the pairs that would end a C comment, seem to begin one, or make a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", text)


def _unused(declaration: str) -> str:
    return "(void)" + declaration.split()[-1].strip("*[]")
