"""The schematics of File → Examples. Those that read logs generate them in a given folder."""

from collections.abc import Callable, Mapping
from pathlib import Path

from fuzzy_block.common.i18n import N_, _
from fuzzy_block.data.writing.targets import refusing
from fuzzy_block.schematic.document import Document, Wire
from fuzzy_block.schematic.types import (
    MODEL,
    Block,
    Clustering,
    Display,
    FromFile,
    FuzzyModel,
    Membership,
    Scope,
)
lazy from fuzzy_block.data.example import write_example


def first_example() -> Document:
    """What a new window shows: the built-in points, clustered and displayed."""
    blocks = [_block(Clustering, 1, 0, 0), _block(Display, 2, 360, 0)]
    return _wired(blocks, (1, "x", 2, "1"), (1, "y", 2, "2"))


def regimes_example(folder: Path) -> Document:
    """The regimes of one day, recognised on the next, which also has one never seen before."""
    today, tomorrow = _log(folder, "pump_monday", 0), _log(folder, "pump_tuesday", 1, unseen=True)
    names = (_("night"), _("throttled"), _("day"))
    blocks = [
        _block(Clustering, 1, 340, 0, **today, n_clusters="auto", cluster_names=names),
        _block(FromFile, 2, 0, 220, **tomorrow),
        _block(Membership, 3, 340, 220),
        _block(Scope, 4, 680, 220),
    ]
    outputs = ((3, port, 4, str(number)) for number, port in enumerate(Membership.outputs, 1))
    return _wired(blocks, (1, MODEL, 3, MODEL), (2, "signals", 3, "signals"), *outputs)


def rules_example(folder: Path) -> Document:
    """The flow as rules of speed and valve, fitted on one day and compared with the next."""
    today, tomorrow = _log(folder, "pump_monday", 0), _log(folder, "pump_wednesday", 2)
    columns = {"columns": ("speed", "valve", "flow")}
    blocks = [
        _block(FromFile, 1, 0, 0, **tomorrow | columns),
        _block(FuzzyModel, 2, 340, 0, **today | columns, target="flow"),
        _block(Scope, 3, 680, -20),
    ]
    return _wired(
        blocks, (1, "signals", 2, "signals"), (1, "signals", 3, "1"), (2, "value", 3, "2")
    )


EXAMPLES: Mapping[str, Callable[[Path], Document]] = frozendict(
    {
        N_("Three groups of points"): lambda folder: first_example(),
        N_("Regimes of a pump, found again on another day"): regimes_example,
        N_("Rules for the flow of a pump"): rules_example,
    }
)


def _block(kind: type[Block], key: int, x: int, y: int, **properties: object) -> Block:
    fields = {"id": key, "name": _(kind.label), "position": (x, y), "properties": properties}
    return kind.model_validate(fields)


def _wired(blocks: list[Block], *wires: tuple[int, str, int, str]) -> Document:
    joined = (Wire(source=s, output=o, target=t, input=i) for s, o, t, i in wires)
    return Document(blocks=tuple(blocks), wires=tuple(joined))


def _log(folder: Path, name: str, day: int, *, unseen: bool = False) -> dict[str, object]:
    """The properties that read a generated log. One that is there stays: it may be edited."""
    path = folder / f"{name}.csv"
    if not path.exists():
        with refusing(path):
            folder.mkdir(parents=True, exist_ok=True)
        write_example(path, day, unseen=unseen)
    return {"file_name": path, "columns": "all"}
