"""Looking after a store: what it holds, erasing nodes from it, and copying it."""

from __future__ import annotations

import dataclasses
import shutil
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from .erasure import mentions, without_nodes
from .errors import StoreError
from .lookup import find_node
from .model import Clustering, Graph, Readable, Scoring, Table
from .reporting import note

if TYPE_CHECKING:
    from .stores.base import Store

INFO_SCHEMA = {"what": pl.String, "name": pl.String, "count": pl.Int64, "details": pl.String}


def info(source: Readable) -> pl.DataFrame:
    """A row for each label, kind of edge, set of presets and stored result: `what, name, count, details`."""
    return pl.DataFrame(list(_info_rows(source.read())), schema=INFO_SCHEMA, orient="row")


def remove(store: Store, nodes: str | Sequence[str], label: str | None = None) -> pl.DataFrame:
    """Erases nodes, given by id or name, and returns `label, id, name` of all that went.

    With a node go its edges, its results, its name in other nodes' results, the caches, and any node
    such as a book's author that was there only to describe it. If one node is not found, none is erased.
    Other nodes' own text is not rewritten: a note says where it has one of the names.
    """
    texts, removed = [nodes] if isinstance(nodes, str | int) else list(nodes), pl.DataFrame()

    def plan(graph: Graph) -> Graph:
        nonlocal removed
        graph, removed = without_nodes(graph, [find_node(graph, text, label) for text in texts])
        _empty_cache(graph)  # Now, in case we are killed after the write.
        return graph

    left = store.update(plan)
    _empty_cache(left)
    if places := mentions(left, removed):
        note(f"Text that was loaded for other nodes still has a removed name or id: {'; '.join(places)}.")
    return removed


def copy(source: Readable, target: Store, replace: bool = False) -> pl.DataFrame:
    """Makes `target` hold the graph, domain and results of `source`, and returns the copy's `info`.

    A target that holds a graph is refused, unless `replace` allows dropping that graph.
    """
    graph = source.read()
    if not graph.node_tables:
        raise StoreError("There is nothing to copy: the store is empty.")

    def plan(current: Graph) -> Graph:
        if current.node_tables and not replace:
            count = sum(table.height for table in current.node_tables.values())
            raise StoreError(
                f"The target already holds {count:,} nodes ({', '.join(sorted(current.node_tables))}). "
                "Copy to an empty store, or drop them with --replace."
            )
        _empty_cache(current)
        return dataclasses.replace(graph, sealed=current.sealed, cache=current.cache)

    return info(target.update(plan))


def _empty_cache(graph: Graph) -> None:
    if graph.cache is None:
        return
    shutil.rmtree(graph.cache, ignore_errors=True)
    if graph.cache.exists() and any(graph.cache.iterdir()):
        raise StoreError(f"Cannot empty the cache {graph.cache}. Close what is using it, or delete it.")


def _info_rows(graph: Graph) -> Iterator[tuple[str, str, int, str]]:
    for label, table in sorted(graph.node_tables.items()):
        yield "nodes", label, table.height, _properties(table, "id", "name")
    for kind, table in sorted(graph.edge_tables.items()):
        yield "edges", str(kind), table.height, _properties(table, "source", "target")
    for label, presets in sorted(graph.domain.get("presets", {}).items()):
        if label in graph.node_tables:
            default = graph.domain.get("default_preset", {}).get(label)
            names = (f"{name} (default)" if name == default else name for name in sorted(presets))
            yield "presets", label, len(presets), ", ".join(names)
    for label, scoring in sorted(graph.scorings.items()):
        settings = f"top {scoring.settings.get('top_k')} by {_facets(scoring.settings.get('facets', {}))}"
        yield "scores", label, _checked(scoring.pairs).height, _state(scoring, settings)
    for label, clustering in sorted(graph.clusterings.items()):
        methods = ", ".join(clustering.communities.read(["method"])["method"].unique().sort())
        summary = f"{_checked(clustering.members).height:,} members, by {methods}"
        yield "communities", label, clustering.communities.height, _state(clustering, summary)


def _checked(table: Table) -> Table:
    """Looks into the table, so that a damaged one is not reported as if it were whole."""
    _ = table.schema
    return table


def _properties(table: Table, *keys: str) -> str:
    return ", ".join(sorted(name for name in table.schema if name not in keys))


def _facets(facets: Mapping[str, Mapping[str, float]]) -> str:
    return ", ".join(name for name, facet in facets.items() if facet.get("weight", 1))


def _state(result: Scoring | Clustering, summary: str) -> str:
    return f"outdated; {summary}" if result.outdated else summary
