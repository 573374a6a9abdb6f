"""Takes nodes out of a graph, and their names out of the results that mention them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from .lookup import Node
from .merge import Draft
from .model import FrameTable, Graph, new_run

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


def _without_names(graph: Graph, gone: pl.DataFrame, before: Graph) -> Graph:
    scorings, clusterings = dict(graph.scorings), dict(graph.clusterings)
    for label in {*scorings, *clusterings}:
        # An outdated result may rest on edges that are gone, so it can name any node.
        results = [each for each in (before.scorings.get(label), before.clusterings.get(label)) if each]
        reach = list(before.within_reach([label], FACET_REACH))
        named = gone if any(each.outdated for each in results) else gone.filter(pl.col("label").is_in(reach))
        if named.is_empty():
            continue
        if scoring := scorings.get(label):
            pairs = _erased(scoring.pairs.read(), ["why"], named)
            scorings[label] = replace(scoring, pairs=FrameTable(pairs), run=new_run(), outdated=True)
        if clustering := clusterings.get(label):
            rows = FrameTable(_erased(clustering.communities.read(), ["name", "suggested_name"], named))
            clusterings[label] = replace(clustering, communities=rows, run=new_run(), outdated=True)
    return replace(graph, scorings=scorings, clusterings=clusterings)


def _erased(rows: pl.DataFrame, columns: list[str], nodes: pl.DataFrame) -> pl.DataFrame:
    """Replaces whole words only: erasing Ann leaves Anna. Longer names go first."""
    # A bare number in a text is more likely a count than the id of a node that has a name.
    ids = nodes["id"].filter(~nodes["id"].str.contains(r"^\d+$"))
    words = sorted({*nodes["name"], *ids} - {""}, key=lambda word: (-len(word), word))
    for start in range(0, len(words), NAMES_PER_PATTERN):
        choices = "|".join(map(pl.escape_regex, words[start : start + NAMES_PER_PATTERN]))
        pattern = rf"(?i)\b{{start-half}}(?:{choices})\b{{end-half}}"
        rows = rows.with_columns(pl.col(columns).str.replace_all(pattern, ERASED))
    return rows
