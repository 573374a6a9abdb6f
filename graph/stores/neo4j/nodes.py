"""A label's nodes, and the text id that each of them goes by."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import polars as pl

from ...reporting import note
from .connection import Connection
from .names import MARK, ROW, quote, where
from .values import or_absent, to_column

# Up to this many nodes, reading every id costs less than asking twice.
FEW_NODES = 20_000


class Nodes:
    """Maps Neo4j's internal ids to text ids and back, in frames of `ROW` and `id`.

    A node that simgraph wrote goes by its `id`. Any other goes by the first of `keys` that it has, or
    by its element id where it has none or shares the value. `condition` narrows the label, on `{0}`.
    """

    def __init__(
        self,
        connection: Connection,
        label: str,
        keys: Sequence[str] = (),
        condition: str = "",
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        self.connection, self.label, self.condition = connection, label, condition
        self.parameters = dict(parameters or {})
        self._keys = list(dict.fromkeys([*keys, "id"]))
        self._noted = False

    def scan(self, *conditions: str) -> str:
        return f"MATCH (n:{quote(self.label)}) {where(self.condition.format('n'), *conditions)}"

    def rows_where(self, condition: str = "", **parameters: Any) -> pl.Series:
        cypher = f"{self.scan(condition)} RETURN collect(id(n))"
        return pl.Series(ROW, self.connection.value(cypher, {**self.parameters, **parameters}), pl.Int64)

    def fetch(self, rows: pl.Series, expressions: Sequence[str]) -> tuple[pl.Series, list[list[Any]]]:
        """Those of the rows that are among these nodes, and the values of expressions on `n` for them."""
        match = f"MATCH (n) {where('id(n) = i', f'n:{quote(self.label)}', self.condition.format('n'))}"
        wanted = ["i", *map(or_absent, expressions)]
        found, *values = self.connection.columns(rows, match, wanted, self.parameters)
        return pl.Series(ROW, found, pl.Int64), values

    @cached_property
    def count(self) -> int:
        return self.connection.value(f"{self.scan()} RETURN count(n)", self.parameters)

    @cached_property
    def everyone(self) -> pl.DataFrame:
        return self._made_unique(self._keyed(self.rows_where()))

    def identify(self, rows: pl.Series) -> pl.DataFrame:
        """At least those of these distinct rows that are among the nodes."""
        if self._cheaper_whole(len(rows)):
            return self.everyone
        keyed = self._keyed(rows)
        namesakes = self._keyed(self._rows_with_key(keyed["id"].drop_nulls()))
        return self._made_unique(pl.concat([keyed, namesakes]).unique(ROW))

    def locate(self, ids: pl.Series) -> pl.DataFrame:
        """The nodes that have one of these ids."""
        ids = ids.unique()
        if self._cheaper_whole(len(ids)):
            known = self.everyone
        else:
            elements = ids.filter(ids.str.contains(r"^\d+:[0-9a-f-]{36}:\d+$")).to_list()
            by_element = [self.rows_where("elementId(n) IN $ids", ids=elements)] if elements else []
            known = self.identify(pl.concat([self._rows_with_key(ids), *by_element]).unique())
        return known.filter(pl.col("id").is_in(ids.implode()))

    def _cheaper_whole(self, wanted: int) -> bool:
        return "everyone" in vars(self) or self.count <= max(FEW_NODES, 4 * wanted)

    def _rows_with_key(self, texts: pl.Series) -> pl.Series:
        # Comparing the property itself, not its text, lets the server use an index.
        numbers = [texts.cast(dtype, strict=False).drop_nulls().to_list() for dtype in (pl.Int64, pl.Float64)]
        condition = " OR ".join(f"n.{quote(key)} IN $values" for key in self._keys)
        values = [*texts, *numbers[0], *numbers[1]]
        return self.rows_where(condition, values=values) if values else pl.Series(ROW, [], pl.Int64)

    def _keyed(self, rows: pl.Series) -> pl.DataFrame:
        key = f"coalesce({', '.join(f'n.{quote(key)}' for key in self._keys)})"
        if len(self._keys) > 1:
            key = f"CASE WHEN n.{MARK} IS NULL THEN {key} ELSE n.id END"
        found, (ids,) = self.fetch(rows, [f"toStringOrNull({key})"])
        return pl.DataFrame([found, to_column("id", ids)])

    def _made_unique(self, keyed: pl.DataFrame) -> pl.DataFrame:
        is_unclear = keyed["id"].is_null() | keyed["id"].is_duplicated()
        if not is_unclear.any():
            return keyed
        rows, (elements, ours) = self.fetch(
            keyed[ROW].filter(is_unclear), ["elementId(n)", f"n.{MARK} IS NOT NULL"]
        )
        unclear = pl.DataFrame([rows, to_column("element", elements), to_column("ours", ours, pl.Boolean())])
        unclear = unclear.join(keyed, on=ROW).sort("ours", ROW, descending=[True, False])
        keeps_id = pl.col("ours") & pl.col("id").is_first_distinct() & pl.col("id").is_not_null()
        if keyed["id"].count() and not self._noted:
            self._noted = True
            note(
                f"Some {self.label} nodes have no {self._keys[0]}, or share one, and go by their "
                "element ids. Choose another property with --key."
            )
        renamed = unclear.select(ROW, id=pl.when(keeps_id).then("id").otherwise("element"))
        return pl.concat([keyed.filter(~is_unclear), renamed])
