"""Which subject a row is about. A subject's id is its code, with the faculty in front if two share it."""

from __future__ import annotations

from typing import NamedTuple

import polars as pl

from ...graph.model import Graph
from ..tables import InputTable

SUBJECT = "Subject"
QUALIFIED = pl.format("{}:{}", "faculty", "code")


class Identities(NamedTuple):
    rows: pl.DataFrame  # `id, code, faculty` for each row
    renamed: dict[str, str]


def stored_subjects(graph: Graph, **columns: pl.DataType) -> pl.DataFrame:
    """`id, code, faculty` and these columns, null where the graph lacks them."""
    schema = {**dict.fromkeys(("id", "code", "faculty"), pl.String()), **columns}
    if (table := graph.node_tables.get(SUBJECT)) is None:
        return pl.DataFrame(schema=schema)
    stored = table.read([name for name in schema if name in table.schema])
    return stored.select(
        (pl.col(name) if name in stored.columns else pl.lit(None)).cast(dtype, strict=False).alias(name)
        for name, dtype in schema.items()
    ).with_columns(pl.col("code").fill_null(pl.col("id")))


def identify(graph: Graph, properties: pl.DataFrame, table: InputTable) -> Identities:
    stored = stored_subjects(graph)
    rows = _keys(properties, stored)
    faculties = (
        pl.concat([stored.select("code", "faculty"), rows])
        .drop_nulls()
        .unique()
        .group_by("code")
        .agg(all="faculty")
    )
    # A row or a stored subject without a faculty is the one subject with that code, if there is just one.
    rows, stored = (_with_sole_faculty(each, faculties) for each in (rows, stored))
    unclear = (rows["shared"] & rows["faculty"].is_null()).arg_true()
    if len(unclear):
        code = rows["code"][unclear[0]]
        raise table.error(unclear[0], f"several faculties have the code {code}. Add a faculty column")
    new_id = pl.when("shared").then(QUALIFIED).otherwise("code").fill_null(pl.col("id"))
    moved = stored.filter("shared").select("id", new=new_id).filter(pl.col("id") != pl.col("new"))
    rows = rows.with_columns(id="code").select(new_id.alias("id"), "code", "faculty")
    return Identities(rows, dict(moved.iter_rows()))


def no_longer_shared(graph: Graph) -> dict[str, str]:
    """The subjects that can have their bare code back, since the other faculty's has gone."""
    alone = stored_subjects(graph).filter(pl.col("code").is_unique(), pl.col("id") == QUALIFIED)
    return dict(alone.select("id", "code").iter_rows())


def _keys(properties: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """`code, faculty`, where a code such as `FI:PV110` holds its own faculty or that of a stored subject."""
    faculty = pl.col("faculty") if "faculty" in properties.columns else pl.lit(None, pl.String)
    rows = properties.select("code", faculty=faculty)
    rows = rows.with_columns(
        pl.col("code").str.strip_prefix(pl.col("faculty") + ":").fill_null(pl.col("code"))
    )
    known = stored.drop_nulls("faculty").select(
        QUALIFIED.alias("code"), own_code="code", own_faculty="faculty"
    )
    rows = rows.join(known.unique("code"), on="code", how="left", maintain_order="left")
    return rows.select(code=pl.coalesce("own_code", "code"), faculty=pl.coalesce("own_faculty", "faculty"))


def _with_sole_faculty(subjects: pl.DataFrame, faculties: pl.DataFrame) -> pl.DataFrame:
    subjects = subjects.join(faculties, on="code", how="left", maintain_order="left")
    shared = (pl.col("all").list.len() > 1).fill_null(False)
    sole = pl.when(~shared).then(pl.col("all").list.first())
    return subjects.with_columns(pl.col("faculty").fill_null(sole), shared=shared).drop("all")
