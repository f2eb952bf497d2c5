"""The window of a Scope block."""

from fuzzy_block.gui.scope.window import ScopeWindow

__all__ = ["ScopeWindow"]
