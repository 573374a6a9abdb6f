"""Tables in Neo4j, which fetch only the rows and columns that are asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from ...model import Match, narrow
from .books import Columns
from .names import MARK, ROW, quote, where
from .nodes import Nodes
from .values import DTYPES, or_absent, to_column

_NAME = "coalesce(toStringOrNull(n.name), toStringOrNull(n.title))"


class _Schema(Mapping[str, pl.DataType]):
    """Neo4j keeps no schema, so a column's type is looked up only when someone asks for it."""

    def __init__(self, table: ServerTable) -> None:
        self._table = table

    def __getitem__(self, name: str) -> pl.DataType:
        if (dtype := self._table.dtype(name)) is None:
            raise KeyError(name)
        return dtype

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.columns)

    def __len__(self) -> int:
        return len(self._table.columns)


class ServerTable(ABC):
    """`written` has the columns that simgraph wrote; `possible` the names that other properties may have."""

    fixed: tuple[str, str]
    identity: tuple[str, ...]

    def __init__(self, written: Columns, possible: Collection[str]) -> None:
        self.written = written
        self._dtypes = {name: DTYPES[dtype] for name, dtype in written.items()}
        self._dtypes.update(dict.fromkeys(self.fixed, pl.String()))
        self._possible = {name for name in possible if name not in self._dtypes and _is_column(name)}
        self._whole: pl.DataFrame | None = None

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return _Schema(self)

    @cached_property
    def columns(self) -> list[str]:
        found = self._possible.intersection(self._property_names()) if self._possible else ()
        return list(dict.fromkeys([*self.fixed, *self.written, *sorted(found)]))

    def dtype(self, name: str) -> pl.DataType | None:
        if name in self._possible and name not in self._dtypes:
            # Whoever asks for the type reads the column next, and then finds it fetched.
            column = self._all_rows([name])[name]
            if column.count():
                self._dtypes[name] = column.dtype
            else:
                self._possible.remove(name)
        return self._dtypes.get(name)

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        if columns is None and match is None:
            return self.with_origin()[self.columns]
        columns = self.columns if columns is None else list(columns)
        needed = columns if match is None else [*columns, match.column]
        if match is None or match.column not in self.fixed or self._has(needed):
            return narrow(self._all_rows(needed).lazy(), columns, match)
        return narrow(self._fetch(self._beyond_identity(needed), match).lazy(), columns, match)

    def with_origin(self) -> pl.DataFrame:
        """The whole table, with each row's internal id in `ROW`, and `MARK` null in the user's rows."""
        return self._all_rows([*self.columns, ROW, MARK])

    def _has(self, columns: Sequence[str]) -> bool:
        return self._whole is not None and set(columns) <= set(self._whole.columns)

    def _all_rows(self, columns: Sequence[str]) -> pl.DataFrame:
        if self._whole is None or not self._has(columns):
            self._whole = self._fetch(self._beyond_identity(columns), None)
        return self._whole

    def _beyond_identity(self, columns: Sequence[str]) -> list[str]:
        return [name for name in dict.fromkeys(columns) if name not in self.identity]

    def _typed(self, names: Sequence[str], lists: Sequence[list[Any]]) -> list[pl.Series]:
        return [
            to_column(name, each, self._dtypes.get(name)) for name, each in zip(names, lists, strict=True)
        ]

    @abstractmethod
    def _property_names(self) -> list[str]: ...

    @abstractmethod
    def _fetch(self, names: list[str], match: Match | None) -> pl.DataFrame:
        """The identity and these columns, for at least the rows that a match on a fixed column selects."""


class NodeTable(ServerTable):
    fixed, identity = ("id", "name"), ("id",)

    def __init__(self, nodes: Nodes, written: Columns, possible: Collection[str] = ()) -> None:
        super().__init__(written, possible)
        self.nodes = nodes

    @property
    def height(self) -> int:
        return self.nodes.count

    def _property_names(self) -> list[str]:
        cypher = (
            f"{self.nodes.scan()} WITH DISTINCT keys(n) AS names UNWIND names AS name RETURN collect(name)"
        )
        return self.nodes.connection.value(cypher, self.nodes.parameters)

    def _fetch(self, names: list[str], match: Match | None) -> pl.DataFrame:
        found = self.nodes.everyone if match is None else self._matching(match)
        if not (names := [name for name in names if name != ROW]):
            return found
        expressions = [_NAME if name == "name" else f"n.{quote(name)}" for name in names]
        rows, lists = self.nodes.fetch(found[ROW], expressions)
        found = found.join(pl.DataFrame([rows, *self._typed(names, lists)]), on=ROW)
        return found.with_columns(pl.col("name").fill_null(pl.col("id"))) if "name" in names else found

    def _matching(self, match: Match) -> pl.DataFrame:
        values = pl.Series(match.values, dtype=pl.String)
        found = self.nodes.locate(values)
        if match.column == "id":
            return found
        named = self.nodes.rows_where(f"{_NAME} IN $names", names=values.to_list())
        return pl.concat([found, self.nodes.identify(named).join(named.to_frame(), on=ROW)]).unique(ROW)


class End(NamedTuple):
    """One end of a table's edges: these nodes, but for those that have one of the labels in `without`."""

    nodes: Nodes
    without: tuple[str, ...] = ()

    def conditions(self, variable: str) -> list[str]:
        return [self.nodes.condition.format(variable), *(f"NOT {variable}:{quote(x)}" for x in self.without)]


class EdgeTable(ServerTable):
    """With `run`, only the edges of that run."""

    fixed = identity = ("source", "target")

    def __init__(
        self,
        source: End,
        type: str,
        target: End,
        written: Columns,
        possible: Collection[str] = (),
        run: str | None = None,
    ) -> None:
        super().__init__(written, possible)
        self._source, self._target, self._edge = source.nodes, target.nodes, f"-[r:{quote(type)}]->"
        self._connection = source.nodes.connection
        conditions = [*source.conditions("a"), *target.conditions("b"), "" if run is None else "r.run = $run"]
        self._where = where(*conditions)
        self._parameters = {**source.nodes.parameters, **target.nodes.parameters, "run": run}
        self._a, self._b = f"(a:{quote(source.nodes.label)})", f"(b:{quote(target.nodes.label)})"

    @property
    def height(self) -> int:
        return self._height

    @cached_property
    def _height(self) -> int:
        leaving, arriving, total = self._counts
        if not self._where and total in (leaving, arriving):
            return min(leaving, arriving)
        return self._over_all("RETURN count(r)")

    @cached_property
    def exists(self) -> bool:
        return self._over_all("WITH r LIMIT 1 RETURN count(r)") > 0

    @cached_property
    def _counts(self) -> list[int]:
        """The type's edges from the source label, to the target label, and in all: the server keeps these."""
        ends = ((self._a, "()"), ("()", self._b), ("()", "()"))
        calls = [
            f"CALL {{ MATCH {a}{self._edge}{b} RETURN count(r) AS c{n} }}" for n, (a, b) in enumerate(ends)
        ]
        return self._connection.rows(f"{' '.join(calls)} RETURN c0, c1, c2")[0]

    def _over_all(self, ending: str) -> Any:
        cypher = f"MATCH {self._a}{self._edge}{self._b} {self._where} {ending}"
        return self._connection.value(cypher, self._parameters)

    def _property_names(self) -> list[str]:
        return self._over_all("WITH DISTINCT keys(r) AS names UNWIND names AS name RETURN collect(name)")

    def _fetch(self, names: list[str], match: Match | None) -> pl.DataFrame:
        """Walks out from the nodes at one end. The far end's label is checked as its ids are looked up."""
        outward = self._source.count <= self._target.count if match is None else match.column == "source"
        near, far = (self._source, self._target) if outward else (self._target, self._source)
        near_end, far_end = self.fixed if outward else reversed(self.fixed)
        start, stop = "ab" if outward else "ba"
        anchors = near.everyone if match is None else near.locate(pl.Series(match.values, dtype=pl.String))
        near_rows, far_rows, *lists = self._connection.columns(
            anchors[ROW],
            f"MATCH ({start}) WHERE id({start}) = i MATCH (a){self._edge}(b) {self._where}",
            [
                "i",
                f"id({stop})",
                *("id(r)" if name == ROW else or_absent(f"r.{quote(name)}") for name in names),
            ],
            self._parameters,
            fan_out=self._counts[0 if outward else 1] / max(near.count, 1),
        )
        reached = pl.Series(far_end, far_rows, pl.Int64)
        ends = [
            _as_ids(pl.Series(near_end, near_rows, pl.Int64), anchors),
            _as_ids(reached, far.identify(reached.unique())),
        ]
        return pl.DataFrame([*ends, *self._typed(names, lists)]).drop_nulls(far_end)


def _as_ids(rows: pl.Series, known: pl.DataFrame) -> pl.Series:
    return rows.replace_strict(known[ROW], known["id"], default=None, return_dtype=pl.String)


def _is_column(name: str) -> bool:
    """Polars takes a name like `^x$` for a pattern, so no column can have it."""
    return not (name.startswith(MARK) or (name.startswith("^") and name.endswith("$")))
