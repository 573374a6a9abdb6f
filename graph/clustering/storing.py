"""Turns groups into a label's Community nodes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..model import Clustering, FrameTable, Graph
from ..reporting import task
from ..similarity.scorer import Scorer
from .cohesion import cohesion
from .groups import renumbered
from .identity import identify
from .names import suggest_names


def with_communities(
    graph: Graph, scorer: Scorer, groups: np.ndarray, method: str, settings: Mapping[str, Any]
) -> Graph:
    """The graph with these groups, given in the order of `scorer.ids`, as the label's clustering."""
    label, groups = scorer.nodes.label, renumbered(groups)
    known, numbers_used = identify(label, scorer.ids, groups, graph.clusterings.get(label))
    with task("Naming communities"):
        suggested = suggest_names(scorer, groups, known["given_name"])
        communities = known.select(
            "id",
            name=pl.col("given_name").fill_null(suggested),
            size=pl.Series(np.bincount(groups), dtype=pl.Int64),
            of=pl.lit(label),
            method=pl.lit(method),
            cohesion=pl.Series(cohesion(scorer, groups)),
            suggested_name=suggested,
        )
    members = pl.DataFrame({"source": scorer.ids, "target": known["id"].gather(groups)})
    remembered = {**settings, "numbers_used": numbers_used}
    clustering = Clustering(FrameTable(communities), FrameTable(members), remembered)
    return replace(graph, clusterings={**graph.clusterings, label: clustering})
