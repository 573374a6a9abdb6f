"""The top 10 by Jaccard from Neo4j to Neo4j, beside OpenGDS in the same server: warm, at equal threads."""

import os
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from simgraph.graph import score
from simgraph.graph.parallel import thread_count
from simgraph.graph.similarity.api import scored
from simgraph.graph.similarity.choice import choose_settings
from simgraph.graph.similarity.scorer import Scorer
from simgraph.loaders import read_interactions

from .harness import DATA, Cost, Row, timed
from .neo4j_store import load, server_and_store

# OpenGDS allows no more.
THREADS = min(thread_count(), 4)
SCORING = {"metric": "jaccard", "direction": "out", "top_k": 10}
PROJECT = "CALL gds.graph.project('g', ['User', 'Item'], 'LIKES', {readConcurrency: $threads})"
WRITE = """
CALL gds.nodeSimilarity.write(
    'g', {topK: 10, concurrency: $threads, writeRelationshipType: 'GDS', writeProperty: 'score'})
YIELD computeMillis RETURN computeMillis
"""


def _by_gds(server):
    """Project plus write, the computation within it, and the scores."""
    cost, [(milliseconds,)] = timed(
        lambda: (server.run(PROJECT, threads=THREADS), server.run(WRITE, threads=THREADS))[1]
    )
    scores = server.run("MATCH ()-[r:GDS]->() RETURN collect(r.score)")[0][0]
    server.run("CALL gds.graph.drop('g') YIELD graphName RETURN graphName")
    server.run("MATCH ()-[r:GDS]->() DELETE r")
    return cost.seconds, milliseconds / 1000, scores


def _by_simgraph(store):
    """A first scoring, a rerun, and the scores."""
    first, pairs = timed(lambda: score(store, "User", **SCORING))
    rerun, _ = timed(lambda: score(store, "User", **SCORING))
    store.update(lambda graph: replace(graph, scorings={}))
    return first.seconds, rerun.seconds, pairs["score"]


def _compare(server, store, name, path, repeats):
    server.empty()
    load(store, read_interactions(path).select("source", "target").unique())
    server.run("CALL db.awaitIndexes()")
    whole, computing, theirs = zip(*(_by_gds(server) for _ in range(repeats)), strict=True)
    # Another input may take another path through the kernel, which must be compiled before it is timed.
    scored(store.read(), "User", **SCORING)
    first, rerun, ours = zip(*(_by_simgraph(store) for _ in range(repeats)), strict=True)
    graph = store.read()
    scorer = Scorer(graph, "User", choose_settings(graph, "User", **SCORING))
    kernel, _ = timed(lambda: scorer.top_k(10), repeats)
    gap = np.abs(np.sort(ours[-1]) - np.sort(theirs[-1])).max()
    agreement = f"{len(ours[-1]):,} edges each; sorted scores differ by at most {gap:.0e}; {THREADS} threads"
    yield Row(
        f"{name}: read, score, write", Cost(min(first)), "GDS project + write", Cost(min(whole)), agreement
    )
    yield Row(
        f"{name}: the same over an earlier run", Cost(min(rerun)), remark="GDS does not replace its edges"
    )
    yield Row(
        f"{name}: computation alone",
        kernel,
        "GDS computeMillis",
        Cost(min(computing)),
        "both from a graph in memory",
    )


def run(quick):
    if not DATA.is_dir():
        yield Row("skipped", remark="the real data sets are absent: point SIMGRAPH_DATA at them")
        return
    with server_and_store() as (server, store), patch.dict(os.environ, SIMGRAPH_THREADS=str(THREADS)):
        # The least of several runs counts, so the first ones warm both JITs, for Gowalla too.
        yield from _compare(server, store, "ml-100k", DATA / "ml-100k" / "u.data", 2 if quick else 10)
        if not quick:
            yield from _compare(server, store, "Gowalla", DATA / "gowalla" / "train.csv.gz", 1)
