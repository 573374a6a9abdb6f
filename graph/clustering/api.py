"""Find, read, name and judge a label's communities."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..errors import NotFoundError, SettingsError
from ..model import COMMUNITY, FrameTable, Graph, Readable, new_run
from ..reporting import note, task
from ..results import stored_clustering
from ..stores.base import Store

SUMMARY = ("community", "name", "size", "cohesion")


def cluster(
    store: Store,
    label: str,
    method: str | None = None,
    threshold: float | None = None,
    k: int | None = None,
    max_size: int | None = None,
    distance: str | None = None,
    **scoring: Any,
) -> pl.DataFrame:
    """Stores the label's communities, scoring it first if need be: `community, name, size, cohesion`.

    `method` is leiden (the default), average, kmeans or em, and `k` the number of groups. `threshold`,
    `max_size` and `distance` belong to average linkage, and choose it.
    """
    options = {"threshold": threshold, "k": k, "max_size": max_size, "distance": distance}
    graph = store.update(lambda graph: clustered(graph, label, method, **options, **scoring))
    return _largest_first(graph.clusterings[label].communities.read())


def clustered(
    graph: Graph,
    label: str,
    method: str | None = None,
    threshold: float | None = None,
    k: int | None = None,
    max_size: int | None = None,
    distance: str | None = None,
    **scoring: Any,
) -> Graph:
    """The graph that `cluster` would store."""
    from .evidence import Evidence
    from .methods import find_groups
    from .settings import ClusterSettings
    from .storing import with_communities

    settings = ClusterSettings.choose(method, threshold=threshold, k=k, max_size=max_size, distance=distance)
    evidence = Evidence.of(graph, label, **scoring)
    groups, chosen = find_groups(evidence, settings)
    if "threshold" in chosen:
        note(
            f"Chose the threshold {chosen['threshold']:g}. See others with: simgraph cluster {label} --sweep"
        )
    graph, scorer = evidence.graph, evidence.scorer
    del evidence  # Naming needs the memory that its links hold.
    remembered = {**settings.model_dump(exclude_none=True), "chosen": chosen}
    return with_communities(graph, scorer, groups, settings.method, remembered)


def communities(source: Readable, label: str) -> pl.DataFrame:
    """Each node's stored community and its name, in the order of ids: `id, community, name`."""
    clustering = stored_clustering(source.read(), label)
    members = clustering.members.read().select(id="source", community="target")
    names = clustering.communities.read(["id", "name"]).rename({"id": "community"})
    return members.join(names, on="community").sort("id")


def sweep_clusters(source: Readable, label: str, distance: str | None = None, **scoring: Any) -> pl.DataFrame:
    """Average linkage at a range of thresholds, with each cut's indices. Nothing is stored.

    `chosen` marks the threshold that `cluster` takes when it is given none.
    """
    from .evidence import Evidence
    from .indices import SCHEMA, quality
    from .methods import thresholds, useful_threshold
    from .settings import ClusterSettings

    settings = ClusterSettings.choose("average", distance=distance)
    evidence = Evidence.of(source.read(), label, **scoring)
    tree, closeness = evidence.tree(settings.distance), evidence.closeness(settings.distance)
    cuts, rows = thresholds(tree), []
    with task("Measuring cuts", len(cuts)) as progress:
        for threshold in cuts:
            rows.append(
                {"threshold": threshold, **quality(closeness, evidence.network, tree.cut_at(threshold))}
            )
            progress.advance()
    table = pl.DataFrame(rows, schema={"threshold": pl.Float64, **SCHEMA})
    return table.with_columns(chosen=pl.col("threshold") == useful_threshold(tree, evidence.network))


def evaluate_clusters(source: Readable, label: str, truth: str | pl.DataFrame | None = None) -> pl.DataFrame:
    """One row of indices for the stored communities, under the label's last score settings.

    `truth` is a property, or a frame of ids and their known groups. It adds `compared, ami, ari`.
    """
    from ..similarity.matrices import positions
    from .agreement import agreement, known_groups
    from .evidence import Evidence
    from .groups import renumbered
    from .indices import SCHEMA, quality

    graph = source.read()
    clustering = stored_clustering(graph, label)
    members = clustering.members.read()
    agreed = {} if truth is None else agreement(members, known_groups(graph, label, truth))
    evidence = Evidence.of(graph, label)
    # A node that was loaded after the clustering counts as a group of its own.
    groups = members.height + 1 + np.arange(evidence.size)
    rows = positions(evidence.scorer.ids, members["source"])
    groups[rows[rows >= 0]] = members["target"].rank("dense").to_numpy()[rows >= 0]
    indices = quality(
        evidence.closeness(clustering.settings.get("distance")), evidence.network, renumbered(groups)
    )
    method = clustering.communities.read(["method"])["method"].first()
    return pl.DataFrame([{"method": method, **indices, **agreed}], schema_overrides=SCHEMA)


def name_community(store: Store, community: str, name: str) -> pl.DataFrame:
    """Names a community, given by its id or its present name. An empty name restores the suggested one."""
    renamed: list[pl.DataFrame] = []

    def rename(graph: Graph) -> Graph:
        label, found = _find_community(graph, community.strip())
        clustering = graph.clusterings[label]
        rows, this = clustering.communities.read(), pl.col("id") == found
        wanted = name.strip() or rows.filter(this)["suggested_name"].item()
        if len(others := rows.filter(~this, pl.col("name") == wanted)["id"]):
            raise SettingsError(f"{others[0]} already has the name '{wanted}'. Choose another.")
        rows = rows.with_columns(name=pl.when(this).then(pl.lit(wanted)).otherwise("name"))
        renamed.append(rows.filter(this))
        clustering = replace(clustering, communities=FrameTable(rows), run=new_run())
        return replace(graph, clusterings={**graph.clusterings, label: clustering})

    store.update(rename)
    return _largest_first(renamed[-1])


def _find_community(graph: Graph, text: str) -> tuple[str, str]:
    """Its label and id."""
    from ..lookup import find_node

    if not graph.clusterings:
        raise NotFoundError("There are no communities yet. Run: simgraph cluster LABEL")
    rows = pl.concat(
        each.communities.read(["id", "name"]).with_columns(of=pl.lit(label))
        for label, each in graph.clusterings.items()
    )
    found = find_node(Graph({COMMUNITY: FrameTable(rows)}), text).id
    return rows.filter(pl.col("id") == found)["of"].item(), found


def _largest_first(rows: pl.DataFrame) -> pl.DataFrame:
    order = -pl.col("size"), pl.col("id").str.len_chars(), pl.col("id")
    return rows.sort(order).rename({"id": "community"}).select(SUMMARY)
