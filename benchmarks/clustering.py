"""Average linkage beside fastcluster, Leiden beside igraph, and how well known groups are recovered."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, triu
from simgraph import graph, loaders
from simgraph.graph.clustering.agreement import adjusted_mutual_information as ami
from simgraph.graph.clustering.groups import undirected
from simgraph.graph.clustering.leiden import Network
from simgraph.graph.clustering.linkage import sparse_tree
from simgraph.graph.clustering.resolution import natural_groups

from .harness import DATA, Row, process, scratch, timed

METHODS = ("leiden", "average", "kmeans", "em")


def top_ten(nodes, group_size=200, mixing=0.2, hubs=0.0):
    """Made-up scores: ten a row, most of them inside a planted group, and a share to a few hubs."""
    random = np.random.default_rng(0)
    rows = np.repeat(np.arange(nodes), 10)
    columns = rows // group_size * group_size + random.integers(group_size, size=len(rows))
    draw = random.random(len(rows))
    columns = np.where(draw < mixing, random.integers(nodes, size=len(rows)), columns)
    columns = np.where(1 - draw < hubs, random.zipf(1.5, len(rows)), columns) % nodes
    shuffled, apart = random.permutation(nodes).astype(np.int32), rows != columns
    places = shuffled[rows[apart]], shuffled[columns[apart]]
    scores = csr_array((np.ones(apart.sum()), places), shape=(nodes, nodes))
    scores.data = random.uniform(0.1, 1, scores.nnz).round(9)
    return scores, np.argsort(shuffled) // group_size


def linkage_beside_fastcluster(nodes):
    import fastcluster

    scores, _ = top_ten(nodes)
    ours, tree = timed(lambda: sparse_tree(scores), repeats=3)
    upper = triu(undirected(scores), 1)
    a, b = upper.row.astype(np.int64), upper.col.astype(np.int64)
    condensed = np.ones(nodes * (nodes - 1) // 2)
    condensed[nodes * a - a * (a + 1) // 2 + b - a - 1] = 1 - upper.data
    peer, merges = timed(lambda: fastcluster.linkage(condensed, "average", preserve_input=False))
    gap = np.abs(merges[:, 2] - tree.to_scipy()[:, 2]).max()
    return Row(f"average linkage, {nodes:,} nodes", ours, "fastcluster", peer, f"heights differ by {gap:.0e}")


def large_linkage(nodes, hubs):
    """In a process of its own, for its peak memory. Making the input is counted."""
    script = (
        f"from benchmarks.clustering import *; sparse_tree(top_ten({nodes}, hubs={hubs})[0]).cut_at(0.01)"
    )
    case = f"average linkage, {nodes:,} nodes" + (", with hubs" if hubs else "")
    return Row(case, process(sys.executable, "-c", script, cwd=Path(__file__).parents[1]))


def leiden_beside_igraph(nodes):
    import igraph

    scores, planted = top_ten(nodes)
    links = undirected(scores)
    natural_groups(Network.of(undirected(top_ten(1_000)[0])))
    ours, (groups, _) = timed(lambda: natural_groups(Network.of(links)))
    upper = triu(links, 1)
    theirs = igraph.Graph(nodes, np.column_stack([upper.row, upper.col]))
    peer, found = timed(lambda: theirs.community_leiden("modularity", weights=upper.data, n_iterations=2))
    remark = f"AMI {ami(planted, groups):.3f}; igraph {ami(planted, np.array(found.membership)):.3f}"
    return Row(f"Leiden, {nodes:,} nodes", ours, "igraph", peer, remark)


def recovery(case, label, load, truth):
    with scratch() as folder:
        store = graph.open_store(folder)
        load(store)
        graph.score(store, label)
        for method in METHODS:
            cost, _ = timed(lambda method=method: graph.cluster(store, label, method), repeats=2)
            row = graph.evaluate_clusters(store, label, truth).row(0, named=True)
            yield Row(
                f"{case}, {method}", cost, remark=f"AMI {row['ami']:.3f}, {row['clusters']} communities"
            )


def run(quick):
    nodes = 30_000 if quick else 1_000_000
    yield linkage_beside_fastcluster(4_000 if quick else 20_000)
    yield large_linkage(nodes, hubs=0.0)
    yield large_linkage(nodes, hubs=0.2)
    yield leiden_beside_igraph(nodes)
    if (email := DATA / "email-eu-core").is_dir():
        yield from recovery(
            "email-Eu-core",
            "Person",
            lambda store: loaders.load_edges(store, email / "edges.csv", "Person", "Person", "EMAILED"),
            pl.read_csv(email / "departments.csv"),
        )
