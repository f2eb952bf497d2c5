"""What a block type declares. Nothing outside its own module asks which type a block is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from fuzzy_block.cache import Cache
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.resources import resource_folder
from fuzzy_block.data.reading import PointTable
from fuzzy_block.properties import PropertySet, changed
from fuzzy_block.schematic.signals import Column

MAX_NAME = 100
EXTENT = 100_000  # how far a block may lie from the origin, in pixels
MODEL = N_("model")  # what a link joins at both ends, as a wire joins two ports
NUMBERED = tuple("12345678")  # inputs that take any signal, and appear as they are needed

BLOCK_TYPES: dict[str, type[Block]] = {}

_Coordinate = Annotated[int, Field(ge=-EXTENT, le=EXTENT)]


class Unready(FuzzyBlockError):
    """A block lacks a file, a wire or an input. That stops a run, but is nobody's mistake."""


@dataclass(frozen=True)
class Job:
    """All that a block's `run` is given beside its properties."""

    inputs: Mapping[str, PointTable]  # the wired ones, in port order
    model: Any  # what its link brings, or None
    progress: Progress
    cache: Cache  # the block's own, which stays from run to run


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Block(Frozen):
    """A block of a schematic. A type gives defaults to `type` and `properties`, and defines `run`.

    What `run` returns is the block's result: its windows show it, and the methods below take it.
    """

    label: ClassVar[str]
    summary: ClassVar[str]
    inputs: ClassVar[tuple[str, ...]] = ()
    outputs: ClassVar[tuple[str, ...]] = ()
    gives_model: ClassVar[bool] = False  # a link can start here, and brings `result.model`
    model_property: ClassVar[str] = ""  # a link can end here, and takes the place of this property
    reported: ClassVar[bool] = False  # a run with no window returns its result
    window: ClassVar[str] = ""  # "module:Class" that a double click opens; else the properties
    icons: ClassVar[Path] = resource_folder("palette_icons")  # TYPE_palette.svg, TYPE_schematic.svg

    id: int = Field(description="What the wires call the block.")
    name: Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME)]
    position: tuple[_Coordinate, _Coordinate] = Field(description="Of the top left corner.")
    type: str
    properties: PropertySet = PropertySet()

    @field_validator("properties", mode="before")
    @classmethod
    def _checked(cls, values: object) -> object:
        defaults = cls.model_fields["properties"].default
        return changed(defaults, values) if isinstance(values, dict) else values

    def run(self, job: Job) -> Any:
        """Called on any thread. It writes no file, and does not return None."""
        raise NotImplementedError

    def signal(self, result: Any, port: str) -> PointTable:
        """What an output carries. It is asked for only if the output is wired."""
        raise NotImplementedError

    def caption(self) -> tuple[str, str]:
        """A heading and a detail, for the block's card."""
        return "", ""

    def status(self, result: Any) -> str:
        """The result in a few words."""
        return ""

    def messages(self, result: Any) -> Sequence[Message]:
        return getattr(result, "messages", ())

    def shown(self, result: Any) -> Sequence[Column]:
        """Values for the card to show in place of its caption."""
        return ()

    def write(self, result: Any, progress: Progress) -> str:
        """Write the files that `files_written` names, and say what was written."""
        raise NotImplementedError

    def could_have_written(self, result: Any) -> bool:
        """Whether writing would replace nothing but an earlier output of the same kind."""
        return False

    def file_properties(self, *editors: str) -> dict[str, str]:
        """The properties that name a file, or those that name one of these kinds."""
        editors = editors or ("file", "model_file", "output_file")
        declared = self.properties.declared().items()
        return {name: getattr(self.properties, name) for name, p in declared if p.editor in editors}

    def files_read(self, *, hidden_too: bool = False) -> list[str]:
        named = self.file_properties("file", "model_file").items()
        return [
            file for name, file in named if file and (hidden_too or self.properties.shows(name))
        ]

    def files_written(self) -> list[str]:
        return list(filter(None, self.file_properties("output_file").values()))

    @property
    def starts(self) -> tuple[str, ...]:
        """Where a wire or a link can start."""
        return (*self.outputs, MODEL) if self.gives_model else self.outputs

    @property
    def ends(self) -> tuple[str, ...]:
        return (*self.inputs, MODEL) if self.model_property else self.inputs


def register[B: Block](kind: type[B]) -> type[B]:
    """Put a block type in the palette, the saved format and its schema."""
    name = kind.model_fields["type"].default
    if BLOCK_TYPES.setdefault(name, kind) is not kind:
        raise ValueError(f"Another block type is already called {name!r}.")
    return kind


def base_name(file_name: str) -> str:
    # A Windows path knows both kinds of slash, and the name may come from either system.
    return PureWindowsPath(file_name).name or _("No file")
