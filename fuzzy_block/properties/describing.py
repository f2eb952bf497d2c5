"""The declaration as others see it: a JSON Schema, ranges in words, and values as text."""

import re
from functools import cache
from typing import Any

from fuzzy_block.common.i18n import _
from fuzzy_block.properties.declaration import Properties
from fuzzy_block.properties.fields import PropertySet

_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤"}


def properties_schema(kind: type[PropertySet] = Properties) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **kind.model_json_schema()}


@cache
def _types(kind: type[PropertySet]) -> dict[str, Any]:
    types: dict[str, Any] = kind.model_json_schema()["properties"]
    return types


def allowed_values(name: str, kind: type[PropertySet] = Properties) -> str:
    """The type and range of a property in words, such as "a number > 1"."""
    declared = kind.declared()[name]
    if declared.allowed:
        return _(declared.allowed)
    return " | ".join(declared.choices) or _in_words(_types(kind)[name])


def _in_words(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        first, second = map(_in_words, schema["anyOf"])
        return _("{first}, or {second}").format(first=first, second=second)
    if "const" in schema:
        return str(schema["const"])
    if schema["type"] == "string":
        return _("text")
    noun = {"integer": _("a whole number"), "number": _("a number"), "boolean": "true | false"}
    bounds = [f"{sign} {schema[key]:g}" for key, sign in _BOUNDS.items() if key in schema]
    return f"{noun[schema['type']]} {_(' and ').join(bounds)}".strip()


def as_text(value: object) -> str:
    """A property's value as text that reads back as exactly the same value."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e-0", "e-")
    if isinstance(value, tuple):
        if value and isinstance(value[0], tuple):
            return "[" + "; ".join(" ".join(map(as_text, row)) for row in value) + "]"
        return "; ".join(_as_item(item, alone=len(value) == 1) for item in value)
    return str(value)


def _as_item(value: object, alone: bool) -> str:
    """Quotes tell a header named "2" from the second column, and keep a name in one piece."""
    if isinstance(value, str) and re.search(r'^[\d\s]+$|[;"]|^\[' + "|," * alone, value):
        return '"' + value.replace('"', '""') + '"'
    return as_text(value)
