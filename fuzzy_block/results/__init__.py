"""A model beside a table: labels, episodes, summary and notes."""

from fuzzy_block.results.episodes import Episode
from fuzzy_block.results.result import Result
from fuzzy_block.results.summary import Regime, Summary

__all__ = ["Episode", "Regime", "Result", "Summary"]
