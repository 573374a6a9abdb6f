"""The tables that stand beside ratings or gifts and describe their ends: finding and reading them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..graph.errors import DataError, SettingsError
from .columns import Aliases, Columns, expected_names
from .summary import Summary
from .tables import InputTable, ReadOptions, Source, read_table

ENDINGS = r"(\.(csv|tsv|txt|dat|json|jsonl|ndjson|parquet|xlsx))?(\.(gz|bz2|xz|zip|zst))?"


class Side(NamedTuple):
    # The pattern of its file's name, without the endings.
    stem: str
    aliases: Aliases
    read: Callable[[InputTable, Columns], tuple[pl.DataFrame, Columns]]


def read_sides(
    sides: Mapping[str, Side],
    given: Mapping[str, Source | None],
    folder: Path | None,
    mappings: Mapping[str, Columns],
    options: ReadOptions | None,
    summary: Summary,
) -> dict[str, pl.DataFrame]:
    """Reads each side that was given, or else is in the folder."""
    frames = {}
    for name, side in sides.items():
        source, mapping = given[name], mappings[name]
        if source is None and folder:
            source = find_file(folder, side.stem)
        if source is not None:
            table = read_table(
                source, options and options.for_side_file(), expected_names(side.aliases, mapping)
            )
            frames[name], columns = side.read(table, mapping)
            summary.add_table(table, columns)
        elif mapping:
            raise SettingsError(
                f"--map {next(iter(mapping))}=… is for the table of {name}. Give --{name} FILE."
            )
    return frames


def as_folder(source: Source) -> Path | None:
    return Path(source) if not isinstance(source, pl.DataFrame) and Path(source).is_dir() else None


def main_file(folder: Path, stem: str, usual_name: str) -> Path:
    if path := find_file(folder, stem):
        return path
    raise DataError(f"{folder} has no {usual_name}. Name the file to load.")


def find_file(folder: Path, stem: str) -> Path | None:
    """The one table in the folder whose name, without its endings, matches the pattern `stem`."""
    pattern = re.compile(f"({stem}){ENDINGS}", re.IGNORECASE)
    found = sorted(path for path in folder.iterdir() if pattern.fullmatch(path.name) and path.is_file())
    if len(found) > 1:
        raise DataError(f"{folder} has both {found[0].name} and {found[1].name}. Name the file to load.")
    return found[0] if found else None
