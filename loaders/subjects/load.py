"""Loads a catalogue of subjects."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path

import polars as pl

from ...graph import reporting
from ...graph.errors import DataError
from ...graph.merge import Batch, Draft, EdgeRows, merge
from ...graph.model import Graph
from ...graph.stores.base import Store
from ..domain import read_domain
from ..summary import Summary
from ..tables import InputTable, ReadOptions, Source
from . import links, requirements
from .identity import SUBJECT, identify, no_longer_shared, stored_subjects
from .sources import Sheet, read_sheets

EXAMPLES_SHOWN = 10
KINDS = (
    *(links.TAUGHT_BY, links.SUPERVISED_BY, links.USES, links.WRITTEN_BY, links.IN_FIELD),
    *(requirements.RESTRICTED_TO, requirements.REQUIRES, requirements.EXCLUDES),
)


def load_subjects(
    store: Store,
    sources: Source | Sequence[Source],
    mapping: Mapping[str, str] | None = None,
    replace: bool = False,
    options: ReadOptions | None = None,
) -> Summary:
    """Loads tables, frames, saved pages, folders of them, or the pages at URLs: all of them or none.

    `mapping` is {role: column} for columns with unusual names. A later source overrides an earlier one.
    With `replace`, subjects that the sources lack are dropped.
    """
    sources = [sources] if isinstance(sources, str | Path | pl.DataFrame) else list(sources)
    if not sources:
        raise DataError("Name at least one file or address to load.")
    with reporting.task("Reading subjects"):
        sheets = read_sheets(sources, mapping, options)
    summary = Summary()

    def plan(before: Graph) -> Graph:
        graph = _loaded(before, sheets, replace)
        catalogue = requirements.catalogue_of(graph)
        derived = requirements.derive_requirements(catalogue, catalogue)
        summary.notes = unknown_codes(derived.unknown)
        graph = merge(graph, changed(derived.batch, domain=read_domain("subjects")))
        summary.record(before, graph, Batch(edges=dict.fromkeys(KINDS, EdgeRows(pl.DataFrame()))))
        return graph

    with reporting.task("Linking subjects"):
        store.update(plan)
    for sheet in sheets:
        summary.add_table(_as_written(sheet.table), sheet.columns)
    for message in summary.notes:
        reporting.note(message)
    return summary


def _as_written(table: InputTable) -> InputTable:
    """Without the empty columns that stand for the sections which no page has."""
    if table.unit != "page":
        return table
    return changed(table, cells=pl.DataFrame([column for column in table.cells if column.count()]))


def _loaded(graph: Graph, sheets: list[Sheet], replace: bool) -> Graph:
    loaded = pl.Series(dtype=pl.String)
    for sheet in sheets:
        keys, renamed = identify(graph, sheet.rows.properties, sheet.table)
        ids = keys["id"]
        subjects = _named(_once_each(sheet.rows.properties.with_columns(keys)), graph, renamed)
        sheet.table.report(ids.is_duplicated(), "the same subject more than once; the rows were combined")
        edges = links.plain_edges(ids, sheet.rows.links)
        graph = merge(graph, Batch({SUBJECT: subjects}, edges, renamed={SUBJECT: renamed}))
        loaded = pl.concat([loaded.replace(renamed), ids])
        if replace and sheet is sheets[-1]:
            graph = _only(graph, loaded)
        if "literature" in sheet.rows.links:
            graph = merge(graph, books_of(graph, ids, sheet))
    return merge(graph, Batch(renamed={SUBJECT: no_longer_shared(graph)}))


def books_of(graph: Graph, ids: pl.Series, sheet: Sheet) -> Batch:
    """The books that the sheet cites. Its entries that are no books are reported."""
    lists = sheet.rows.links["literature"]
    batch, remarks = links.literature(graph, ids, links.entries(ids, lists))
    if remarks:
        rows = lists.list.eval(pl.element().is_in(remarks)).list.any().fill_null(False)
        sheet.table.report(
            rows, f"literature that is a remark or a link was left out, such as '{remarks[-1][:60]}'"
        )
    return batch


def unknown_codes(named: pl.DataFrame) -> list[str]:
    """The note on codes that prerequisites name and the catalogue lacks, if there are any."""
    codes = named["target"].unique().sort()
    if codes.is_empty():
        return []
    more = f" and {len(codes) - EXAMPLES_SHOWN:,} more" if len(codes) > EXAMPLES_SHOWN else ""
    count = "1 code" if len(codes) == 1 else f"{len(codes):,} codes"
    shown = ", ".join(codes[:EXAMPLES_SHOWN]) + more
    return [f"Not in the catalogue: {count} in prerequisites or exclusions ({shown})."]


def _once_each(subjects: pl.DataFrame) -> pl.DataFrame:
    """Where a subject's rows disagree, the longest text or the greatest number holds, in any row order."""
    if subjects["id"].is_unique().all():
        return subjects

    merged = subjects.select("id").unique()
    for name, dtype in subjects.drop("id").schema.items():
        value = pl.col(name).cast(pl.List(pl.String)).list.join(" ") if dtype == pl.List else pl.col(name)
        order = [value.str.len_chars(), value] if dtype in (pl.String, pl.List) else [value]
        fullest = subjects.select("id", name).sort(order).unique("id", keep="last")
        merged = merged.join(fullest, on="id")
    return merged


def _named(subjects: pl.DataFrame, graph: Graph, renamed: Mapping[str, str]) -> pl.DataFrame:
    """A subject without a name goes by its code, which unlike its id does not depend on other faculties."""
    if "name" not in subjects.columns:
        stored = stored_subjects(graph, name=pl.String()).select(pl.col("id").replace(renamed), "name")
        subjects = subjects.join(stored, on="id", how="left")
    return subjects.with_columns(pl.col("name").fill_null(pl.col("code")))


def _only(graph: Graph, ids: pl.Series) -> Graph:
    draft = Draft(graph)
    stored = stored_subjects(graph)["id"]
    draft.drop(SUBJECT, stored.filter(~stored.is_in(ids.implode())))
    return draft.finish({})
