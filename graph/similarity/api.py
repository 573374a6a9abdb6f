"""What is like this, and why. `**scoring` stands for the keywords of `choice.choose_settings`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from ..errors import SettingsError
from ..lookup import find_node
from ..model import Graph, Match, Readable
from ..results import stored_scoring

if TYPE_CHECKING:
    from ..stores.base import Store
    from .computing import Draft, Scored


def score(
    store: Store, label: str, *, threads: int | None = None, scheduler: str | None = None, **scoring: Any
) -> pl.DataFrame:
    """Stores each node's most similar nodes as SIMILAR_TO edges, in place of earlier ones, and returns them.

    The columns are `source, target, score, rank, facets, parts, why`.
    """
    from .choice import choose_settings
    from .computing import with_scoring

    store.read().node_table(label)
    computed = []

    def plan(graph: Graph) -> Graph:
        settings = choose_settings(graph, label, afresh=True, **scoring)
        computed.append(with_scoring(graph, label, settings, threads, scheduler).graph)
        return computed[-1]

    store.update(plan)
    return computed[-1].scorings[label].pairs.read()


def scored(graph: Graph, label: str, **scoring: Any) -> Graph:
    """The graph with a current scoring of the label: the stored one, if that will do."""
    fresh = rescored(graph, label, **scoring)
    return graph if fresh is None else fresh.graph


def rescored(graph: Graph, label: str, *, threads: int | None = None, **scoring: Any) -> Scored | None:
    """A new scoring, or None if the stored one will do."""
    if _is_current(graph, label) and not scoring:
        return None
    from .choice import choose_settings
    from .computing import with_scoring

    settings = choose_settings(graph, label, **scoring)
    if _is_current(graph, label) and graph.scorings[label].settings == settings.model_dump(mode="json"):
        return None
    return with_scoring(graph, label, settings, threads)


def similar(
    source: Readable,
    node: str | None = None,
    label: str | None = None,
    draft: Draft | None = None,
    **scoring: Any,
) -> pl.DataFrame:
    """The nodes most like one node, or like a draft that is not in the graph: `id, name, score, why`."""
    if (node is None) == (draft is None):
        raise SettingsError("Give either a node or --draft FILE.")
    graph = source.read()
    scoring = {name: value for name, value in scoring.items() if value is not None}
    if draft is not None:
        from .computing import neighbours_of_draft

        return neighbours_of_draft(graph, draft, scoring)
    label, node_id, _ = find_node(graph, str(node), label)
    if _is_current(graph, label) and scoring.keys() <= {"top_k"}:
        stored = graph.scorings[label]
        if 0 < (k := scoring.get("top_k", stored.settings["top_k"])) <= stored.settings["top_k"]:
            best = stored.pairs.read(["target", "score", "rank", "why"], Match("source", [node_id]))
            names = graph.nodes(label, ["id", "name"], best["target"])
            return names.join(best, left_on="id", right_on="target").sort("rank").head(k).drop("rank")
    from .choice import choose_settings
    from .computing import neighbours_of

    return neighbours_of(graph, label, node_id, choose_settings(graph, label, **scoring))


def explain(source: Readable, a: str, b: str, label: str | None = None, **scoring: Any) -> pl.DataFrame:
    """Two nodes' score by facet: `facet, value, weight, part, shared`. The parts add up to the score."""
    from .choice import choose_settings
    from .computing import explanation

    graph = source.read()
    left = find_node(graph, a, label)
    return explanation(
        graph, left, find_node(graph, b, left.label), choose_settings(graph, left.label, **scoring)
    )


def similar_pairs(
    source: Readable, label: str, strongest: int | None = None, once: bool = False
) -> pl.DataFrame:
    """The stored pairs: `source, target, score, rank`.

    With `once`, or only the `strongest` so many, each pair stands once and the best come first.
    """
    pairs = stored_scoring(source.read(), label).pairs.read(["source", "target", "score", "rank"])
    if strongest is None and not once:
        return pairs.sort("source", "rank")
    ends = pl.min_horizontal("source", "target"), pl.max_horizontal("source", "target")
    pairs = pairs.sort("score", "source", "target", descending=[True, False, False])
    pairs = pairs.filter(pl.struct(low=ends[0], high=ends[1]).is_first_distinct())
    return pairs if strongest is None else pairs.head(strongest)


def _is_current(graph: Graph, label: str) -> bool:
    return graph.sealed and label in graph.scorings and not graph.scorings[label].outdated
