"""What a declaration says about a property, beyond its type and default."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import GetCoreSchemaHandler

from fuzzy_block.properties.values import AS_KEYWORD

type Rule = Mapping[str, tuple[str, ...]]
type Stage = Literal["input", "reading", "method", "algorithm"]


@dataclass(frozen=True)
class Property:
    """All text is English; translate it with `_` when it is shown."""

    label: str
    help: str
    # Who uses the value: the block, `read_table`, any clustering, or the algorithm's `fit`.
    stage: Stage = "algorithm"
    # It shows, and has an effect, when each property named here has one of the values given.
    when: Rule = field(default_factory=dict)
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label
    allowed: str = ""  # the values in words, where the type alone does not say enough
    editor: Literal["text", "numbers", "file", "columns"] = "text"
    documented: bool = False  # SimInTech's block has it
    advanced: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        if self.choices:
            return handler.generate_schema(Annotated[Literal[*self.choices], AS_KEYWORD])
        return handler(source)
