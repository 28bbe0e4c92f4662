"""A scan as a PDF with invisible text over its print. For workers only."""

from sortroom.searchable.writing import write

__all__ = ["write"]
