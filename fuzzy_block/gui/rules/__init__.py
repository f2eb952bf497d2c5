"""The window of a Fuzzy model block."""

from fuzzy_block.gui.rules.window import RulesWindow

__all__ = ["RulesWindow"]
