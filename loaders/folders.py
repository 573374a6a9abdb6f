"""Finds the files of a data set in its folder."""

from __future__ import annotations

import re
from pathlib import Path

from ..graph.errors import DataError

ENDINGS = r"(\.(csv|tsv|txt|dat|json|jsonl|ndjson|parquet|xlsx))?(\.(gz|bz2|xz|zip|zst))?"


def find_file(folder: Path, stem: str) -> Path | None:
    """The one table in the folder whose name, without its endings, matches the pattern `stem`."""
    pattern = re.compile(f"({stem}){ENDINGS}", re.IGNORECASE)
    found = sorted(path for path in folder.iterdir() if pattern.fullmatch(path.name) and path.is_file())
    if len(found) > 1:
        raise DataError(f"{folder} has both {found[0].name} and {found[1].name}. Name the file to load.")
    return found[0] if found else None
