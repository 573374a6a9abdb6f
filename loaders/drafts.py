"""Reads a subject that is only proposed, so that it can be compared with the catalogue."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from ..graph.errors import DataError
from ..graph.merge import Batch
from ..graph.model import DRAFT, Graph
from ..graph.reporting import note
from .subjects import links, requirements
from .subjects.columns import ALIASES
from .subjects.identity import SUBJECT
from .subjects.load import books_of, unknown_codes
from .subjects.sources import Sheet, is_page, read_sheets
from .tables import ReadOptions, Source, limits
from .tables.files import as_utf8, read_bytes

TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"}
LONGEST_TITLE = 120


def read_draft(
    path: Source, mapping: Mapping[str, str] | None = None, options: ReadOptions | None = None
) -> Callable[[Graph], Batch]:
    """Reads plain text, a subject's page or a table of one row, which needs no code.

    The result gives the batch that would add it to a graph, as the Subject `(draft)`.
    """
    if not isinstance(path, pl.DataFrame) and not _is_table(Path(path)) and not is_page(path):
        source, mapping = _plain_text(Path(path), options or ReadOptions()), None
    else:
        source = path
    (sheet,) = read_sheets([source], mapping, options, needs_code=False)
    if sheet.table.height != 1:
        raise DataError(f"{sheet.table.origin} has {sheet.table.height:,} rows. A draft is one subject.")
    if not any(role in ALIASES for role in sheet.columns if role != "code"):
        raise DataError(
            f"{sheet.table.origin} has no column that describes a subject. "
            "Name one, as in --map description=COLUMN."
        )
    return lambda graph: _batch(graph, sheet)


def _is_table(path: Path) -> bool:
    return any(suffix.lower() in TABLE_SUFFIXES for suffix in path.suffixes)


def _plain_text(path: Path, options: ReadOptions) -> pl.DataFrame:
    data = read_bytes(path)
    if data.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise DataError(f"{path} is a formatted document. Save the draft as plain text.")
    if len(data) > limits.CELL_BYTES:
        raise DataError(f"{path} is larger than {limits.CELL_BYTES // limits.MB} MB, the limit for a draft.")
    text = as_utf8(data, str(path), options.encoding).decode().strip()
    if not text:
        raise DataError(f"{path} is empty.")
    first, *rest = text.splitlines()
    title = first.strip("#* \t")
    # A first line that the next one merely continues is no title.
    if (
        title
        and len(title) <= LONGEST_TITLE
        and not title.endswith((".", ","))
        and not (rest and rest[0][:1].islower())
    ):
        return pl.DataFrame({"name": title, "description": "\n".join(rest).strip() or title})
    return pl.DataFrame({"description": text})


def _batch(graph: Graph, sheet: Sheet) -> Batch:
    ids = pl.Series("id", [DRAFT])
    subject = ids.to_frame().hstack(sheet.rows.properties)
    catalogue = requirements.catalogue_of(graph)
    stated = pl.concat([catalogue.clear(), subject], how="diagonal_relaxed").select(catalogue.columns)
    derived = requirements.derive_requirements(catalogue, stated)
    for message in unknown_codes(derived.unknown):
        note(message)
    books = books_of(graph, ids, sheet) if "literature" in sheet.rows.links else Batch()
    return replace(
        books,
        nodes={**books.nodes, SUBJECT: subject.join(derived.batch.nodes[SUBJECT], on="id", how="left")},
        edges={**books.edges, **links.plain_edges(ids, sheet.rows.links), **derived.batch.edges},
    )
