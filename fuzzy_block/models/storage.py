"""A model as a JSON file."""

import os
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.json_files import Content, JsonFormat, json_text
from fuzzy_block.data.writing import PathName, atomic_write, check_json_file
from fuzzy_block.models.base import Model
from fuzzy_block.models.plain import adapter, kinds_of

FORMAT = JsonFormat(
    name="fuzzy-block model",
    version=1,
    migrations={},
    max_bytes=500 * 10**6,
    foreign=N_("it is not a model saved by fuzzy-block"),
    too_large=N_("a model cannot exceed {limit} MB; fit it to fewer points or columns"),
)
_HEADING = ("$schema", "format", "version")


def load_model(path: PathName) -> Model:
    """Read what `model.save` wrote: a model of clusters, or of rules."""
    if not isinstance(path, str | os.PathLike):
        raise FuzzyBlockError(_("Expected the name of a model's file."))
    try:
        return FORMAT.read(Path(path), _built)
    except FuzzyBlockError as error:
        refusal = _("Cannot open the model {path}: {reason}.")
        raise FuzzyBlockError(refusal.format(path=path, reason=error)) from None


def save_model(model: Model, path: PathName) -> None:
    check_json_file(path)
    content = {"format": FORMAT.name, "version": FORMAT.version, "kind": model.kind}
    try:
        model.check()  # what could not be loaded is not saved
        text = json_text(content | adapter(type(model)).dump_python(model)) + b"\n"
        FORMAT.check_size(len(text))
    except FuzzyBlockError as error:
        refusal = _("Cannot save the model {path}: {reason}.")
        raise FuzzyBlockError(refusal.format(path=path, reason=error)) from None
    with atomic_write(path) as file:
        file.write(text)


def model_schema() -> dict[str, Any]:
    heading = {
        "$schema": {"type": "string"},
        "format": {"const": FORMAT.name},
        "version": {"const": FORMAT.version},
    }
    definitions: dict[str, Any] = {}
    choices = []
    for kind, cls in kinds_of(Model).items():
        schema = adapter(cls).json_schema(schema_generator=_Schema)
        definitions |= schema.pop("$defs", {})
        schema["properties"] = heading | {"kind": {"const": kind}} | schema["properties"]
        schema["required"] = ["format", "version", "kind", *schema["required"]]
        choices.append(schema)
    title = "A model saved by fuzzy-block"
    return {
        "$schema": _Schema.schema_dialect,
        "title": title,
        "oneOf": choices,
        "$defs": definitions,
    }


class _Schema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def dataclass_schema(self, schema: Any) -> JsonSchemaValue:
        return super().dataclass_schema(schema) | {"additionalProperties": False}


def _built(content: Content) -> Model:
    model = Model.from_plain({key: content[key] for key in content if key not in _HEADING})
    model.check()
    return model
