"""The rows of a table into numbers."""
