"""What the page shows, as JSON data. Tables are held by column, and refer to each other by row number."""

from __future__ import annotations

from datetime import date
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ...graph.model import Clustering, Graph, Match, Scoring
from ...graph.reporting import task
from ...graph.similarity.matrices import positions, sparse_from
from .dendrogram import joins_between, leaf_line, merge_tree
from .layout import disc_radii, place_discs, place_members
from .overlaps import categories, strongest

MOST_NODES = 10_000
MOST_NEIGHBOURS = 100_000
# When there are more nodes than the page holds, it shows this many of the largest communities.
SUMMARY_COMMUNITIES = 500
DECIMALS = 4
# The disc of a node that shares its community with no other.
ALONE = -1


def page_data(graph: Graph, label: str) -> dict[str, Any]:
    scoring, clustering = graph.scorings[label], graph.clusterings[label]
    with task("Drawing the report"):
        everything = graph.nodes(label).sort("id")
        presets = graph.domain.get("presets", {}).get(label, {})
        kinds = categories(everything, [scoring.settings, *presets.values()])
        communities, nodes = _communities(clustering, everything["id", "name"])
        listed = _listed(scoring, nodes["id"])
        pairs = listed.unique("pair", keep="first", maintain_order=True)
        places, joins = leaf_line(merge_tree(graph, label, pairs))
        mapped = _mapped(nodes.with_columns(place=places), listed).sort("place")
        # Large branches join at tiny averages, which fixed decimals would make all equal.
        joins = joins_between(mapped["place"].to_numpy(), joins)
        per_node = min(MOST_NEIGHBOURS // mapped.height, scoring.settings.get("top_k", MOST_NEIGHBOURS))
        neighbours = listed.filter(pl.col("row").is_in(mapped["row"].implode()), pl.col("rank") <= per_node)
        overlaps = [strongest(pairs, across) for across in (None, nodes["community"], *kinds)]
        wanted = pl.concat([neighbours["pair"], *overlaps]).implode()
        pairs_shown = _with_reasons(pairs.filter(pl.col("pair").is_in(wanted)), scoring, nodes["id"])
        # The mapped nodes come first, in the dendrogram's order; the others are only named in pairs.
        rows = pl.concat([mapped["row"], pairs_shown["a"], pairs_shown["b"]]).unique(maintain_order=True)
        return {
            **_about(graph, label, communities, nodes, per_node),
            **_map(mapped, nodes["disc"], pairs, communities),
            "nodes": nodes[rows]["id", "name", "disc"].to_dict(as_series=False),
            "otherNames": _other_names(everything[mapped["row"]]),
            "categories": [{"name": each.name, "values": each.gather(rows).to_list()} for each in kinds],
            "pairs": _pair_columns(pairs_shown, rows),
            "neighbours": _neighbour_lists(neighbours, mapped, pairs_shown["pair"]),
            "overlaps": [positions(pairs_shown["pair"], each).tolist() for each in overlaps],
            "joins": pl.Series(joins).round_sig_figs(DECIMALS).to_list(),
        }


def _about(
    graph: Graph, label: str, communities: pl.DataFrame, nodes: pl.DataFrame, k: int
) -> dict[str, Any]:
    scoring, clustering = graph.scorings[label], graph.clusterings[label]
    facets = scoring.settings.get("facets", {})
    return {
        "label": label,
        "date": date.today().isoformat(),
        "madeUp": "demo" in graph.domain,
        "total": nodes.height,
        "alone": nodes["disc"].eq(ALONE).sum(),
        "communityCount": communities.height,
        "method": clustering.communities.read(["method"])["method"].first(),
        "outdated": {"scores": scoring.outdated, "communities": clustering.outdated},
        "weights": [[name, facet.get("weight", 1)] for name, facet in facets.items()],
        "filters": scoring.settings.get("filters", {}),
        "topK": k,
    }


def _other_names(nodes: pl.DataFrame) -> list[list[str | None]]:
    """Properties such as `name_en`, for the search."""
    return [each.to_list() for each in nodes if each.name.startswith("name_") and each.dtype == pl.String]


def _communities(clustering: Clustering, nodes: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The communities of two or more, largest first; and the nodes, with `row`, `community` and `disc`."""
    members = clustering.members.read().select(id="source", community="target")
    nodes = nodes.join(members, on="id", how="left", maintain_order="left")
    sizes = nodes.group_by(id="community").agg(size=pl.len()).filter(pl.col("size") > 1)
    communities = clustering.communities.read(["id", "name", "cohesion"]).join(sizes, on="id")
    communities = communities.sort("size", "id", descending=[True, False])
    discs = positions(communities["id"], nodes["community"])
    return communities, nodes.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int32), disc=discs)


def _listed(scoring: Scoring, ids: pl.Series) -> pl.DataFrame:
    """The stored rows, strongest first. `row` lists the pair of `a` and `b`, whose number is `pair`."""
    stored = scoring.pairs.read(["source", "target", "score", "rank"])
    source, target = positions(ids, stored["source"]), positions(ids, stored["target"])
    a, b = np.minimum(source, target), np.maximum(source, target)
    listed = stored["score", "rank"].with_columns(
        row=source, a=a, b=b, pair=a.astype(np.int64) * len(ids) + b
    )
    return listed.filter(pl.col("a") >= 0).sort("score", "pair", "row", descending=[True, False, False])


def _mapped(nodes: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """Every node; or past the limit, the same share of each large community, its most typical members."""
    if nodes.height <= MOST_NODES:
        return nodes
    disc = nodes["disc"]
    inside = listed.filter(disc.gather(listed["a"]) == disc.gather(listed["b"]))
    typical = np.bincount(inside["row"].to_numpy(), inside["score"].to_numpy(), nodes.height)
    ranked = nodes.with_columns(typical=typical).filter(pl.col("disc") < SUMMARY_COMMUNITIES)
    ranked = ranked.sort("typical", "row", descending=[True, False])
    share = (pl.int_range(pl.len()) / pl.len()).over("disc")
    return ranked.sort(share, "row").head(MOST_NODES)


def _map(
    mapped: pl.DataFrame, disc: pl.Series, pairs: pl.DataFrame, communities: pl.DataFrame
) -> dict[str, Any]:
    """A disc for each mapped community, and a last one for the nodes that are in none."""
    count = int(mapped["disc"].to_numpy().max()) + 1
    owners = mapped["disc"].replace(ALONE, count).to_numpy()
    radii = disc_radii(np.bincount(owners))
    a, b = (disc.gather(pairs[end]).to_numpy() for end in "ab")
    across = (a != b) & (np.minimum(a, b) > ALONE) & (np.maximum(a, b) < count)
    ties = sparse_from(a[across], b[across], pairs["score"].to_numpy()[across], (len(radii), len(radii)))
    centres = place_discs(radii, csr_array(ties + ties.T))
    return {
        "communities": communities.head(count).with_columns(pl.col("cohesion").round(DECIMALS)).to_dicts(),
        "discs": np.column_stack([centres, radii]).round(2).tolist(),
        "points": place_members(owners, centres).round(2).tolist(),
    }


def _with_reasons(pairs: pl.DataFrame, scoring: Scoring, ids: pl.Series) -> pl.DataFrame:
    ends = pairs.with_columns(
        source=ids.gather(pairs["row"]), target=ids.gather(pairs["a"] + pairs["b"] - pairs["row"])
    )
    columns = ["source", "target", "facets", "parts", "why"]
    reasons = scoring.pairs.read(columns, Match("source", ends["source"].unique()))
    return ends.join(reasons, on=["source", "target"], maintain_order="left")


def _pair_columns(pairs: pl.DataFrame, rows: pl.Series) -> dict[str, Any]:
    columns = pairs.select(
        "facets",
        "why",
        a=positions(rows, pairs["a"]),
        b=positions(rows, pairs["b"]),
        score=pl.col("score").round(DECIMALS),
        parts=pl.col("parts").list.eval(pl.element().round(DECIMALS)),
    )
    return columns.to_dict(as_series=False)


def _neighbour_lists(neighbours: pl.DataFrame, mapped: pl.DataFrame, pairs: pl.Series) -> list[list[int]]:
    """For each mapped node, its pairs in the order of their ranks."""
    numbered = neighbours.with_columns(pair=positions(pairs, neighbours["pair"]))
    lists = numbered.group_by("row").agg(pl.col("pair").sort_by("rank"))
    return mapped.join(lists, on="row", how="left", maintain_order="left")["pair"].fill_null([]).to_list()
