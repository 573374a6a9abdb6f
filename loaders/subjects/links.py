"""The edges from subjects to people, fields and books."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from ...graph.merge import Batch, EdgeRows
from ...graph.model import EdgeKind, Graph
from .books import identify_books
from .citations import parse_citation
from .identity import SUBJECT
from .people import ROLE_WEIGHTS

TAUGHT_BY = EdgeKind(SUBJECT, "TAUGHT_BY", "Teacher")
SUPERVISED_BY = EdgeKind(SUBJECT, "SUPERVISED_BY", "Teacher")
IN_FIELD = EdgeKind(SUBJECT, "IN_FIELD", "Field")
USES = EdgeKind(SUBJECT, "USES", "Literature")
WRITTEN_BY = EdgeKind("Literature", "WRITTEN_BY", "Author")
DEPENDENT = frozenset({"Teacher", "Field", "Literature", "Author"})


def entries(ids: pl.Series, lists: pl.Series) -> pl.DataFrame:
    """`source, target`: a row for each entry of each subject's list."""
    return pl.DataFrame({"source": ids, "target": lists}).explode(
        "target", empty_as_null=False, keep_nulls=False
    )


def plain_edges(ids: pl.Series, links: Mapping[str, pl.Series]) -> dict[EdgeKind, EdgeRows]:
    """The edges to people and fields. Someone who is listed twice keeps the weightier role."""
    frames = {}
    if "teachers" in links:
        teachers = _people(ids, links["teachers"])
        frames[TAUGHT_BY] = teachers.sort("weight", "role").unique(["source", "target"], keep="last")
    if "supervisors" in links:
        frames[SUPERVISED_BY] = _people(ids, links["supervisors"])["source", "target"].unique()
    if "fields" in links:
        frames[IN_FIELD] = entries(ids, links["fields"]).unique()
    return {kind: EdgeRows(frame, complete_for=ids) for kind, frame in frames.items()}


def _people(ids: pl.Series, lists: pl.Series) -> pl.DataFrame:
    name_and_role = pl.col("target").str.split_exact("\n", 1).struct
    people = entries(ids, lists).with_columns(
        target=name_and_role[0], role=name_and_role[1].replace("", None)
    )
    weight = pl.col("role").replace_strict(ROLE_WEIGHTS, default=1.0, return_dtype=pl.Float64)
    return people.with_columns(weight=weight)


def literature(graph: Graph, ids: pl.Series, cited: pl.DataFrame) -> tuple[Batch, list[str]]:
    """The books of the whole graph once these subjects cite `cited`, and the entries that are no books."""
    stored = _stored_citations(graph).filter(~pl.col("source").is_in(ids.implode()))
    cited = pl.concat([stored, cited]).rename({"target": "citation"})
    parsed = {text: parse_citation(text) for text in cited["citation"].unique()}
    found = identify_books({text: citation for text, citation in parsed.items() if citation})
    uses = cited.join(found.ids, on="citation").group_by("source", "target")
    batch = Batch(
        nodes={"Literature": found.books, "Author": found.authors},
        edges={
            USES: EdgeRows(
                uses.agg(citations=pl.col("citation").unique().sort()),
                complete_for=pl.concat([ids, stored["source"]]),
            ),
            WRITTEN_BY: EdgeRows(found.written_by, complete_for=found.books["id"]),
        },
        dependent=DEPENDENT,
    )
    return batch, sorted(text for text, citation in parsed.items() if not citation)


def _stored_citations(graph: Graph) -> pl.DataFrame:
    if USES not in graph.edge_tables or "citations" not in graph.edge_tables[USES].schema:
        return pl.DataFrame(schema={"source": pl.String, "target": pl.String})
    uses = graph.edges(USES, ["source", "citations"])
    return entries(uses["source"], uses["citations"])
