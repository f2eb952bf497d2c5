"""Saved schematics of older formats into today's. A step takes JSON data that may be damaged."""

from collections.abc import Iterator

from fuzzy_block.data.json_files import Content

# The defaults of version 1 that are not today's. It knew no codes for missing values.
_DEFAULTS_OF_1 = frozendict(
    max_clusters=20,
    fuzzifier=2.0,
    influence_range="50%",
    min_points=5,
    scaling="none",
    missing_values="none",
)


def _from_1(content: Content) -> None:
    for block in _objects(content.get("blocks")):
        saved = block.get("properties", {})
        if block.get("type") == "fuzzy_clustering" and isinstance(saved, dict):
            block["properties"] = {**_DEFAULTS_OF_1, **saved}
    # Display and To file had the inputs x and y, which are now the first two of several.
    for wire in _objects(content.get("wires")):
        if wire.get("input") in ("x", "y"):
            wire["input"] = "1" if wire["input"] == "x" else "2"


def _objects(items: object) -> Iterator[Content]:
    if isinstance(items, list):
        yield from (item for item in items if isinstance(item, dict))


MIGRATIONS = frozendict({1: _from_1})
