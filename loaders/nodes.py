"""Loads a table of nodes of the user's own kind."""

from __future__ import annotations

from collections.abc import Mapping

from ..graph.merge import Batch
from ..graph.stores.base import Store
from .columns import expected_names, recognise
from .properties import check_names, other_columns, read_nodes
from .summary import Summary
from .tables import ReadOptions, Source, read_table


def load_nodes(
    store: Store,
    source: Source,
    label: str,
    *,
    mapping: Mapping[str, str] | None = None,
    replace: bool = False,
    options: ReadOptions | None = None,
) -> Summary:
    """Loads a node for each row. The id is the `id` column, else the first; the rest become properties."""
    check_names(label=label)
    aliases = {
        "id": ("id", f"{label} id", "node id"),
        "name": ("name", f"{label} name", "title", "full name", "název", "jméno"),
    }
    table = read_table(source, options, [*expected_names(aliases, mapping), label])
    columns = recognise(table, aliases, mapping, positions=["id", "name"])
    columns.setdefault("id", table.columns[0])
    columns |= other_columns(table, columns, reserved=aliases)
    nodes = read_nodes(table, columns)
    summary = Summary()
    summary.add_table(table, columns)
    return summary.save(store, Batch(nodes={label: nodes}), replace)
