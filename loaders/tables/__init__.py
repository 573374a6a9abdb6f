"""One reader for every table that a user may hand over."""

from .options import ReadOptions
from .reader import Source, read_table
from .table import InputTable

__all__ = ["InputTable", "ReadOptions", "Source", "read_table"]
