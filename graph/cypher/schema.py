"""How a graph lies in Ladybug: one table of all nodes, and a table for each type of edge.

Every row has its number `k` and its label or type `t`. Tables and columns have made-up names (`e0`, `p0`),
since Ladybug ignores case and reserves many words. A property has a column for each type of its values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from .layout import Layout, Part

# Ladybug's names for the types that are copied. Lists are not.
TYPES: dict[pl.DataType, str] = {
    pl.Boolean(): "BOOL",
    pl.Int64(): "INT64",
    pl.Float64(): "DOUBLE",
    pl.String(): "STRING",
}
Property = tuple[str, pl.DataType]


class Schema:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.tables = {name: f"e{i}" for i, name in enumerate(sorted({part.name for part in layout.edges}))}
        self.columns = {each: f"p{i}" for i, each in enumerate(_properties(layout.parts))}

    def fill_statements(self, folder: Path) -> Iterator[str]:
        """Statements to run in the folder, where this puts their files."""
        nodes = self.layout.nodes
        yield f"CREATE NODE TABLE nodes({self._declared(nodes)}, PRIMARY KEY (k))"
        yield from self._copy(folder, "nodes", nodes)
        for name, table in self.tables.items():
            parts = [part for part in self.layout.edges if part.name == name]
            yield f"CREATE REL TABLE {table}(FROM nodes TO nodes, {self._declared(parts)})"
            yield from self._copy(folder, table, parts)

    def _declared(self, parts: Sequence[Part]) -> str:
        columns = [f"{self.columns[each]} {TYPES[each[1]]}" for each in _properties(parts)]
        return ", ".join(["k INT64", "t STRING", *columns])

    def _copy(self, folder: Path, table: str, parts: Sequence[Part]) -> Iterator[str]:
        if frames := [self._rows(part, _properties(parts)) for part in parts if part.table.height]:
            pl.concat(frames).write_parquet(folder / f"{table}.parquet", compression="snappy")
            yield f"COPY {table} FROM '{table}.parquet'"

    def _rows(self, part: Part, properties: Sequence[Property]) -> pl.DataFrame:
        ends = {
            f"end{side}": pl.Series(part.end_rows[side], dtype=pl.Int64) + nodes.first_key
            for side, nodes in enumerate(part.ends or ())
        }
        cells = {
            self.columns[key, dtype]: part.column(key)
            if part.properties.get(key) == dtype
            else pl.lit(None, dtype)
            for key, dtype in properties
        }
        keys = pl.int_range(part.first_key, part.first_key + part.table.height, dtype=pl.Int64, eager=True)
        return pl.DataFrame({**ends, "k": keys}).with_columns(t=pl.lit(part.name), **cells)


def _properties(parts: Sequence[Part]) -> list[Property]:
    return sorted({each for part in parts for each in part.properties.items() if each[1] in TYPES}, key=repr)
