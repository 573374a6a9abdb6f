import os
from collections import Counter

import numpy as np
import pytest
from report.made_up import data_in, papers, reported
from sample_graph import contents, edges, named, sample_graph
from simgraph.cli.report import content
from simgraph.graph import EdgeKind, Graph, cluster, communities, score, similar_pairs
from simgraph.graph.merge import Batch, merge


@pytest.fixture
def clustered(store):
    store.update(lambda _: papers())
    score(store, "Paper", top_k=4)
    cluster(store, "Paper", k=4, method="average")
    return store


def ends(data, pair):
    return {data["nodes"]["id"][data["pairs"][end][pair]] for end in "ab"}


def assert_stored_neighbours(data, store):
    stored, pairs = store.read().scorings["Paper"].pairs.read().sort("rank"), data["pairs"]
    for node, listed in zip(data["nodes"]["id"], data["neighbours"], strict=False):
        for pair, row in zip(listed, stored.filter(source=node).to_dicts(), strict=True):
            assert ends(data, pair) == {node, row["target"]}
            assert (pairs["facets"][pair], pairs["why"][pair]) == (row["facets"], row["why"])
            assert [pairs["score"][pair], *pairs["parts"][pair]] == pytest.approx(
                [row["score"], *row["parts"]], abs=1e-4
            )


def test_neighbours_and_communities_are_the_stored_ones(clustered):
    data = reported(clustered)
    assert len(data["neighbours"]) == 31
    assert_stored_neighbours(data, clustered)
    discs = zip(data["nodes"]["id"], data["nodes"]["disc"], strict=True)
    shown = {node: data["communities"][disc]["id"] for node, disc in discs if disc >= 0}
    assert shown == dict(communities(clustered, "Paper").head(30)["id", "community"].rows())
    assert (data["total"], data["communityCount"], data["alone"]) == (31, 3, 1)


def test_overlaps_are_the_strongest_pairs_each_once(clustered):
    data = reported(clustered)
    expected = [{a, b} for a, b, *_ in similar_pairs(clustered, "Paper", once=True).rows()]
    scores = {frozenset(row[:2]): round(row[2], 4) for row in similar_pairs(clustered, "Paper").rows()}
    assert [each["name"] for each in data["categories"]] == ["venue"]
    overall, across_communities, across_venues = (
        [ends(data, pair) for pair in each] for each in data["overlaps"]
    )
    assert sorted(map(sorted, overall)) == sorted(map(sorted, expected))
    assert [scores[frozenset(pair)] for pair in overall] == [scores[frozenset(pair)] for pair in expected]
    assert across_communities == []
    assert across_venues == [pair for pair in overall if sum(int(node[1:]) for node in pair) % 2]


def test_past_the_limit_it_summarises(clustered, monkeypatch):
    whole = reported(clustered)
    monkeypatch.setattr(content, "MOST_NODES", 9)
    monkeypatch.setattr(content, "SUMMARY_COMMUNITIES", 2)
    data = reported(clustered)
    assert Counter(data["nodes"]["disc"][: len(data["points"])]) == {0: 4, 1: 4, -1: 1}
    assert ([each["size"] for each in data["communities"]], data["communityCount"]) == ([10, 10], 3)
    assert [ends(data, pair) for pair in data["overlaps"][0]] == [
        ends(whole, pair) for pair in whole["overlaps"][0]
    ]
    assert_stored_neighbours(data, clustered)


def test_missing_results_are_computed_and_not_stored(cli, store):
    store.update(lambda _: papers())
    assert "--label: Paper, Topic" in cli("report", fails=True).stderr
    assert "no Essay nodes" in cli("report", "--label", "Essay", fails=True).stderr
    assert os.listdir() == [".simgraph"]
    assert "simgraph cluster Paper" in cli("report", "out.html", "--label", "Paper").stderr
    assert [each["size"] for each in data_in("out.html")["communities"]] == [10, 10, 10]
    assert contents(store) == contents(papers())


def test_outdated_results_are_shown_as_such(cli, store):
    store.update(lambda _: merge(sample_graph(), Batch(nodes={"Subject": named(S5="New")})))
    assert "outdated" in cli("report").stderr
    data = data_in("report.html")
    assert data["outdated"] == {"scores": True, "communities": True}
    assert (data["pairs"]["score"], data["total"], data["alone"]) == ([0.75, 0.25], 5, 3)


@pytest.mark.parametrize("links", [["ax"], ["ax", "by"], ["ax", "bx"]])
def test_the_smallest_graphs(links):
    nodes = {"A": named(**{a: a for a, _ in links}), "B": named(x="x", y="y")}
    data = reported(Graph().with_tables(nodes, {EdgeKind("A", "TO", "B"): edges(*links)}), "A")
    assert (len(data["points"]), data["pairs"]["score"]) == (len(links), [1.0] * ("bx" in links))


def test_tiny_joins_stay_apart(clustered, monkeypatch):
    tiny = np.geomspace(1e-9, 1e-5, 30)
    monkeypatch.setattr(content, "joins_between", lambda *_: tiny)
    assert reported(clustered)["joins"] == pytest.approx(tiny, rel=1e-3)


@pytest.mark.parametrize("command", [["report"], ["export", "graph"]])
def test_a_file_of_another_kind_is_not_replaced(cli, store, write, command):
    store.update(lambda _: sample_graph())
    mine = write("subjects.csv", "code,name")
    assert "exists and is not a" in cli(*command, mine, fails=True).stderr
    assert mine.read_text() == "code,name"


def test_a_label_is_not_taken_for_a_file(cli, store):
    store.update(lambda _: sample_graph())
    assert "--label Subject" in cli("report", "Subject", fails=True).stderr
