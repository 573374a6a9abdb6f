"""Bulk writes and reads on a real Neo4j, beside the plain loops that a user would write."""

import os
from contextlib import closing, contextmanager
from unittest.mock import patch

import numpy as np
import polars as pl
from simgraph.graph import EdgeKind, open_store
from simgraph.graph.merge import Batch, EdgeRows, merge

from tests.neo4j_server import running_server

from .harness import Row, timed

KIND = EdgeKind("User", "LIKES", "Item")
BATCH = 10_000
MERGE_EDGES = """
UNWIND $rows AS row
MATCH (a:User {id: row.source}) MATCH (b:Item {id: row.target})
MERGE (a)-[r:LIKES]->(b) SET r.weight = row.weight
"""
READ_EDGES = "MATCH (a:User)-[r:LIKES]->(b:Item) RETURN a.id, b.id, r.weight"


@contextmanager
def server_and_store():
    with (
        running_server(full_speed=True) as server,
        patch.dict(os.environ, {**server.environment, "NEO4J_DATABASE": "neo4j"}),
        closing(open_store(server.bolt_url)) as store,
    ):
        yield server, store


def load(store, edges):
    store.update(lambda graph: merge(graph, Batch(edges={KIND: EdgeRows(edges)})))


def _made_up_edges(count):
    """Distinct edges in random order: 20 for each user, and 50 for each item."""
    random, items = np.random.default_rng(0), count // 50
    cells = random.choice(count // 20 * items, count, replace=False)
    columns = {"source": cells // items, "target": cells % items, "weight": random.random(count)}
    return pl.DataFrame(columns).cast({"source": pl.String, "target": pl.String})


def _merge_loop(server, edges):
    for label, end in (("User", "source"), ("Item", "target")):
        server.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        for ids in edges[[end]].unique().iter_slices(BATCH):
            server.run(
                f"UNWIND $ids AS id MERGE (n:{label} {{id: id}}) SET n.name = id", ids=ids[end].to_list()
            )
    for rows in edges.iter_slices(BATCH):
        server.run(MERGE_EDGES, rows=rows.to_dicts())


def _measure(server, store, edges):
    case, loop = f"{edges.height:,} edges", "UNWIND … MERGE, 10,000 rows a batch"
    server.empty(schema_too=True)
    plain_write, _ = timed(lambda: _merge_loop(server, edges))
    server.empty(schema_too=True)
    write, _ = timed(lambda: (load(store, edges), server.run("CALL db.awaitIndexes()")))
    read, ours = timed(lambda: store.read().edges(KIND, edges.columns), repeats=2)
    plain_read, theirs = timed(
        lambda: pl.DataFrame(server.run(READ_EDGES), edges.schema, orient="row"), repeats=2
    )
    assert (
        ours.sort("source", "target").equals(edges.sort("source", "target")) and theirs.height == edges.height
    )
    again, _ = timed(lambda: load(store, edges))
    return [
        Row(f"write {case}", write, loop, plain_write, "nodes and their indexes included"),
        Row(f"read {case}", read, "a record per edge", plain_read, "into a data frame"),
        Row(f"load the same {case} again", again, remark="reads, compares, and writes nothing"),
    ]


def run(quick):
    with server_and_store() as (server, store):
        _measure(server, store, _made_up_edges(5_000 if quick else 100_000))  # Warms the JVM for both.
        yield from _measure(server, store, _made_up_edges(20_000 if quick else 1_000_000))
