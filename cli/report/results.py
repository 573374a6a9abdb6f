"""Which label a report is about, and the results that it shows."""

from __future__ import annotations

from ...graph.errors import NotFoundError, SettingsError
from ...graph.model import Graph
from ...graph.reporting import note
from ...graph.results import stored_clustering, stored_scoring


def choose_label(graph: Graph, label: str | None) -> str:
    """The label asked for; else one with results; else the only one that could be meant."""
    if label is not None:
        graph.node_table(label)
        return label
    if not graph.node_tables:
        raise NotFoundError("The graph is empty: load something first.")
    presets = graph.domain.get("default_preset", {})
    analysed = sorted(
        (each for each in graph.node_tables if each in graph.scorings or each in graph.clusterings),
        key=lambda each: (each not in graph.clusterings, each not in presets, each),
    )
    if len(analysed) > 1:
        note(f"The report shows {analysed[0]}. For {' or '.join(analysed[1:])}, add --label.")
    likely = analysed[:1] or [each for each in graph.node_tables if each in presets] or [*graph.node_tables]
    if len(likely) > 1:
        raise SettingsError(f"Choose the nodes to show with --label: {', '.join(sorted(likely))}.")
    return likely[0]


def with_results(graph: Graph, label: str) -> Graph:
    """The graph with a scoring and a clustering of the label: the stored ones, even if outdated."""
    if label not in graph.clusterings:
        from ...graph.clustering.api import clustered

        note(f"Finding communities for this report only. To keep them, run: simgraph cluster {label}")
        return clustered(graph, label)
    if label not in graph.scorings:
        from ...graph.similarity.api import scored

        graph = scored(graph, label)
    stored_scoring(graph, label)
    stored_clustering(graph, label)
    return graph
