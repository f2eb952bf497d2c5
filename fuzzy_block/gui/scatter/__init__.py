"""The scatter window. Qt is loaded when one is opened, so that its absence can be explained."""

from typing import TYPE_CHECKING, Any

from fuzzy_block.block import FuzzyClusteringBlock
from fuzzy_block.gui.app import application

if TYPE_CHECKING:
    from fuzzy_block.gui.dialog import Apply
    from fuzzy_block.gui.scatter.window import ScatterWindow

__all__ = ["ScatterWindow", "close_scatter", "show_scatter"]

_windows: dict[FuzzyClusteringBlock, ScatterWindow] = {}


def show_scatter(
    block: FuzzyClusteringBlock,
    *,
    wait: bool = False,
    title: str | None = None,
    apply: Apply | None = None,
) -> ScatterWindow:
    """Open or raise the block's one window. It edits the block through `apply(changes)`."""
    application()
    from fuzzy_block.gui.scatter.window import ScatterWindow

    window = _windows.get(block)
    if window is None:
        window = _windows[block] = ScatterWindow(block)
        window.closed.connect(lambda: _windows.pop(block, None))
    window.present(title, apply)
    if wait:
        window.wait()
    return window


def close_scatter(block: FuzzyClusteringBlock) -> None:
    if window := _windows.get(block):
        window.close()


def __getattr__(name: str) -> Any:
    if name != "ScatterWindow":
        raise AttributeError(name)
    from fuzzy_block.gui.scatter.window import ScatterWindow

    return ScatterWindow
