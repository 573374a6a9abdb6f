"""Works out what a user asks for: whose lists, from which edges, and without whom."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ...errors import DataError, NotFoundError, SettingsError
from ...lookup import Node, find_node
from ...merge import Batch, merge
from ...model import DRAFT, EdgeKind, Graph
from ...reporting import note
from ...similarity.computing import Draft
from ..interactions import interaction_kind, interaction_kinds
from .problem import Problem
from .rules import sequence_for

SHOWN = 3


def problem_for(
    graph: Graph,
    label: str,
    is_target: bool,
    via: str | None,
    include_closed: bool,
    scoring: Mapping[str, Any],
) -> Problem | None:
    """The problem whose sources, or targets, are this label; None where it has no interactions."""
    if via is None and (sequence_for(graph, label) is not None or not interaction_kinds(graph, label)):
        return None
    kind = chosen_kind(graph, label, via)
    reverse = label != (kind.target if is_target else kind.source)
    return Problem(graph, kind, reverse, include_closed, scoring)


def chosen_kind(graph: Graph, label: str | None, via: str | None) -> EdgeKind:
    """The edges to learn from, with a note where that is a guess."""
    kind = interaction_kind(graph, label, via)
    if kind.type not in graph.domain.get("recommend", {}) and len(interaction_kinds(graph, label, via)) > 1:
        note(f"Learning from the {kind.type} edges of {kind.source} to {kind.target}. --via picks others.")
    return kind


def liked_nodes(graph: Graph, texts: Sequence[str], label: str | None, via: str | None) -> list[Node]:
    """Nodes of one label. An id that a person and a thing share means the thing."""
    nodes = []
    for text in texts:
        nodes.append(_thing(graph, text, via) if label is None else find_node(graph, text, label))
        label = nodes[-1].label
    return nodes


def _thing(graph: Graph, text: str, via: str | None) -> Node:
    likeliest = [
        *graph.domain.get("follow", {}),
        *(kind.target for kind in interaction_kinds(graph, via=via)[:1]),
    ]
    try:
        return find_node(graph, text, [label for label in likeliest if label in graph.node_tables])
    except NotFoundError:
        return find_node(graph, text)


def with_draft(graph: Graph, draft: Draft) -> tuple[Graph, Node]:
    batch = draft if isinstance(draft, Batch) else draft(graph)
    for label, nodes in batch.nodes.items():
        if DRAFT in nodes["id"]:
            graph.node_table(label)
            return merge(graph, batch), Node(label, DRAFT, DRAFT)
    raise DataError(f"A draft needs a node with the id {DRAFT}.")


def listed_in(nodes: pl.DataFrame, texts: Iterable[str], label: str, purpose: str) -> np.ndarray:
    """Marks the nodes that the texts stand for: as ids, else as ids or names in any letter case."""
    wanted = pl.Series(list(map(str, texts)), dtype=pl.String)
    wanted = wanted.str.strip_chars().unique().sort()
    marked = nodes["id"].is_in(wanted.implode())
    rest = wanted.filter(~wanted.is_in(nodes["id"].implode()))
    for column in ("id", "name") if len(rest) else ():
        folded = nodes[column].str.to_lowercase()
        marked |= folded.is_in(rest.str.to_lowercase().implode())
        rest = rest.filter(~rest.str.to_lowercase().is_in(folded.implode()))
    if len(rest):
        note(f"{len(rest):,} of the {len(wanted):,} {purpose} are no {label}: {', '.join(rest.head(SHOWN))}.")
    return marked.to_numpy()


def caps_of(caps: Mapping[str, int], source: str, target: str, k: int) -> tuple[int, int | None]:
    """How many rows each source may have, and each target."""
    for label, cap in caps.items():
        if label not in (source, target):
            raise SettingsError(f"--cap is for {' or '.join(dict.fromkeys((source, target)))}, not {label}.")
        if cap < 1:
            raise SettingsError(f"The cap for {label} must be 1 or more, not {cap}.")
    return k if source == target else min(k, caps.get(source, k)), caps.get(target)
