"""The command line."""

from fuzzy_block.cli.process import main

__all__ = ["main"]
