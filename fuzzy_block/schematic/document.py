"""The blocks and wires of a schematic. A document never changes; an edit makes a new one."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from fuzzy_block.block import PORTS
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, _
from fuzzy_block.properties import Properties, changed, properties_schema
from fuzzy_block.properties.values import FileName

FORMAT: Final = "fuzzy-block schematic"
VERSION: Final = 1
MAX_BLOCKS = 500
MAX_NAME = 100
EXTENT = 100_000  # how far a block may lie from the origin, in pixels

_Coordinate = Annotated[int, Field(ge=-EXTENT, le=EXTENT)]


def _checked(values: object) -> object:
    return changed(Properties(), values) if isinstance(values, dict) else values


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _Block(_Model):
    label: ClassVar[str]
    summary: ClassVar[str]
    inputs: ClassVar[tuple[str, ...]] = ()
    outputs: ClassVar[tuple[str, ...]] = ()

    id: int = Field(description="What the wires call the block.")
    name: Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME)]
    position: tuple[_Coordinate, _Coordinate] = Field(description="Of the top left corner.")


class Clustering(_Block):
    """A Fuzzy clustering block."""

    label = N_("Fuzzy clustering")
    summary = N_("Finds the centres of clusters of points")
    outputs = PORTS

    type: Literal["fuzzy_clustering"] = "fuzzy_clustering"
    properties: Annotated[Properties, BeforeValidator(_checked)] = Properties()


class Display(_Block):
    """A Display block."""

    label = N_("Display")
    summary = N_("Shows the values on its wires")
    inputs = PORTS

    type: Literal["display"] = "display"


class ToFileProperties(_Model):
    """The properties of a To file block."""

    file_name: FileName = ""


class ToFile(_Block):
    """A To file block."""

    label = N_("To file")
    summary = N_("Writes its inputs as columns of a text file")
    inputs = PORTS

    type: Literal["to_file"] = "to_file"
    properties: ToFileProperties = ToFileProperties()


Block = Clustering | Display | ToFile
BLOCK_TYPES: dict[str, type[Block]] = {
    kind.model_fields["type"].default: kind for kind in (Clustering, Display, ToFile)
}


class Wire(_Model):
    """Joins an output of the block whose id is `source` to an input of the block `target`."""

    source: int
    output: str
    target: int
    input: str


class Document(_Model):
    """A schematic of fuzzy-block. A relative file name starts from the schematic's folder."""

    format: Literal["fuzzy-block schematic"] = FORMAT
    version: Literal[1] = VERSION
    blocks: tuple[Annotated[Block, Field(discriminator="type")], ...] = Field(
        default=(), max_length=MAX_BLOCKS
    )
    wires: tuple[Wire, ...] = ()

    _path: Path | None = None

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for key in ("id", "name"):
            values = [getattr(block, key) for block in self.blocks]
            if repeated := [value for value in values if values.count(value) > 1]:
                reason = _("two blocks have the same {key}, {value}")
                raise FuzzyBlockError(reason.format(key=key, value=repeated[0]))
        outputs = {(block.id, port) for block in self.blocks for port in block.outputs}
        free = {(block.id, port) for block in self.blocks for port in block.inputs}
        for number, wire in enumerate(self.wires, 1):
            if (wire.source, wire.output) not in outputs or (wire.target, wire.input) not in free:
                reason = _("wire {number} does not join an output to a free input")
                raise FuzzyBlockError(reason.format(number=number))
            free.remove((wire.target, wire.input))
        return self

    @property
    def path(self) -> Path | None:
        """The file that holds this schematic, if there is one."""
        return self._path

    def at(self, path: Path | None) -> Self:
        located = self.model_copy()
        located._path = path
        return located

    def block(self, block_id: int) -> Block:
        return next(block for block in self.blocks if block.id == block_id)

    def data_files(self) -> list[Path]:
        """The files that blocks read, or would read if they were switched back to a file."""
        names = (b.properties.file_name for b in self.blocks if isinstance(b, Clustering))
        return [Path(name) for name in names if name]

    def protected_files(self) -> list[Path]:
        """What no output may overwrite."""
        return [*self.data_files(), *filter(None, [self.path])]


def schematic_schema() -> dict[str, Any]:
    properties, schema = properties_schema(), Document.model_json_schema()
    dialect = properties.pop("$schema")
    schema["$defs"]["Properties"] = properties
    schema["required"] = ["format", "version"]
    for kind in BLOCK_TYPES.values():
        schema["$defs"][kind.__name__]["required"].append("type")
    del schema["$defs"]["Clustering"]["properties"]["properties"]["default"]
    return {"$schema": dialect, **schema}
