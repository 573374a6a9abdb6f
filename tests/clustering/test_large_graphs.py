"""The short cuts for large graphs, on a small one with planted groups."""

import numpy as np
import polars as pl
from simgraph import graph, loaders
from simgraph.graph.clustering import resolution, terms


def test_a_contracted_graph_and_sampled_members_give_the_groups_and_their_names(store, monkeypatch):
    monkeypatch.setattr(resolution, "CONTRACTED_NODES", 0)
    monkeypatch.setattr(terms, "MEMBERS_AT_ONCE", 100)
    random, topics = np.random.default_rng(0), ["chess", "music", "sailing", "travel"]
    rows = [
        (f"p{person}", topics[person % 4] + suffix)
        for person in range(400)
        for suffix in ["", *(f" {letter}" for letter in random.choice([*"abcdefghijklmnopqrst"], 3))]
    ]
    loaders.load_edges(store, pl.DataFrame(rows, schema=["a", "b"], orient="row"), "Person", "Topic", "LIKES")
    assert graph.cluster(store, "Person", k=4)["size"].to_list() == [100] * 4
    for person, _, name in graph.communities(store, "Person").rows():
        assert name.split(", ")[0] == topics[int(person[1:]) % 4]
