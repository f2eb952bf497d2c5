"""Frozen dataclasses as plain data: the dicts, lists, numbers and text that JSON can hold."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import ConfigDict, GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic_core import core_schema

from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.data.reading.table import excerpt


@dataclass(frozen=True)
class _Array:
    """Nested lists outside, a read-only array inside."""

    depth: int
    whole: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema: core_schema.CoreSchema = (
            core_schema.int_schema(strict=True, ge=0, lt=2**31)
            if self.whole
            else core_schema.float_schema(strict=True, allow_inf_nan=False)
        )
        for _level in range(self.depth):
            schema = core_schema.list_schema(schema, fail_fast=True)
        return core_schema.no_info_after_validator_function(
            lambda lists: np.array(lists, np.intp if self.whole else np.float64),
            schema,
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda array, info: array.tolist() if info.mode_is_json() else array, info_arg=True
            ),
        )


Indices = Annotated[Ints, _Array(1, whole=True)]
Vector = Annotated[Floats, _Array(1)]
Matrix = Annotated[Floats, _Array(2)]
Matrices = Annotated[Floats, _Array(3)]


@dataclass(frozen=True, eq=False)
class Plain:
    """A subclass is a frozen dataclass whose fields are all that it knows."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", allow_inf_nan=False)

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    def to_plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = adapter(type(self)).dump_python(self, mode="json")
        return plain

    @classmethod
    def from_plain(cls, plain: object) -> Self:
        """Raises a ValueError if the data are not those of such an object."""
        made: Self = adapter(cls).validate_python(plain)
        return made


@dataclass(frozen=True, eq=False)
class Kinded(Plain):
    """The base of a family. Its plain data say which member they are, by that one's `kind`."""

    kind: ClassVar[str]

    def to_plain(self) -> dict[str, Any]:
        return {"kind": self.kind} | super().to_plain()

    @classmethod
    def from_plain(cls, plain: object) -> Self:
        fields = dict(plain) if isinstance(plain, dict) else {}
        kind, kinds = str(fields.pop("kind", "")), kinds_of(cls)
        if kind not in kinds:
            reason = _("the kind “{kind}” is not known; it needs a newer version or an add-on")
            raise FuzzyBlockError(reason.format(kind=excerpt(kind)))
        made: Self = adapter(kinds[kind]).validate_python(fields)
        return made


@dataclass(frozen=True)
class AnyKind:
    """Marks a field that holds any member of a family, even one that is defined later."""

    def __get_pydantic_core_schema__(self, family: type[Kinded], handler: object) -> Any:
        def dumped(member: Kinded, info: core_schema.SerializationInfo) -> Any:
            if info.mode_is_json():
                return member.to_plain()
            return {"kind": member.kind} | adapter(type(member)).dump_python(member)

        def described(_schema: object, handler: GetJsonSchemaHandler) -> dict[str, Any]:
            choices = []
            for kind, member in kinds_of(family).items():
                choice = handler.resolve_ref_schema(handler(adapter(member).core_schema))
                choice["properties"] = {"kind": {"const": kind}} | choice["properties"]
                choices.append(choice | {"required": ["kind", *choice["required"]]})
            return {"oneOf": choices}

        return core_schema.no_info_plain_validator_function(
            family.from_plain,
            serialization=core_schema.plain_serializer_function_ser_schema(dumped, info_arg=True),
            metadata={"pydantic_js_functions": [described]},
        )


def kinds_of[Family: Kinded](family: type[Family]) -> dict[str, type[Family]]:
    kinds = {family.kind: family} if "kind" in vars(family) else {}
    for member in family.__subclasses__():
        kinds |= kinds_of(member)
    return kinds


adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def require(name: str, holds: object) -> None:
    """For a `check` of fields that came from a file."""
    if not holds:
        raise FuzzyBlockError(_("{place} has a wrong value").format(place=name))


def require_shape(
    name: str, array: Floats | Ints, *shape: int, most: float = sys.float_info.max
) -> None:
    """The array has this shape, and no number beyond ±`most`."""
    require(name, array.shape == shape and (abs(array) <= most).all())
