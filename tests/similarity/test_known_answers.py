"""Worked examples, and faults that users of other tools have reported."""

import json

import numpy as np
import polars as pl
import pytest
from simgraph import graph, loaders
from simgraph.graph import EdgeKind, Graph
from simgraph.graph.model import FrameTable

LIKES = """person,instrument,strength
Alice,Guitar,1
Alice,Synthesizer,1
Alice,Bongos,0.5
Bob,Guitar,1
Bob,Synthesizer,1
Carol,Bongos,1
Dave,Guitar,1
Dave,Trumpet,1.5
Dave,Bongos,1
"""


def load(store, replace=False, **neighbours):
    rows = [(node, other) for node, others in neighbours.items() for other in others.split()]
    edges = pl.DataFrame(rows, schema=["a", "b"], orient="row")
    loaders.load_edges(store, edges, "Thing", "Tag", "HAS", replace=replace)


def scores(store, label="Thing", **settings):
    return {(a, b): score for a, b, score in graph.score(store, label, **settings)[:, :3].rows()}


def test_the_overlap_example_of_the_gds_manual(cli, write, store):
    cli("load", "nodes", write("people.csv", "id\nEve\n"), "--label", "Person")
    ends = ("--source", "Person", "--target", "Instrument", "--type", "LIKES")
    cli("load", "edges", write("likes.csv", LIKES), *ends, "--weight", "strength")
    expected = {
        ("Alice", "Bob"): 2 / 3,
        ("Alice", "Dave"): 1 / 2,
        ("Alice", "Carol"): 1 / 3,
        ("Carol", "Dave"): 1 / 3,
        ("Bob", "Dave"): 1 / 4,
    }
    expected |= {(b, a): score for (a, b), score in expected.items()}
    assert scores(store, "Person", metric="jaccard", unweighted=True) == pytest.approx(expected)
    assert len(scores(store, "Person", metric="jaccard", unweighted=True, min_score=0.5)) == 4
    weighted = scores(store, "Person", metric="jaccard")
    assert (weighted["Alice", "Bob"], weighted["Alice", "Dave"]) == pytest.approx((0.8, 1 / 3))


def test_a_repeated_edge_counts_once(store):
    load(store, S1="b1 b1 b2", S2="b1 b2")
    assert scores(store, metric="jaccard")["S1", "S2"] == 1


def test_equal_ratings_have_no_pearson_similarity(store):
    ratings = {"user": [*"uuuuuvvvvv"], "item": [*"abcde"] * 2, "rating": [0.7] * 5 + [1, 2, 3, 4, 5]}
    loaders.load_ratings(store, pl.DataFrame(ratings))
    assert scores(store, "User", metric="pearson") == {}


def test_a_rating_of_zero_is_stored_and_makes_no_cosine(store):
    loaders.load_ratings(store, pl.DataFrame({"user": [*"uvv"], "item": [*"aab"], "rating": [0, 4, 2]}))
    assert scores(store, "User", metric="cosine") == {}
    assert sorted(store.read().edges(EdgeKind("User", "RATED", "Movie"))["rating"]) == [0, 2, 4]


def test_each_node_has_its_own_top_list(store):
    load(store, X="p q", Y="p q", Z="p")
    assert set(scores(store, top_k=1)) == {("X", "Y"), ("Y", "X"), ("Z", "X")}


def test_a_cutoff_keeps_a_score_that_equals_it(store):
    load(store, X="p q", Y="p r")
    assert scores(store, metric="cosine", min_score=0.5)["X", "Y"] == 0.5


def test_edges_that_point_at_the_nodes_count(store):
    loaders.load_edges(
        store, pl.DataFrame({"a": ["T", "T"], "b": ["S1", "S2"]}), "Teacher", "Thing", "TEACHES"
    )
    assert scores(store)["S1", "S2"] == scores(store, metric="jaccard")["S1", "S2"] == 1
    with pytest.raises(graph.SettingsError, match="no outgoing edges"):
        scores(store, metric="jaccard", direction="out")


def test_results_go_with_the_only_shared_book(cli, write):
    catalogue = "code,literature\nS1,Author A: Knots\nS2,{}\n"
    cli("load", "subjects", write("a.csv", catalogue.format("Author A: Knots")))
    cli("cluster", "Subject")
    assert len(json.loads(cli("export", "similar", "Subject", "--format", "json").stdout)) == 2
    cli("load", "subjects", write("a.csv", catalogue.format("Writer B: Sails")))
    cli("score", "Subject")
    assert json.loads(cli("export", "similar", "Subject", "--format", "json").stdout) == []
    cli("cluster", "Subject")
    members = json.loads(cli("export", "communities", "Subject", "--format", "json").stdout)
    assert len({row["community"] for row in members}) == len(members)


class Watched(FrameTable):
    rows_read = 0

    def read(self, columns=None, match=None):
        rows = super().read(columns, match)
        Watched.rows_read += rows.height
        return rows


def test_scoring_a_small_label_reads_only_its_neighbours():
    many = pl.int_range(2_000_000, eager=True).cast(pl.String)
    few = many.head(100)
    edges = pl.DataFrame({"source": few, "target": many.gather(np.arange(100) // 2)})
    tables = {"Few": few, "Many": many}
    nodes = {label: Watched(pl.DataFrame({"id": ids, "name": ids})) for label, ids in tables.items()}
    big = Graph(nodes, {EdgeKind("Few", "NEAR", "Many"): FrameTable(edges)})
    from simgraph.graph.similarity.api import scored

    assert scored(big, "Few").scorings["Few"].pairs.height == 100
    assert Watched.rows_read <= 400
