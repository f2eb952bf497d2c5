"""The properties dialog, generated from the declaration of the properties."""

from fuzzy_block.gui.dialog.window import PropertiesDialog

__all__ = ["PropertiesDialog"]
