"""Reads a label's stored results, and keeps them in step with nodes that go or change their id."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from .errors import NotFoundError
from .model import Clustering, FrameTable, Graph, Scoring, new_run
from .reporting import note


def stored_scoring(graph: Graph, label: str) -> Scoring:
    """The label's scoring, with a note if a load has outdated it."""
    _check(graph, label, graph.scorings.get(label), "score")
    return graph.scorings[label]


def stored_clustering(graph: Graph, label: str) -> Clustering:
    """The label's clustering, with a note if a load has outdated it."""
    _check(graph, label, graph.clusterings.get(label), "cluster")
    return graph.clusterings[label]


def note_outdated(graph: Graph) -> None:
    """Notes every stored result that a load has outdated."""
    for command, results in (("score", graph.scorings), ("cluster", graph.clusterings)):
        for label, result in results.items():
            _check(graph, label, result, command)


def _check(graph: Graph, label: str, result: Scoring | Clustering | None, command: str) -> None:
    noun = "scores" if command == "score" else "communities"
    if result is None:
        graph.node_table(label)
        raise NotFoundError(f"{label} has no stored {noun}. Run: simgraph {command} {label}")
    if result.outdated:
        note(f"The stored {noun} of {label} are outdated by a later change. Run: simgraph {command} {label}")


def follow_nodes(graph: Graph, label: str, gone: pl.Series, new_ids: Mapping[str, str]) -> Graph:
    """Renames nodes in the label's results, then drops the rows of those that are gone."""
    if gone.is_empty() and not new_ids:
        return graph
    scorings, clusterings = dict(graph.scorings), dict(graph.clusterings)

    def follow(rows: pl.DataFrame, *ends: str) -> pl.DataFrame:
        return rows.with_columns(pl.col(ends).replace(new_ids)).filter(
            ~pl.any_horizontal(pl.col(ends).is_in(gone.implode()))
        )

    if scoring := scorings.pop(label, None):
        pairs = follow(scoring.pairs.read(), "source", "target")
        scorings[label] = replace(scoring, pairs=FrameTable(pairs), run=new_run())
    if clustering := clusterings.pop(label, None):
        members = follow(clustering.members.read(), "source")
        sizes = members.group_by(id="target").agg(size=pl.len().cast(pl.Int64))
        communities = clustering.communities.read().update(sizes, on="id", how="inner")
        clusterings[label] = replace(
            clustering, communities=FrameTable(communities), members=FrameTable(members), run=new_run()
        )
    if label not in graph.node_tables:
        scorings.pop(label, None)
        clusterings.pop(label, None)
    return replace(graph, scorings=scorings, clusterings=clusterings)
