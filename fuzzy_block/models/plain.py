"""Frozen dataclasses as plain data: the dicts, lists, numbers and text that JSON can hold."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import ConfigDict, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import core_schema

from fuzzy_block.common.arrays import Floats, Ints, read_only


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
            serialization=core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist),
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


@cache
def adapter(cls: type[Plain]) -> TypeAdapter[Any]:
    return TypeAdapter(cls)


def require_shape(name: str, array: Floats | Ints, *shape: int) -> None:
    """For `check`. Lists cannot say how wide an array with no rows is."""
    if array.shape != shape and not len(array) == shape[0] == 0:
        raise ValueError(f"{name}: {array.shape} ≠ {shape}")
