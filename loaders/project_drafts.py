"""Reads a project that has not been posted, to compare it or to find it donors. Nothing is stored."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import polars as pl

from ..graph.errors import DataError
from ..graph.merge import Batch, EdgeRows
from ..graph.model import DRAFT
from .columns import expected_names, recognise
from .donations import IN_CATEGORY
from .projects import PROJECT_NAMES, describe_projects
from .properties import memberships
from .tables import InputTable, ReadOptions, Source, read_table
from .tables.files import as_utf8, read_bytes
from .tables.names import name_key

TABLES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet")
# A draft has no id and no fate yet.
DESCRIBING = {
    role: names
    for role, names in PROJECT_NAMES.items()
    if role not in ("id", "status") and not role.endswith("_at")
}


def read_project_draft(source: Source, options: ReadOptions | None = None) -> Batch:
    """A batch with one Project, whose id is `(draft)`, from a table of one row or from plain text.

    In a text, the first line is the title, and a line such as `cost: 300` gives that property.
    """
    if isinstance(source, pl.DataFrame) or Path(source).suffix.lower() in TABLES:
        table = read_table(source, options, expected_names(PROJECT_NAMES))
    else:
        table = _of_text(Path(source), options or ReadOptions())
    if table.height != 1:
        raise DataError(f"{table.origin} has {table.height} rows, and a draft is one project.")
    if not (columns := recognise(table, DESCRIBING)):
        raise DataError(f"{table.origin} describes no project: it needs a title, text, category or cost.")
    table = replace(table, cells=table.cells.with_columns(pl.lit(DRAFT).alias(DRAFT)))
    project = describe_projects(table, {**columns, "id": DRAFT})
    edges = (
        {IN_CATEGORY: EdgeRows(memberships(project, "categories"))} if "categories" in project.columns else {}
    )
    return Batch({"Project": project.drop("categories", strict=False)}, edges)


def _of_text(path: Path, options: ReadOptions) -> InputTable:
    known = {name_key(name) for name in expected_names(DESCRIBING)}
    stated, prose = {}, []
    for line in as_utf8(read_bytes(path), str(path), options.encoding).decode().splitlines():
        name, colon, value = line.partition(":")
        if colon and value.strip() and name_key(name) in known - {name_key(each) for each in stated}:
            stated[name.strip()] = value
        elif line.strip():
            prose.append(line)
    if not stated and not prose:
        raise DataError(f"{path} is empty.")
    for role, count in (("name", 1), ("text", len(prose))):
        names = {name_key(name) for name in (role, *DESCRIBING[role])}
        column = next((name for name in stated if name_key(name) in names), role)
        if role == "text" or column not in stated:
            stated[column], prose = "\n".join([stated.get(column, ""), *prose[:count]]), prose[count:]
    return replace(read_table(pl.DataFrame([stated]), options), origin=str(path))
