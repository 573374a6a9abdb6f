"""Writes the nodes and edges in which a planned graph differs from the stored one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from ...errors import DataError
from ...model import IN_COMMUNITY, SIMILAR_TO, EdgeKind, Graph, Table
from .books import Columns
from .difference import Difference, compare, users_own
from .names import MARK, OWN_PREFIX, ROW, has_users_label, quote
from .statements import EDGE, NODE, create_edges, create_nodes, delete, set_properties, with_rows
from .survey import ServerGraph, Survey
from .tables import ServerTable
from .writer import Writer

# Neo4j's index keys end a little above this.
MAX_ID_BYTES = 8000
_OURS = f"x.{MARK} IS NOT NULL"
_OUR_RESULT = f"type(r) IN ['{SIMILAR_TO}', '{IN_COMMUNITY}'] AND coalesce(r.run IN $runs, false)"
_OUR_EDGE = f"(r.{MARK} IS NOT NULL OR ({_OUR_RESULT}))"


class DataChange:
    """Making one refuses whatever would harm the user's own data, before anything is written."""

    def __init__(self, survey: Survey, planned: Graph) -> None:
        self._survey = survey
        self._runs = [run.run for run in survey.books.runs.values()]
        self._created: dict[str, pl.DataFrame] = {}
        focus = planned.focus if isinstance(planned, ServerGraph) and planned.survey is survey else ()
        self.nodes: dict[str, Difference] = _differences(survey.node_tables, planned.node_tables)
        self.edges: dict[EdgeKind, Difference] = _differences(survey.edge_tables(focus), planned.edge_tables)
        for label, difference in self.nodes.items():
            _refuse_unstorable(label, difference.created)
            self._refuse_attached(label, difference.deleted)

    @property
    def heap_bytes(self) -> int:
        return sum(each.heap_bytes for each in (*self.nodes.values(), *self.edges.values()))

    @property
    def written(self) -> dict[str, Columns]:
        return {str(name): each.written for name, each in (*self.nodes.items(), *self.edges.items())}

    @property
    def labels(self) -> set[str]:
        return {*self.nodes, *(label for kind in self.edges for label in (kind.source, kind.target))}

    def write(self, writer: Writer) -> None:
        for difference in self.edges.values():
            delete(writer, EDGE, difference.deleted, _OURS)
        for label, difference in self.nodes.items():
            # No DETACH: an edge that the user has added since the check makes the commit fail.
            detach = f"{NODE} AND {_OURS} MATCH (x)-[r]-() WHERE {_OUR_EDGE} DELETE r"
            writer.each(detach, {"rows": difference.deleted}, runs=self._runs)
            delete(writer, NODE, difference.deleted, _OURS)
            for values in difference.updated:
                set_properties(writer, NODE, values, _OURS)
            self._created[label] = create_nodes(writer, label, difference.created, {MARK: True})
        for kind, difference in self.edges.items():
            for values in difference.updated:
                set_properties(writer, EDGE, values, _OURS)
            if not (new := difference.created).is_empty():
                ends = self.locate(kind.source, new["source"]), self.locate(kind.target, new["target"])
                create_edges(writer, kind, with_rows(new, *ends), {MARK: True})

    def locate(self, label: str, ids: pl.Series) -> pl.DataFrame:
        """`ROW` and `id` of at least these nodes, including those that were just created."""
        created = self._created.get(label, pl.DataFrame(schema={ROW: pl.Int64, "id": pl.String}))
        ids = ids.unique()
        if (older := ids.filter(~ids.is_in(created["id"].implode()))).is_empty():
            return created
        return pl.concat([created, self._survey.nodes(label).locate(older)])

    def _refuse_attached(self, label: str, rows: pl.Series) -> None:
        their_edge = f"head([(n)-[r]-() WHERE NOT {_OUR_EDGE} | 'the ' + type(r) + ' edge'])"
        what = f"CASE WHEN {has_users_label('n')} THEN 'a label' ELSE {their_edge} END"
        match = f"MATCH (n:{quote(label)}) WHERE id(n) = i WITH n, {what} AS what WHERE what IS NOT NULL"
        found = self._survey.connection.columns(rows, match, ["[toString(n.id), what]"], {"runs": self._runs})
        for node_id, attached in sorted(found[0]):
            raise users_own(f"{attached} of {label} {node_id}")


def _differences(stored: Mapping[Any, ServerTable], planned: Mapping[Any, Table]) -> dict[Any, Difference]:
    differences = {}
    for name in sorted({*stored, *planned}):
        if planned.get(name) is not stored.get(name):
            rows = (
                planned[name].read() if name in planned else stored[name].read()[list(stored[name].fixed)][:0]
            )
            differences[name] = compare(str(name), stored.get(name), rows)
    return differences


def _refuse_unstorable(label: str, created: pl.DataFrame) -> None:
    if label.startswith(OWN_PREFIX):
        raise DataError(f"Labels that start with {OWN_PREFIX} are reserved. Load {label} under another name.")
    for node_id in created["id"].filter(created["id"].str.len_bytes() > MAX_ID_BYTES):
        raise DataError(
            f"The {label} id '{node_id[:30]}…' is longer than the {MAX_ID_BYTES} bytes Neo4j indexes."
        )
