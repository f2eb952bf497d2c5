"""The types of the properties. Each takes Python values, and text as a user types it."""

import codecs
import numbers
import os
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, TypeAdapter

from fuzzy_block.common.limits import MAX_CLUSTERS, MAX_COLUMNS
from fuzzy_block.data.reading import as_table, parse_matrix, parse_number, parse_numbers

_QUOTED = r'"(?:[^"]|"")*"'


def _number(value: object) -> object:
    if isinstance(value, bool | np.bool_):
        raise ValueError("not a number")
    if isinstance(value, str):
        text = value.strip()
        return int(text) if text.isdecimal() else parse_number(text)
    return value.item() if isinstance(value, np.generic) else value


def _keyword(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, list | tuple) and not value)


def _coordinates(value: Any) -> tuple[float, ...]:
    if _is_blank(value):
        return ()
    values = as_table(parse_numbers(value) if isinstance(value, str) else value).values
    if 1 not in values.shape:
        raise ValueError("not a flat list")
    return tuple(values.ravel().tolist())


def _centers(value: Any) -> object:
    if _is_blank(value):
        return None
    return as_table(parse_matrix(value) if isinstance(value, str) else value).values.tolist()


def _range_of_axis(value: object) -> object:
    if isinstance(value, str) and value.strip().endswith("%"):
        percent = parse_number(value.strip()[:-1])
        if percent <= 0:
            raise ValueError("not positive")
        return f"{np.format_float_positional(percent, trim='-')}%"
    return _number(value)


def _ranges(value: Any) -> object:
    if isinstance(value, str):
        if "%" not in value:
            value = parse_numbers(value).tolist()
        else:
            cells = re.split(r";|,?\s+|(?<=%),", re.sub(r"\s+%", "%", value.strip().strip("[]()")))
            value = [cell for cell in cells if cell]
        value = value[0] if len(value) == 1 else value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_range_of_axis(cell) for cell in value]
    return _range_of_axis(value)


def _column(cell: str) -> int | str:
    if re.fullmatch(_QUOTED, cell):
        return cell[1:-1].replace('""', '"')
    return int(cell) if cell.isdecimal() else cell


def _columns(value: Any) -> object:
    if _is_blank(value):
        return None
    if isinstance(value, str):
        # Names such as "Ток, А" hold commas and spaces, so the strongest separator wins.
        text = re.sub(r"^\[([^][]*)\]$", r"\1", value.strip())
        separator = next((s for s in ";," if s in re.sub(_QUOTED, "", text)), r"\s")
        cells = (cell.strip() for cell in re.findall(rf"\s*{_QUOTED}|[^{separator}]+", text))
        return [_column(cell) for cell in cells if cell]
    if isinstance(value, Iterable):
        return [_number(cell) if isinstance(cell, numbers.Number) else cell for cell in value]
    return value


def _file_name(value: object) -> object:
    # Windows' "Copy as path" adds the quotes.
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    return name[1:-1] if isinstance(name, str) and re.fullmatch(r'".+"', name) else name


def _known_encoding(name: str) -> str:
    if name != "auto":
        try:
            "".encode(codecs.lookup(name).name)
        except LookupError as error:
            raise ValueError("unknown encoding") from error
    return name


AS_NUMBER = BeforeValidator(_number)
AS_KEYWORD = BeforeValidator(_keyword)

Auto: TypeAlias = Annotated[Literal["auto"], AS_KEYWORD]
Real: TypeAlias = Annotated[float, Field(allow_inf_nan=False)]
Positive: TypeAlias = Annotated[Real, Field(gt=0), AS_NUMBER]
Count: TypeAlias = Annotated[int, Field(ge=1), AS_NUMBER]
ClusterCount: TypeAlias = Annotated[int, Field(ge=1, le=MAX_CLUSTERS), AS_NUMBER]
Coordinates: TypeAlias = Annotated[tuple[float, ...], BeforeValidator(_coordinates)]
Centers: TypeAlias = Annotated[
    Annotated[tuple[tuple[float, ...], ...], Field(max_length=MAX_CLUSTERS)] | None,
    BeforeValidator(_centers),
]
_Range: TypeAlias = Positive | Annotated[str, StringConstraints(pattern=r"^[0-9.]+%$")]
Ranges: TypeAlias = Annotated[
    _Range | Annotated[tuple[_Range, ...], Field(min_length=1)], BeforeValidator(_ranges)
]
_Column: TypeAlias = Annotated[int, Field(ge=1)] | str
Columns: TypeAlias = Annotated[
    Annotated[tuple[_Column, ...], Field(min_length=2, max_length=MAX_COLUMNS)] | None,
    BeforeValidator(_columns),
]
FileName: TypeAlias = Annotated[str, BeforeValidator(_file_name)]
Encoding: TypeAlias = Annotated[str, AS_KEYWORD, AfterValidator(_known_encoding)]


def single_column(value: object) -> tuple[int | str] | None:
    """`columns` that name just one, which the block refuses and a scheduling variable needs."""
    try:
        cells = _columns(value)
        return TypeAdapter(tuple[_Column]).validate_python(
            cells if isinstance(cells, list) else [cells]
        )
    except ValueError:
        return None
