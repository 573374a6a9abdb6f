"""Takes nodes out of a graph, and their names out of the results that mention them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

import polars as pl

from .lookup import Node
from .merge import ENDS, Draft
from .model import FrameTable, Graph, Table, new_run

ERASED = "(removed)"
NAMES_PER_PATTERN = 100
# A facet follows a path of up to two edges, and names the nodes at its end.
FACET_REACH = 2


def without_nodes(graph: Graph, nodes: Sequence[Node]) -> tuple[Graph, pl.DataFrame]:
    """The graph without these nodes and the dependents that only they kept, and the rows of all those."""
    chosen = pl.DataFrame(nodes, schema=dict.fromkeys(Node._fields, pl.String), orient="row")
    # A dependent that had no edge before is not ours to drop.
    orphaned = _orphans(graph, chosen).join(_orphans(graph, chosen.clear()), on=["label", "id"], how="anti")
    gone = pl.concat([chosen.unique(maintain_order=True), orphaned])
    return _without_names(_dropping(graph, gone).finish({}), gone, graph), gone


def _dropping(graph: Graph, nodes: pl.DataFrame) -> Draft:
    draft = Draft(graph)
    for (label,), rows in nodes.group_by("label"):
        draft.drop(str(label), rows["id"])
    return draft


def _orphans(graph: Graph, dropped: pl.DataFrame) -> pl.DataFrame:
    """The dependent nodes that nothing refers to once the `dropped` ones are gone."""
    dependent = frozenset(graph.domain.get("dependent", {})) & set(graph.node_tables)
    draft = _dropping(graph, dropped)
    before = {label: draft.nodes_of(label) for label in sorted(dependent)}
    for label in before:
        draft.drop_unreferenced(label, dependent)
    orphans = [
        nodes.join(draft.nodes_of(label), on="id", how="anti").select(
            pl.lit(label).alias("label"), "id", "name"
        )
        for label, nodes in before.items()
    ]
    return pl.concat([dropped.clear(), *orphans]).sort("label", "id")


def mentions(graph: Graph, nodes: pl.DataFrame) -> list[str]:
    """The properties whose text holds the name or id of one of these nodes, with the number of such rows."""
    patterns = list(_patterns(name for name in _names(nodes) if not name.isdigit()))
    found = []
    for owner, table in [*graph.node_tables.items(), *graph.edge_tables.items()] if patterns else ():
        for column in _texts(table):
            if count := reduce(or_, map(column.str.contains, patterns)).sum():
                found.append(f"{column.name} of {count:,} {owner}")
    return sorted(found)


def _without_names(graph: Graph, gone: pl.DataFrame, before: Graph) -> Graph:
    scorings, clusterings = dict(graph.scorings), dict(graph.clusterings)
    for label in {*scorings, *clusterings}:
        # An outdated result may rest on edges that are gone, so it can name any node.
        results = [each for each in (before.scorings.get(label), before.clusterings.get(label)) if each]
        reach = list(before.within_reach([label], FACET_REACH))
        named = gone if any(each.outdated for each in results) else gone.filter(pl.col("label").is_in(reach))
        if named.is_empty():
            continue
        names = _names(named) | _lost_words(graph, named.filter(label=label))
        if scoring := scorings.get(label):
            pairs = _erased(scoring.pairs.read(), ["why"], names)
            scorings[label] = replace(scoring, pairs=FrameTable(pairs), run=new_run(), outdated=True)
        if clustering := clusterings.get(label):
            rows = FrameTable(_erased(clustering.communities.read(), ["name", "suggested_name"], names))
            clusterings[label] = replace(clustering, communities=rows, run=new_run(), outdated=True)
    return replace(graph, scorings=scorings, clusterings=clusterings)


def _names(nodes: pl.DataFrame) -> set[str]:
    # A bare number in a text is more likely a count than the id of a node that has a name.
    return {*nodes["name"], *(each for each in nodes["id"] if not each.isdigit())} - {""}


def _lost_words(graph: Graph, nodes: pl.DataFrame) -> set[str]:
    """The words of these names that no remaining node has. Results quote single words of titles too."""
    words = {word for name in nodes["name"] for word in re.findall(r"[^\W\d]{3,}", name.lower())}
    for table in graph.node_tables.values():
        for column in _texts(table) if words else ():
            found = column.str.to_lowercase().str.extract_many(sorted(words), overlapping=True)
            words -= set(found.explode(empty_as_null=True).unique())
            if not words:
                break
    return words


def _texts(table: Table) -> Iterator[pl.Series]:
    for name, dtype in table.schema.items():
        if name not in ("id", *ENDS) and dtype in (pl.String, pl.List(pl.String)):
            column = table.read([name]).to_series()
            yield column if dtype == pl.String else column.list.join("\n")


def _erased(rows: pl.DataFrame, columns: list[str], names: set[str]) -> pl.DataFrame:
    for pattern in _patterns(names):
        rows = rows.with_columns(pl.col(columns).str.replace_all(pattern, ERASED))
    return rows


def _patterns(names: Iterable[str]) -> Iterator[str]:
    """They match whole words only: Ann is not in Anna. Longer names come first."""
    ordered = sorted(names, key=lambda name: (-len(name), name))
    for start in range(0, len(ordered), NAMES_PER_PATTERN):
        choices = "|".join(map(pl.escape_regex, ordered[start : start + NAMES_PER_PATTERN]))
        yield rf"(?i)\b{{start-half}}(?:{choices})\b{{end-half}}"
