"""The types of the properties. Each takes Python values, and text as a user types it."""

import codecs
import numbers
import os
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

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


def _keyword_or_none(value: object) -> object:
    return "none" if value is None else _keyword(value)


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


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, cell) else cell


def _items(text: str, separators: Iterable[str]) -> list[str]:
    """Split at the first of `separators` that occurs outside quotes."""
    text = re.sub(r"^\[([^][]*)\]$", r"\1", text.strip())
    masked = re.sub(_QUOTED, lambda quoted: "_" * len(quoted[0]), text)
    separator = next((s for s in separators if re.search(s, masked)), ";")
    cuts = [-1, *(found.start() for found in re.finditer(separator, masked)), len(text)]
    return [text[start + 1 : end].strip() for start, end in pairwise(cuts)]


def _column(value: object) -> object:
    if isinstance(value, str):
        return int(value) if value.strip().isdecimal() else _unquoted(value.strip())
    return _number(value)


def _columns(value: Any) -> object:
    if _is_blank(value):
        return None
    if isinstance(value, str):
        # "Ток, А" and "Flow rate" may each be one name or two. Only the file's header can tell.
        nameless = not any(map(str.isalpha, re.sub(_QUOTED, "", value)))
        separators = (";", ",", r"\s") if nameless else (";", "," if ", " not in value else ";")
        return [_column(cell) for cell in _items(value, separators) if cell]
    cells = value if isinstance(value, Iterable) else [value]
    return [_number(cell) if isinstance(cell, numbers.Number) else cell for cell in cells]


def _names(value: Any) -> object:
    if _is_blank(value):
        return ()
    return [_unquoted(cell) for cell in _items(value, ";,")] if isinstance(value, str) else value


def _name(value: object) -> object:
    return "" if value is None else str(value) if type(value) is int else value


def _codes(value: Any) -> object:
    if isinstance(value, str):
        return parse_numbers(value).tolist()
    return [_number(code) for code in (value if isinstance(value, Iterable) else [value])]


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
AutoOrNone: TypeAlias = Annotated[Literal["auto", "none"], BeforeValidator(_keyword_or_none)]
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
Column: TypeAlias = Annotated[_Column, BeforeValidator(_column)]
Columns: TypeAlias = Annotated[
    Annotated[tuple[_Column, ...], Field(min_length=1, max_length=MAX_COLUMNS)] | None,
    BeforeValidator(_columns),
]
Name: TypeAlias = Annotated[str, BeforeValidator(_name)]
Names: TypeAlias = Annotated[
    Annotated[tuple[Name, ...], Field(max_length=MAX_CLUSTERS)], BeforeValidator(_names)
]
Codes: TypeAlias = Annotated[tuple[Real, ...], BeforeValidator(_codes)]
FileName: TypeAlias = Annotated[str, BeforeValidator(_file_name)]
Encoding: TypeAlias = Annotated[str, AS_KEYWORD, AfterValidator(_known_encoding)]
