"""How properties are declared: one by one, and as the set that a block has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetCoreSchemaHandler

from fuzzy_block.properties.values import AS_KEYWORD

type Rule = Mapping[str, Collection[str]]
type Stage = Literal["input", "reading", "method", "algorithm", "report"]
type Editor = Literal[
    "text",
    "numbers",
    "file",
    "model_file",
    "output_file",
    "columns",
    "target",
    "time_column",
    "sheet",
    "block",
]


@dataclass(frozen=True, eq=False)
class Property:
    """All text is English; translate it with `_` when it is shown."""

    label: str
    help: str
    # Who uses the value: the block, `read_table`, any clustering, the algorithm's `fit`, or the
    # report on a fit that is already made.
    stage: Stage = "algorithm"
    # It shows, and has an effect, when each property named here has one of the values given.
    when: Rule = field(default_factory=dict)
    choices: Mapping[str, str] = field(default_factory=dict)  # value: label
    choice_help: Mapping[str, str] = field(default_factory=dict)  # value: when to choose it
    allowed: str = ""  # the values in words, where the type alone does not say enough
    editor: Editor = "text"
    documented: bool = False  # SimInTech's block has it
    advanced: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        if self.choices:
            return handler.generate_schema(Annotated[str, AS_KEYWORD, AfterValidator(self._choice)])
        return handler(source)

    def _choice(self, value: str) -> str:
        # Looked up each time, since a registry's choices can grow.
        if value not in self.choices:
            raise ValueError("not among the choices")
        return value


def _describe(schema: dict[str, Any], kind: Any) -> None:
    """`x-shown-when` is itself a schema: a property shows when the settings satisfy it."""
    entries, schema["properties"] = schema["properties"], {}
    for name, declared in kind.declared().items():
        entry = schema["properties"][name] = entries[name]
        entry.update(title=declared.label, description=declared.help)
        if declared.choices:
            entry["enum"] = list(declared.choices)
        entry["x-shown-when"] = {
            "properties": {key: {"enum": list(values)} for key, values in declared.when.items()},
            # A property that is left out has its default, which may or may not meet the rule.
            "required": [
                key for key, values in declared.when.items() if kind.default(key) not in values
            ],
        }
        entry["x-advanced"] = declared.advanced


class PropertySet(BaseModel):
    """The properties of a block. Each field is `Annotated[type, Property(...)] = default`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, json_schema_extra=_describe
    )

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Property]:
        """In the order of a form. A rule about a property that this set lacks is dropped."""
        found = {}
        for name, info in cls.model_fields.items():
            declared = next(item for item in info.metadata if isinstance(item, Property))
            when = {key: rule for key, rule in declared.when.items() if key in cls.model_fields}
            found[name] = replace(declared, when=when)
        return frozendict(sorted(found.items(), key=lambda item: item[1].advanced))

    @classmethod
    def default(cls, name: str) -> Any:
        return cls.model_fields[name].default

    @classmethod
    def lend(cls, name: str, *, default: object = ..., **changes: Any) -> Any:
        """This set's declaration for another: `seed: int = Properties.lend("seed", default=1)`."""
        lent: Any = Field(cls.default(name) if default is ... else default)
        lent.metadata = [
            replace(item, **changes) if isinstance(item, Property) else item
            for item in cls.model_fields[name].metadata
        ]
        return lent

    @classmethod
    def implied(cls, changes: Mapping[str, object]) -> dict[str, object]:
        """What else these changes set, unless they set it themselves."""
        return {}

    def model_post_init(self, context: object, /) -> None:
        self.check_agreement()

    def check_agreement(self) -> None:
        """Raise FuzzyBlockError if values that are each right contradict one another."""

    def shows(self, name: str) -> bool:
        rule = self.declared()[name].when
        return all(getattr(self, key) in values for key, values in rule.items())

    def visible(self) -> list[str]:
        return [name for name in self.declared() if self.shows(name)]

    def for_stage(self, stage: Stage) -> dict[str, Any]:
        """The values that one stage of a run uses."""
        names = (name for name, declared in self.declared().items() if declared.stage == stage)
        return {name: getattr(self, name) for name in names if self.shows(name)}
