import pickle
from dataclasses import replace
from datetime import date

import networkx as nx
import numpy as np
import pytest
from sample_graph import contents, edges, sample_batch, sample_graph
from simgraph import graph as api
from simgraph.graph import EdgeKind, NetworkxStore, StoreError, remove
from simgraph.graph.merge import merge
from simgraph.graph.model import FrameTable, Scoring

LINKED = EdgeKind("Node", "LINKED_TO", "Node")


def with_pair(graph, source, target):
    pairs = edges((source, target), score=[0.5], rank=[1], facets=[["x"]], parts=[[0.5]], why=["x"])
    return replace(graph, scorings={"Node": Scoring(FrameTable(pairs), {})})


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_any_graph_with_any_keys(kind):
    graph = NetworkxStore(kind([(1, "a"), ((2, 3), frozenset("z"))])).read()
    assert sorted(graph.nodes("Node").rows()) == [
        (key, key) for key in ("(2, 3)", "1", "a", "frozenset({'z'})")
    ]
    assert sorted(graph.edges(LINKED).rows()) == [("(2, 3)", "frozenset({'z'})"), ("1", "a")]


def test_an_undirected_graph_reads_the_same_in_any_order():
    pairs = [("b", "a"), ("a", "c"), ("c", "b")]
    flipped = [pair[::-1] for pair in reversed(pairs)]
    assert contents(NetworkxStore(nx.Graph(pairs))) == contents(NetworkxStore(nx.Graph(flipped)))


def test_attributes_become_typed_properties():
    mine = nx.Graph()
    mine.add_node(1, name="One", size=np.int32(3), mixed=1, at=np.array([0.5, 1]), tag="x", extra={}, w=1)
    mine.add_node(2, size=float("nan"), mixed="two", tag={"z", "y"}, day=date(2020, 1, 2), w=0.5, id="other")
    assert NetworkxStore(mine).read().nodes("Node").to_dict(as_series=False) == {
        "id": ["1", "2"],
        "name": ["One", "2"],
        "at": [[0.5, 1.0], None],
        "day": [None, "2020-01-02"],
        "mixed": ["1", "two"],
        "size": [3, None],
        "tag": [["x"], ["y", "z"]],
        "w": [1.0, 0.5],
    }


def test_labels_and_types_come_from_attributes():
    mine = nx.Graph()
    mine.add_nodes_from([("ann", {"label": "Person", "side": 0}), ("oboe", {"label": "Item", "side": 1})])
    mine.add_edge("ann", "oboe", type="PLAYS")
    assert list(NetworkxStore(mine).read().edge_tables) == [("Item", "PLAYS", "Person")]
    assert list(NetworkxStore(mine, label_attribute="side").read().edge_tables) == [("0", "PLAYS", "1")]


def test_captions_are_names_and_not_labels():
    mine = nx.path_graph(12)
    nx.set_node_attributes(mine, {node: f"Stop {node}" for node in mine}, "label")
    assert NetworkxStore(mine).read().nodes("Node").row(3) == ("3", "Stop 3")


def test_keys_that_read_alike_are_refused():
    with pytest.raises(StoreError, match="1 and '1' have the same id"):
        NetworkxStore(nx.Graph([(1, "1")])).read()


def test_results_are_edges_in_a_multidigraph():
    store = NetworkxStore()
    store.update(lambda _: sample_graph())
    seven = store.nx_graph[("Subject", "7")]
    assert sorted(data["type"] for data in seven[("Subject", "007")].values()) == ["REQUIRES"] * 2 + [
        "SIMILAR_TO"
    ]
    assert seven[("Subject", "S3")]["simgraph"]["score"] == 0.25
    [community] = [key for key in seven if store.nx_graph.nodes[key]["label"] == "Community"]
    assert store.nx_graph.nodes[community]["size"] == 2


def test_the_users_own_results_stay_and_are_no_input():
    mine = nx.MultiDiGraph([(1, 2)])
    mine.add_edge(1, 2, type="SIMILAR_TO", score=0.9)
    store = NetworkxStore(mine)
    for _ in range(2):
        store.update(lambda graph: with_pair(graph, "1", "2"))
    assert [data.get("score") for data in mine[1][2].values()] == [None, 0.9, 0.5]
    assert list(store.read().edge_tables) == [LINKED]


def test_scoring_a_simple_graph_leaves_its_edges_and_agrees_with_networkx():
    club = nx.karate_club_graph()
    store = NetworkxStore(club)
    api.score(store, "Node", metric="jaccard", unweighted=True, top_k=3)
    api.cluster(store, "Node")
    assert nx.utils.edges_equal(club.edges(data=True), nx.karate_club_graph().edges(data=True))
    exact = {b: value for _, b, value in nx.jaccard_coefficient(club, [(0, b) for b in club if b])}
    best = sorted(exact, key=lambda node: (-exact[node], str(node)))[:3]
    assert club.nodes[0]["SIMILAR_TO"] == pytest.approx({node: exact[node] for node in best})
    assert api.similar(store, 0)["id"].to_list()[:3] == list(map(str, best))
    assert club.nodes[32]["IN_COMMUNITY"] == club.nodes[33]["IN_COMMUNITY"] != club.nodes[0]["IN_COMMUNITY"]


def test_the_users_edits_outdate_results():
    mine = nx.path_graph(3)
    store = NetworkxStore(mine)
    store.update(lambda graph: with_pair(graph, "0", "2"))
    assert not NetworkxStore(pickle.loads(pickle.dumps(mine))).read().scorings["Node"].outdated
    mine.remove_node(2)
    scoring = store.read().scorings["Node"]
    assert (scoring.outdated, scoring.pairs.height) == (True, 0)


def test_remove_keeps_the_users_objects():
    mine, token = nx.path_graph(4), object()
    mine.nodes[0].update(token=token, at=(1, 2))
    mine.edges[0, 1]["token"] = token
    remove(NetworkxStore(mine), "3")
    assert dict(mine.nodes(data=True)) == {0: {"token": token, "at": (1, 2)}, 1: {}, 2: {}}
    assert list(mine.edges(data=True)) == [(0, 1, {"token": token}), (1, 2, {})]


def test_a_graph_that_cannot_take_a_write_is_left_alone():
    mine = nx.path_graph(3)
    with pytest.raises(StoreError, match="MultiDiGraph"):
        NetworkxStore(mine).update(lambda graph: merge(graph, sample_batch()))
    with pytest.raises(StoreError, match="frozen"):
        remove(NetworkxStore(mine.subgraph([0, 1])), "0")
    assert nx.utils.graphs_equal(mine, nx.path_graph(3))
