"""Writes a graph as the Parquet files and the statements that fill Ladybug with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from .dialect.values import Type
from .layout import NO_EDGES, Column, Layout, Part, both_ways

_DTYPES = {"boolean": pl.Boolean, "integer": pl.Int64, "float": pl.Float64, "text": pl.String}


def fill_statements(layout: Layout, folder: Path) -> Iterator[str]:
    """Statements to run in the folder, where this puts their files."""

    def copy(table: str, frames: Sequence[pl.LazyFrame]) -> Iterator[str]:
        if frames and (rows := pl.concat(frames).collect()).height:
            rows.write_parquet(folder / f"{table}.parquet", compression="snappy")
            yield f"COPY {table} FROM '{table}.parquet'"

    @cache
    def keys(part: Part) -> pl.LazyFrame:
        return part.table.read(["id"]).lazy().select("id", key=_numbers(part))

    def with_ends(part: Part, columns: Sequence[Column]) -> pl.LazyFrame:
        rows = part.table.read().lazy().select("source", "target", *_cells(part, columns))
        for end, nodes in zip(("source", "target"), part.ends or (), strict=True):
            rows = rows.join(keys(nodes), left_on=end, right_on="id").with_columns(pl.col("key").alias(end))
            rows = rows.drop("key")
        return rows

    columns = layout.columns_in(layout.nodes)
    yield f"CREATE NODE TABLE nodes({_declared(columns)}, PRIMARY KEY (k))"
    yield from copy(
        "nodes", [part.table.read().lazy().select(_cells(part, columns)) for part in layout.nodes]
    )
    yield f"CREATE REL TABLE {NO_EDGES}(FROM nodes TO nodes, {_declared([])})"
    has_loops = any(part.has_loops for part in layout.edges)
    for name, table in layout.edge_tables.items():
        parts = [part for part in layout.edges if part.name == name]
        columns = layout.columns_in(parts)
        forward = [with_ends(part, columns) for part in parts]
        tables = {table: forward}
        if has_loops:
            tables[both_ways(table)] = forward + [_reversed(rows) for rows in forward]
        for each, frames in tables.items():
            yield f"CREATE REL TABLE {each}(FROM nodes TO nodes, {_declared(columns)})"
            yield from copy(each, frames)


def _reversed(edges: pl.LazyFrame) -> pl.LazyFrame:
    return edges.filter(pl.col("source") != pl.col("target")).with_columns(source="target", target="source")


def _declared(columns: Sequence[Column]) -> str:
    return ", ".join(["k INT64", "t STRING", *(f"{each.code} {each.type.code}" for each in columns)])


def _numbers(part: Part) -> pl.Expr:
    return pl.int_range(pl.len(), dtype=pl.Int64) + part.first_key


def _cells(part: Part, columns: Sequence[Column]) -> list[pl.Expr]:
    def cell(column: Column) -> pl.Expr:
        if part.properties.get(column.key) != column.type:
            return pl.lit(None)
        if part.run and column.key == "run":
            return pl.lit(part.run)
        return pl.nth(list(part.table.schema).index(column.key))  # pl.col would read `^a$` as a pattern.

    cells = [cell(each).cast(_dtype(each.type)).alias(each.code) for each in columns]
    return [_numbers(part).alias("k"), pl.lit(part.name).alias("t"), *cells]


def _dtype(of: Type) -> Any:
    return pl.List(_dtype(of.element)) if of.kind == "list" else _DTYPES[of.kind]
