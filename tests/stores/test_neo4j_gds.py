"""`--metric` against gds.nodeSimilarity, on the same graph in the same server."""

from collections import defaultdict
from contextlib import contextmanager

import numpy as np
import pytest
from simgraph.graph import score
from simgraph.loaders import load_ratings

MEASURES = [(metric, weighted) for metric in ("jaccard", "overlap", "cosine") for weighted in (False, True)]
STREAM = """
CALL gds.nodeSimilarity.stream('g', $settings) YIELD node1, node2, similarity
RETURN toString(gds.util.asNode(node1).id), toString(gds.util.asNode(node2).id), similarity
"""


@contextmanager
def projected(server, labels, edge_type, weight):
    """Gives a function that returns GDS's scores by pair."""

    def similarities(metric, weighted, top_k):
        settings = {"similarityMetric": metric.upper(), "topK": top_k, "concurrency": 2}
        settings |= {"relationshipWeightProperty": weight} if weighted else {}
        return {(a, b): value for a, b, value in server.run(STREAM, settings=settings)}

    edges = {edge_type: {"properties": weight}}
    server.run("CALL gds.graph.project('g', $labels, $edges)", labels=labels, edges=edges)
    try:
        yield similarities
    finally:
        server.run("CALL gds.graph.drop('g') YIELD graphName RETURN graphName")


def ours(store, label, edge_type, metric, weighted, top_k):
    pairs = score(
        store, label, metric=metric, via=edge_type, direction="out", unweighted=not weighted, top_k=top_k
    )
    return {(a, b): value for a, b, value in pairs["source", "target", "score"].rows()}


@pytest.mark.parametrize(("seed", "target", "density"), [(0, "B", 0.05), (1, "B", 0.5), (2, "A", 0.15)])
def test_every_pair_of_a_random_graph_agrees(empty_neo4j, neo4j_store, seed, target, density):
    """With the target A, edges join nodes of one label, and some are loops."""
    random = np.random.default_rng(seed)
    cells = np.argwhere(random.random((30, 30)) < density).tolist()
    empty_neo4j.run("UNWIND range(0, 29) AS id CREATE (:A {id: id}), (:B {id: id})")
    empty_neo4j.run(
        f"UNWIND $rows AS row MATCH (a:A {{id: row[0]}}), (b:{target} {{id: row[1]}}) "
        "CREATE (a)-[:TO {weight: row[2]}]->(b)",
        rows=[[a, b, random.uniform(0.1, 5)] for a, b in cells],
    )
    with projected(empty_neo4j, ["A", "B"], "TO", "weight") as theirs:
        for measure in MEASURES:
            expected = theirs(*measure, 30)
            assert len(expected) > 20
            assert ours(neo4j_store, "A", "TO", *measure, 30) == pytest.approx(expected, abs=1e-8), measure


def by_source(scores):
    lists = defaultdict(list)
    for (source, _), value in scores.items():
        lists[source].append(value)
    return [value for source in sorted(lists) for value in sorted(lists[source])]


def test_the_top_10_of_ml_100k_agree(empty_neo4j, neo4j_store, data):
    load_ratings(neo4j_store, data / "ml-100k" / "u.data")
    with projected(empty_neo4j, ["User", "Movie"], "RATED", "rating") as theirs:
        for measure in MEASURES:
            found, expected = ours(neo4j_store, "User", "RATED", *measure, 10), theirs(*measure, 10)
            assert len(found) == 9430
            # Ties at the cut go by id here and by chance there, so each user's scores are compared in order.
            assert np.allclose(by_source(found), by_source(expected), rtol=0, atol=1e-8), measure
            assert max(abs(found[pair] - expected[pair]) for pair in found.keys() & expected.keys()) < 1e-8
