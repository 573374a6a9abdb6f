"""Writes a label's new scoring or clustering, and clears an earlier one."""

from __future__ import annotations

import json
from collections.abc import Callable

import polars as pl

from ...model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, Clustering, Scoring
from .books import Run
from .connection import Connection
from .names import MARK, ROW, has_users_label, quote
from .statements import EDGE, create_edges, create_nodes, delete, set_properties, with_rows
from .values import describe, storable
from .writer import Writer, heap_bytes

Locate = Callable[[str, pl.Series], pl.DataFrame]

_OLD_COMMUNITIES = f"MATCH (old:{COMMUNITY} {{{MARK}: $label, run: $run}})"
_ANNOTATED = f"""
WHERE {has_users_label("old")} OR any(name IN keys(old) WHERE NOT name IN $columns)
   OR EXISTS {{ (old)-[r]-() WHERE type(r) <> '{IN_COMMUNITY}' OR NOT coalesce(r.run = $run, false) }}
"""
# An old community that the user has added to takes the place of the new one with its id ...
_HAND_OVER = f"""
{_OLD_COMMUNITIES} {_ANNOTATED}
MATCH (new:{COMMUNITY} {{{MARK}: $label, run: $heir, id: old.id}})
WITH old, new, properties(new) AS described,
     [(member)-[:{IN_COMMUNITY} {{run: $heir}}]->(new) | member] AS members
DETACH DELETE new
SET old += described
FOREACH (member IN members | CREATE (member)-[:{IN_COMMUNITY} {{run: $heir}}]->(old))
"""
# ... or else stays, under a label that no query for communities finds.
_RETIRE = f"{_OLD_COMMUNITIES} {_ANNOTATED} REMOVE old:{COMMUNITY} SET old:SimgraphFormerCommunity"


class NewResult:
    def __init__(self, label: str, result: Scoring | Clustering) -> None:
        is_scoring = isinstance(result, Scoring)
        names = ["pairs"] if is_scoring else ["members", "communities"]
        self._frames = {name: storable(getattr(result, name).read()) for name in names}
        self.run = Run(
            label=label,
            kind="scoring" if is_scoring else "clustering",
            run=result.run,
            outdated=result.outdated,
            settings=json.dumps(result.settings),
            tables=json.dumps({name: describe(frame) for name, frame in self._frames.items()}),
            edges=self._frames[names[0]].height,
        )

    @property
    def heap_bytes(self) -> int:
        return sum(heap_bytes(frame.height, frame) for frame in self._frames.values())

    def write(self, writer: Writer, locate: Locate) -> None:
        """Writes beside whatever is there."""
        label, run = self.run.label, {"run": self.run.run}
        if self.run.kind == "scoring":
            create_edges(writer, (label, SIMILAR_TO, label), self._pairs(locate), run)
            return
        members = self._frames["members"]
        communities = create_nodes(writer, COMMUNITY, self._frames["communities"], {MARK: label, **run})
        members = with_rows(members, locate(label, members["source"]), communities)
        create_edges(writer, (label, IN_COMMUNITY, COMMUNITY), members, run)

    def replace(self, writer: Writer, locate: Locate, connection: Connection, old: Run) -> None:
        """Within one transaction. A pair that stays keeps its edge, which costs less than making it anew."""
        if self.run.kind != "scoring" or self.run.tables != old.tables:
            self.write(writer, locate)
            clear(writer, connection, old, heir=self.run)
            return
        ends, pairs, stored = ["source", "target"], self._pairs(locate), _edges_of(connection, old)
        staying = pairs.join(stored.unique(ends), on=ends).sort(ROW)
        gone = stored.join(staying, on=ROW, how="anti")[ROW]
        delete(writer, EDGE, gone, "x.run = $run", run=old.run)
        set_properties(
            writer,
            EDGE,
            staying.drop(ends).with_columns(run=pl.lit(self.run.run)),
            "x.run = $run",
            run=old.run,
        )
        kind = (old.label, SIMILAR_TO, old.label)
        create_edges(writer, kind, pairs.join(stored, on=ends, how="anti"), {"run": self.run.run})

    def _pairs(self, locate: Locate) -> pl.DataFrame:
        pairs = self._frames["pairs"]
        nodes = locate(self.run.label, pl.concat([pairs["source"], pairs["target"]]))
        return with_rows(pairs, nodes, nodes)


def clear(writer: Writer, connection: Connection, old: Run, heir: Run | None) -> None:
    """Deletes a run. Its edges are known by their `run`, which no edge of the user's has."""
    rows = _edges_of(connection, old)[ROW]
    if old.kind == "scoring":
        delete(writer, EDGE, rows, "x.run = $run", run=old.run)
        return
    given = {"label": old.label, "run": old.run, "columns": [*old.columns("communities"), MARK, "run"]}
    if heir is not None:
        writer.run(_HAND_OVER, heir=heir.run, **given)
    writer.run(_RETIRE, **given)
    delete(writer, EDGE, rows, "x.run = $run", run=old.run)
    communities = writer.run(f"{_OLD_COMMUNITIES} RETURN collect(id(old))", **given)[0][0]
    writer.each("MATCH (x) WHERE id(x) = $rows[i] DELETE x", {"rows": pl.Series(communities, dtype=pl.Int64)})


def _edges_of(connection: Connection, run: Run) -> pl.DataFrame:
    """The internal ids of a run's edges and of their ends."""
    edge_type = SIMILAR_TO if run.kind == "scoring" else IN_COMMUNITY
    found = pl.DataFrame()
    # Edges are missed from the label only where the user has taken it off a node; then all are searched.
    for start in (f"a:{quote(run.label)}", "a"):
        starts = connection.value(
            f"MATCH ({start})-[:{edge_type} {{run: $run}}]->() RETURN collect(DISTINCT id(a))"
            if start == "a"
            else f"MATCH ({start}) RETURN collect(id(a))",
            {"run": run.run},
        )
        columns = connection.columns(
            pl.Series(starts, dtype=pl.Int64),
            f"MATCH (a) WHERE id(a) = i MATCH (a)-[r:{edge_type}]->(b) WHERE r.run = $run",
            ["id(r)", "i", "id(b)"],
            {"run": run.run},
            fan_out=run.edges / max(len(starts), 1),
        )
        found = pl.DataFrame(columns, dict.fromkeys([ROW, "source", "target"], pl.Int64), orient="col")
        if found.height >= run.edges:
            break
    return found
