"""A model beside a table: labels, episodes, summary and notes."""

from fuzzy_block.results.result import Result

__all__ = ["Result"]
