"""What to offer next, and why. `**scoring` chooses how things are compared, as for `similar`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ...errors import SettingsError
from ...lookup import find_node
from ...model import DRAFT, Graph, Readable
from ...reporting import note
from ...similarity.computing import Draft
from ...similarity.matrices import positions
from .adviser import Adviser
from .evaluation import evaluate_ranking as evaluate_ranking
from .events import Histories
from .model import narrowed, with_newcomer
from .problem import Problem
from .products import Rows, identity
from .questions import caps_of, liked_nodes, listed_in, problem_for, with_draft

STRANGER = "(you)"


def recommend(
    source: Readable,
    node: str | None = None,
    *,
    like: str | Sequence[str] | Mapping[str, float] | None = None,
    draft: Draft | None = None,
    label: str | None = None,
    via: str | None = None,
    top_k: int = 10,
    include_closed: bool = False,
    leave_out: Iterable[str] = (),
    **scoring: Any,
) -> pl.DataFrame:
    """One list, as `source, target, name, score, rank, why`: things for a person, or people for a thing.

    It is for a `node`, for a `draft` of one, or for a stranger who has what `like` names (with ratings or
    amounts, if that is a mapping). `via` is the type of edge to learn from. `leave_out` is never offered.
    """
    if (node is not None) + bool(like) + (draft is not None) != 1:
        raise SettingsError("Give one of NODE, --like, --draft and --all.")
    _check_length(top_k)
    graph = stored = source.read()
    if like:
        texts = [like] if isinstance(like, str) else list(like)
        nodes, name = liked_nodes(graph, texts, label, via), STRANGER
    else:
        graph, found = (
            (graph, find_node(graph, str(node), label)) if draft is None else with_draft(graph, draft)
        )
        nodes, name = [found], found.id
    label, ids = nodes[0].label, pl.Series([each.id for each in nodes])
    graph, stored = graph.seen_from(label), stored.seen_from(label)
    problem = problem_for(graph, label, bool(like), via, include_closed, scoring)
    if draft is not None and problem is not None and _can_join(problem, stored, label):
        adviser = _leaving_out(_with_draft(problem, stored), leave_out, problem.target_label)
        histories = adviser.model.histories
        return adviser.lists(histories.take(histories.rows[-1:]), ids, top_k)
    everyone = graph.nodes(label, ["id"])["id"].sort()
    rows, first = np.unique(positions(everyone, ids), return_index=True)
    adviser = (
        Adviser.by_likeness(graph, label, rows, top_k, scoring) if problem is None else _adviser(problem)
    )
    if problem is None or like:
        weights = (
            np.array(list(like.values()), float)[first]
            if isinstance(like, Mapping)
            else np.full(len(rows), np.nan)
        )
        liked = Rows.from_counts(
            np.array([len(rows)]), rows, adviser.model.scale.strength(weights), len(everyone)
        )
        histories = Histories.of_strangers(liked)
    else:
        histories = adviser.model.histories.take(rows)
    adviser = _leaving_out(adviser, leave_out, label if problem is None else problem.target_label)
    return adviser.lists(histories, pl.Series([name]), top_k)


def recommend_all(
    source: Readable,
    label: str,
    *,
    via: str | None = None,
    top_k: int = 10,
    include_closed: bool = False,
    leave_out: Iterable[str] = (),
    only: Iterable[str] | None = None,
    caps: Mapping[str, int] | None = None,
    scheduler: str | None = None,
    **scoring: Any,
) -> pl.DataFrame:
    """A list for each node of a label, or for `only` some, with the columns of `recommend`.

    The people in `leave_out` neither get a list nor stand in one. `caps` limits how many rows a node of
    each label may be in: `{"Project": 50}`.
    """
    _check_length(top_k)
    graph = source.read().seen_from(label)
    problem = problem_for(graph, label, False, via, include_closed, scoring)
    k, cap = caps_of(caps or {}, label, label if problem is None else problem.target_label, top_k)
    rows, ids = _addressees(graph, label, problem, leave_out := _as_list(leave_out), only)
    if problem is None:
        adviser = Adviser.by_likeness(graph, label, rows, k, scoring)
        histories = Histories.of_strangers(identity(rows, len(adviser.target_ids)))
    else:
        adviser = _adviser(problem)
        histories = adviser.model.histories.take(rows)
    if problem is None or problem.target_label == problem.kind.source:
        adviser = _leaving_out(adviser, leave_out, label if problem is None else problem.target_label)
    return adviser.lists(histories, ids, k, cap, scheduler)


def _check_length(top_k: int) -> None:
    if top_k < 1:
        raise SettingsError(f"--top-k must be 1 or more, not {top_k}.")


def _as_list(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _adviser(problem: Problem) -> Adviser:
    adviser = Adviser.of(problem)
    _note_closed(adviser.model.allowed, problem.target_label)
    return adviser


def _can_join(drafted: Problem, stored: Graph, label: str) -> bool:
    """Whether the draft leaves the interactions and the targets as the stored graph has them."""
    tables = [graph.edge_tables.get(drafted.kind) for graph in (stored, drafted.graph)]
    return label != drafted.target_label and len({table and table.height for table in tables}) == 1


def _with_draft(drafted: Problem, stored: Graph) -> Adviser:
    """The stored graph's adviser, with the draft as its last source: described, but not fitted."""
    problem, label = replace(drafted, graph=stored), drafted.source_label
    adviser, content = _adviser(problem), drafted.content(label, drafted.settings(label))
    order = positions(drafted.sources["id"], problem.sources["id"].extend_constant(DRAFT, 1))
    return replace(adviser, model=with_newcomer(adviser.model, content and content.take(order)))


def _note_closed(allowed: np.ndarray, label: str) -> None:
    if closed := np.count_nonzero(~allowed):
        note(
            f"Left out as closed: {closed:,} of {len(allowed):,} {label} nodes. --include-closed keeps them."
        )


def _leaving_out(adviser: Adviser, texts: Iterable[str], label: str) -> Adviser:
    if not (texts := _as_list(texts)):
        return adviser
    targets = pl.DataFrame({"id": adviser.target_ids, "name": adviser.wording.target_names})
    return replace(adviser, model=narrowed(adviser.model, ~listed_in(targets, texts, label, "to leave out")))


def _addressees(
    graph: Graph, label: str, problem: Problem | None, leave_out: list[str], only: Iterable[str] | None
) -> tuple[np.ndarray, pl.Series]:
    """The rows and ids of the nodes that get a list."""
    nodes = graph.nodes(label, ["id", "name"]).sort("id") if problem is None else problem.sources
    wanted = (
        np.ones(nodes.height, bool) if only is None else listed_in(nodes, _as_list(only), label, "asked for")
    )
    if problem is not None and problem.reverse:
        forward = replace(problem, reverse=False)
        _note_closed(allowed := forward.open_now(forward.events()), label)
        wanted = wanted & allowed
    elif leave_out:
        wanted = wanted & ~listed_in(nodes, leave_out, label, "to leave out")
    return np.flatnonzero(wanted), nodes["id"].filter(wanted)
