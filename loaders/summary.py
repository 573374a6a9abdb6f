"""What a load reports: how each column was read, what the files held, and what was left out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from ..graph import reporting
from ..graph.merge import Batch, merge
from ..graph.model import EdgeKind, Graph
from ..graph.stores.base import Store
from .tables import InputTable


@dataclass
class FileSummary:
    origin: str
    rows: int
    # {column: what it was read as}, with None for a column that was not used.
    columns: dict[str, str | None]

    def __str__(self) -> str:
        read_as: dict[str, list[str]] = {}
        for name, role in self.columns.items():
            read_as.setdefault(role or "not used", []).append(name)
        width = max((len(names[0]) for names in read_as.values() if len(names) == 1), default=0)
        lines = [f"Read {self.origin}: {self.rows:,} row{'s' * (self.rows != 1)}"]
        unused = read_as.pop("not used", None)
        for role, names in read_as.items():
            span = names[0] if len(names) == 1 else f"{names[0]} … {names[-1]}"
            lines.append(f"  {span:{width}}  -> {role}")
        if unused:
            lines.append(f"  not used: {', '.join(unused)}")
        return "\n".join(lines)


@dataclass
class Summary:
    files: list[FileSummary] = field(default_factory=list)
    # Skipped rows and the like. `save` also passes them to `reporting.note`.
    notes: list[str] = field(default_factory=list)
    # How many the graph has after the load, for the labels and kinds of edge that the load touched.
    nodes: dict[str, int] = field(default_factory=dict)
    edges: dict[EdgeKind, int] = field(default_factory=dict)
    changed: bool = False

    def add_table(self, table: InputTable, columns: Mapping[str, str]) -> None:
        """Records a table once it has been read through, with its notes.

        `columns` is {role: column}. Columns that share a role are told apart as `role: part`.
        """
        roles = {
            name: ", ".join(role.partition(": ")[0] for role, column in columns.items() if column == name)
            or None
            for name in table.columns
        }
        self.files.append(FileSummary(table.origin, table.height, roles))
        self.notes += table.notes

    def note_undescribed(self, mentioned: pl.Series, described: pl.Series, nouns: str) -> None:
        """Notes the ids that edges have and the table of their nodes lacks, as when the two do not match."""
        absent = mentioned.filter(~mentioned.is_in(described.implode())).unique()
        if len(absent):
            examples = ", ".join(absent.bottom_k(3).sort().str.head(60))
            self.notes.append(
                f"Not in the table of {nouns}, and loaded by id alone: {len(absent):,} ({examples})."
            )

    def save(self, store: Store, batch: Batch, replace: bool = False) -> Summary:
        """Merges the batch into the store, and completes the summary."""

        def plan(graph: Graph) -> Graph:
            merged = merge(graph, batch, replace)
            self.record(graph, merged, batch)
            return merged

        with reporting.task("Storing the graph"):
            store.update(plan)
        for message in self.notes:
            reporting.note(message)
        return self

    def record(self, before: Graph, after: Graph, batch: Batch) -> None:
        labels = [*batch.nodes, *(end for kind in batch.edges for end in (kind.source, kind.target))]
        self.nodes = {each: after.node_tables[each].height for each in labels if each in after.node_tables}
        self.edges = {
            kind: after.edge_tables[kind].height for kind in batch.edges if kind in after.edge_tables
        }
        self.changed = (before.node_tables, before.edge_tables) != (after.node_tables, after.edge_tables)
        self.notes += filter(None, (_near_twins(label, after) for label in self.nodes))

    def __str__(self) -> str:
        counts = [f"  {count:>10,}  {name}" for name, count in (*self.nodes.items(), *self.edges.items())]
        outcome = "The graph now has:" if self.changed else "Nothing changed. The graph has:"
        return "\n".join([*map(str, self.files), outcome, *counts])


def _near_twins(label: str, graph: Graph) -> str | None:
    """The note on ids such as `Drama`, `DRAMA` and `Drama.`, which only the user can know to be one."""
    ids = graph.nodes(label, ["id"])["id"]
    keys = ids if (ids.str.len_bytes() == ids.str.len_chars()).all() else ids.str.normalize("NFKC")
    keys = keys.str.to_lowercase().str.strip_suffix(".")
    if keys.equals(ids) or not (alike := keys.is_duplicated()).any():
        return None
    groups = pl.DataFrame({"key": keys, "id": ids}).filter(alike).group_by("key").agg(pl.col("id").sort())
    examples = "; ".join(" / ".join(each.head(3).str.head(60)) for each in groups.sort("key")["id"].head(3))
    return (
        f"{label} ids that differ only in case, width or a last full stop, "
        f"and were kept apart: {alike.sum():,} ({examples})."
    )
