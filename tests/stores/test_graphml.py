import json
import os

import networkx as nx
import polars as pl
import pytest
from sample_graph import AWKWARD, edges, sample_graph
from simgraph.cli import graphml
from simgraph.cli.graphml import write_graphml
from simgraph.graph import EdgeKind, Graph, NetworkxStore


def round_trip(graph):
    write_graphml(graph, "out.graphml")
    return nx.read_graphml("out.graphml", force_multigraph=True)


def test_networkx_reads_nodes_edges_and_results(monkeypatch):
    monkeypatch.setattr(graphml, "ROWS_AT_ONCE", 3)
    read = round_trip(sample_graph())
    assert (len(read), read.number_of_edges(), read.is_directed()) == (10 + 3, 13 + 3 + 4, True)
    assert read.nodes["Subject:007"] == {
        "label": "Ciphers",
        "node_label": "Subject",
        "node_id": "007",
        "name": "Ciphers",
        "credits": 4,
        "share": 0.1,
        "open": True,
        "tags": '["a","b"]',
        "grades": "[1,2]",
        "two words": "x",
    }
    assert (read.nodes["Subject:7"]["name"], read.nodes["Teacher:7"]["name"]) == (
        "Protocols",
        "Teacher Quill",
    )
    assert read.nodes["Subject:S4"]["name"] == AWKWARD
    assert read.nodes["Subject:S3"]["credits"] == 2**53 + 1
    assert "tags" not in read.nodes["Subject:S3"]
    *required, similar = read["Subject:7"]["Subject:007"].values()
    assert sorted(edge["alternative"] for edge in required) == [1, 2]
    assert (similar["type"], similar["score"], json.loads(similar["parts"])) == (
        "SIMILAR_TO",
        0.75,
        [0.5, 0.25],
    )
    assert read["Subject:S3"]["Community:Subject:Subject-2"][0] == {"type": "IN_COMMUNITY"}
    assert NetworkxStore(read).read().nodes("Teacher")["name"].to_list() == [
        "Teacher Quill",
        "Teacher Quillon",
    ]


def test_awkward_ids_stay_apart_and_illegal_characters_are_spelled_out():
    ids = ["a\x00", "a\x01", "a%00;", "a\\x00", "a\n", "a ", '"<&>', "B:c", "\uffff"]
    nodes = {"A": pl.DataFrame({"id": ids, "name": ids}), "A:B": pl.DataFrame({"id": ["c"], "name": ["c"]})}
    read = round_trip(
        Graph().with_tables(nodes, {EdgeKind("A", "<T>", "A:B"): edges(*((i, "c") for i in ids))})
    )
    assert (len(read), read.in_degree("A%3A;B:c")) == (10, 9)
    assert read.nodes["A:a%01;"]["name"] == "a\\x01"


def test_properties_that_clash_keep_their_values():
    one = {"id": ["1"], "name": ["n"]}
    nodes = {
        "A": pl.DataFrame(
            {**one, "label": ["x"], "label_": ["y"], "n": [1], "v": [1], "^a.*$": [-float("inf")]}
        ),
        "B": pl.DataFrame({**one, "n": [0.5], "v": ["text"], '<"&>': [False]}),
    }
    read = round_trip(
        Graph().with_tables(nodes, {EdgeKind("A", "T", "B"): edges("11", "11", key=[1, 1], type="u")})
    )
    a, b = read.nodes["A:1"], read.nodes["B:1"]
    assert [a[name] for name in ("label", "label__", "label_", "n", "v")] == ["n", "x", "y", 1.0, "1"]
    assert (a["^a.*$"], b["n"], b["v"], b['<"&>']) == (-float("inf"), 0.5, "text", False)
    assert list(read["A:1"]["B:1"].values()) == [{"type": "T", "key_": 1, "type_": "u"}] * 2


def test_a_failed_export_keeps_the_earlier_file(monkeypatch, write):
    earlier = write("out.graphml", "earlier")
    monkeypatch.setattr(graphml, "_element", None)
    with pytest.raises(TypeError):
        write_graphml(sample_graph(), earlier)
    assert (os.listdir(), earlier.read_text()) == (["out.graphml"], "earlier")


def test_a_path_that_cannot_be_written_is_named(cli, store):
    assert "empty" in cli("export", "graph", "g.graphml", fails=True).stderr
    store.update(lambda _: sample_graph())
    assert (
        cli("export", "graph", "no/g.xml", fails=True).stderr
        == "Error: no/g.xml: No such file or directory.\n"
    )
    assert "Is a directory" in cli("export", "graph", ".", fails=True).stderr
