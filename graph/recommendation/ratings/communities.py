"""Writes the clustered method's groups into the store as communities."""

from __future__ import annotations

from collections.abc import Collection

from ...clustering.storing import with_communities
from ...errors import StoreError
from ...model import Graph
from ...reporting import note
from ...similarity.choice import choose_settings
from ...similarity.scorer import Scorer
from ...stores.base import Store
from .methods import Groups


def store_groups(store: Store, formed: Collection[Groups]) -> None:
    def plan(graph: Graph) -> Graph:
        for nodes, grouping, k, of_nodes in formed:
            scorer = Scorer(graph, nodes.label, choose_settings(graph, nodes.label))
            if not scorer.ids.equals(nodes.ids):
                raise StoreError(f"Another writer changed the {nodes.label} nodes meanwhile. Try again.")
            graph = with_communities(graph, scorer, of_nodes, grouping, {"method": grouping, "k": k})
        return graph

    stored = store.update(plan)
    for label in dict.fromkeys(groups.nodes.label for groups in formed):
        count = stored.clusterings[label].communities.height
        note(f"Stored {count} communities of {label}. See them with: simgraph export communities {label}")
