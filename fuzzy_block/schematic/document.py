"""The blocks and wires of a schematic. A document never changes; an edit makes a new one."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic.json_schema import models_json_schema

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.schematic.types import BLOCK_TYPES, MODEL, Block
from fuzzy_block.schematic.types.base import Frozen

FORMAT: Final = "fuzzy-block schematic"
VERSION: Final = 2
MAX_BLOCKS = 500


def _typed(block: object) -> object:
    if not isinstance(block, dict):
        return block
    if not (kind := BLOCK_TYPES.get(str(block.get("type")))):
        reason = _("its type is none of: {names}")
        raise FuzzyBlockError(reason.format(names=", ".join(BLOCK_TYPES)))
    return kind.model_validate(block)


class Wire(Frozen):
    """Joins an output of the block whose id is `source` to an input of the block `target`.

    With "model" at both ends it is a link: the target uses the model that the source found.
    """

    source: int
    output: str
    target: int
    input: str

    @property
    def is_link(self) -> bool:
        return self.input == MODEL


class Document(Frozen):
    """A schematic of fuzzy-block. A relative file name starts from the schematic's folder."""

    schema_address: str = Field(
        default="", alias="$schema", description="For editors; never opened."
    )
    format: Literal["fuzzy-block schematic"] = FORMAT
    version: Literal[2] = VERSION
    blocks: tuple[Annotated[Block, BeforeValidator(_typed)], ...] = Field(
        default=(), max_length=MAX_BLOCKS
    )
    wires: tuple[Wire, ...] = ()

    _path: Path | None = None

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for key in ("id", "name"):
            for value, count in Counter(getattr(block, key) for block in self.blocks).items():
                if count > 1:
                    reason = _("two blocks have the same {key}, {value}")
                    raise FuzzyBlockError(reason.format(key=key, value=value))
        starts = {(block.id, port) for block in self.blocks for port in block.starts}
        free = {(block.id, port) for block in self.blocks for port in block.ends}
        for number, wire in enumerate(self.wires, 1):
            joins = (wire.source, wire.output) in starts and (wire.target, wire.input) in free
            if not joins or wire.is_link != (wire.output == MODEL):
                reason = _("wire {number} does not join an output to a free input")
                raise FuzzyBlockError(reason.format(number=number))
            free.remove((wire.target, wire.input))
        self.in_order()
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

    def feeds(self) -> dict[int, dict[str, Wire]]:
        """By block and input, the wire or the link that arrives there."""
        feeds: dict[int, dict[str, Wire]] = {block.id: {} for block in self.blocks}
        for wire in self.wires:
            feeds[wire.target][wire.input] = wire
        return feeds

    def in_order(self) -> list[Block]:
        """Each block after all that feed it. A loop is refused."""
        blocks = {block.id: block for block in self.blocks}
        sources = {target: [w.source for w in fed.values()] for target, fed in self.feeds().items()}
        try:
            return [blocks[block_id] for block_id in TopologicalSorter(sources).static_order()]
        except CycleError as error:
            reason = _(
                "The wires would make a loop ({names}), and a schematic only passes data forward. "
                "To simulate feedback, use these blocks in PathSim or bdsim."
            )
            names = " → ".join(blocks[block_id].name for block_id in error.args[1])
            raise FuzzyBlockError(reason.format(names=names)) from None

    def data_files(self) -> list[Path]:
        """The files that blocks read, or would read if they were switched back to a file."""
        return [Path(name) for block in self.blocks for name in block.files_read(hidden_too=True)]

    def protected_files(self) -> list[Path]:
        """What no output may overwrite."""
        return [*self.data_files(), *filter(None, [self.path])]

    def written_files(self) -> list[Path]:
        return [Path(name) for block in self.blocks for name in block.files_written()]


def schematic_schema() -> dict[str, Any]:
    kinds: list[type[Frozen]] = [Document, *BLOCK_TYPES.values()]
    parts = models_json_schema([(kind, "validation") for kind in kinds])[1]["$defs"]
    for name, kind in BLOCK_TYPES.items():
        block = parts[kind.__name__]
        block["required"].append("type")
        block["properties"]["type"] = {"const": name}
        del block["properties"]["properties"]["default"]
    schema = parts.pop("Document") | {"required": ["format", "version"]}
    del parts["Block"]
    any_block = [{"$ref": f"#/$defs/{kind.__name__}"} for kind in BLOCK_TYPES.values()]
    schema["properties"]["blocks"]["items"] = {"oneOf": any_block}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "$defs": parts}
