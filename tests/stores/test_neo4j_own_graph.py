"""A graph that the user built in Neo4j: it gets every feature, and nothing of it is harmed."""

from contextlib import closing
from dataclasses import replace

import polars as pl
import pytest
from sample_graph import TAUGHT_BY, contents, edges, named, sample_batch, sample_graph, with_results
from simgraph.graph import (
    EdgeKind,
    SettingsError,
    StoreError,
    info,
    open_store,
    recommend,
    remove,
    score,
    similar,
)
from simgraph.graph.merge import Batch, EdgeRows, merge
from simgraph.graph.model import Match
from simgraph.graph.stores.neo4j import nodes
from simgraph.graph.stores.neo4j.connection import Connection

PLAYERS = """
CREATE (a:Person {name: 'Alice', number: 1}), (b:Person {name: 'Bob', number: 2}),
       (c:Person {name: 'Carol', number: 3}), (d:Person {name: 'Dave', number: 4}),
       (:Person {name: 'Eve', number: 5}),
       (g:Instrument {name: 'Guitar'}), (s:Instrument {name: 'Synthesizer'}),
       (o:Instrument {name: 'Bongos'}), (t:Instrument {name: 'Trumpet'}),
       (a)-[:LIKES]->(g), (a)-[:LIKES]->(s), (a)-[:LIKES {weight: 0.5}]->(o), (b)-[:LIKES]->(g),
       (b)-[:LIKES]->(s), (c)-[:LIKES]->(o), (d)-[:LIKES]->(g), (d)-[:LIKES {weight: 1.5}]->(t),
       (d)-[:LIKES {weight: 1}]->(o)
"""
JACCARD = {"AliceBob": 2 / 3, "AliceDave": 1 / 2, "AliceCarol": 1 / 3, "CarolDave": 1 / 3, "BobDave": 1 / 4}
PLAIN = {"metric": "jaccard", "unweighted": True}
LIKES = EdgeKind("Person", "LIKES", "Instrument")


@pytest.fixture
def server(empty_neo4j):
    return empty_neo4j


@pytest.fixture
def players(server, neo4j_store):
    server.run(PLAYERS)
    return neo4j_store


@pytest.fixture
def loaded(neo4j_store):
    neo4j_store.update(lambda _: sample_graph())
    return neo4j_store


def scores(server):
    pairs = """MATCH (a)-[r:SIMILAR_TO]->(b), (:SimgraphRun {run: r.run}) WHERE a.name < b.name
               RETURN a.name + b.name, r.score"""
    return pytest.approx(dict(server.run(pairs)))


def everything(server):
    rows = server.run("MATCH (x) RETURN elementId(x), labels(x), properties(x)")
    rows += server.run("MATCH ()-[x]->() RETURN elementId(x), type(x), properties(x)")
    return sorted(rows, key=lambda row: row[0])


def test_a_graph_without_any_key_is_scored(players, server):
    before = everything(server)
    score(players, "Person", **PLAIN)
    assert scores(server) == JACCARD
    assert similar(players, "Alice", metric="jaccard")["score"].head(2).to_list() == pytest.approx(
        [0.8, 1 / 3]
    )
    assert all(row in everything(server) for row in before)


def test_reading_creates_nothing(players, server):
    server.run("DROP CONSTRAINT simgraph_lock IF EXISTS")
    before = everything(server)
    assert info(players)["count"].to_list() == [4, 5, 9]
    similar(players, "Alice")
    assert everything(server) == before
    assert server.run("SHOW CONSTRAINTS") == []


def test_an_integer_key_is_remembered_with_the_results(players, server, cli):
    cli("--store", server.bolt_url, "--key", "number", "score", "Person", "--metric", "jaccard", "--top-k", 1)
    rows = cli("--store", server.bolt_url, "export", "similar", "Person", "--format", "csv").stdout
    assert [line[:3] for line in rows.splitlines()[1:]] == ["1,2", "2,1", "3,4", "4,1"]


def test_a_key_that_nothing_has_is_refused(players, server):
    with (
        closing(open_store(server.bolt_url, key="nmuber")) as store,
        pytest.raises(SettingsError, match="nmuber"),
    ):
        store.read()


@pytest.mark.parametrize("few_nodes", [0, 100])
def test_missing_and_shared_keys_merge_no_nodes(players, server, caplog, monkeypatch, few_nodes):
    monkeypatch.setattr(nodes, "FEW_NODES", few_nodes)
    server.run(
        "MATCH (p:Person) SET p.number = CASE p.number WHEN 2 THEN '1' WHEN 3 THEN null ELSE p.number END"
    )
    server.run("UNWIND range(10, 30) AS number CREATE (:Person {number: number})")
    element = dict(server.run("MATCH (p:Person) RETURN p.name, elementId(p)"))
    with closing(open_store(server.bolt_url, key="number")) as store:
        for wanted, names in (("4", ["Dave"]), ("1", []), (element["Bob"], ["Bob"]), ("10", ["10"])):
            assert store.read().nodes("Person", ["name"], [wanted])["name"].to_list() == names
        pairs = score(store, "Person", **PLAIN)
    assert set(pairs["source"]) == {element["Alice"], element["Bob"], element["Carol"], "4"}
    assert scores(server) == JACCARD
    assert "Some Person nodes have no number, or share one" in caplog.text


def test_a_neighbour_with_several_labels_counts_once(players, server):
    server.run("MATCH (i:Instrument) WHERE i.name IN ['Guitar', 'Bongos'] SET i:Wooden")
    server.run("MATCH (n) WHERE n.name IN ['Alice', 'Bob', 'Dave'] SET n:Singer")
    server.run("MATCH (n) WHERE n.name <> 'Trumpet' SET n:Thing")
    assert sum(table.height for table in players.read().edge_tables.values()) == 9
    score(players, "Person", **PLAIN)
    assert scores(server) == JACCARD
    players.update(lambda graph: replace(graph, scorings={}))
    score(players, "Singer", **PLAIN)
    assert scores(server) == {pair: value for pair, value in JACCARD.items() if "Carol" not in pair}


def test_edges_that_were_held_out_do_not_come_back_under_another_label(players, server):
    server.run("MATCH (n:Person) WHERE n.name <> 'Eve' SET n:Singer")
    graph, kind = players.read().seen_from("Singer"), LIKES._replace(source="Singer")
    training = graph.with_tables(edges={kind: graph.edges(kind).head(4)})
    assert sum(table.height for table in training.seen_from("Instrument").edge_tables.values()) == 4


def test_recommendations_follow_any_of_a_nodes_labels(players, server):
    server.run("MATCH (n:Person) WHERE n.name <> 'Eve' SET n:Singer")
    assert recommend(players, "Bob", label="Singer")["name"][0] == "Bongos"


def test_results_of_two_labels_on_the_same_nodes_stay_apart(players, server):
    server.run("MATCH (n) WHERE n.name IN ['Alice', 'Bob'] SET n:Singer")
    for label in ("Person", "Singer", "Singer"):
        score(players, label, **PLAIN)
    assert {label: each.pairs.height for label, each in players.read().scorings.items()} == {
        "Person": 10,
        "Singer": 2,
    }


def test_a_rerun_clears_edges_of_a_node_that_lost_the_label(players, server):
    score(players, "Person", **PLAIN)
    server.run("MATCH (p {name: 'Dave'}) REMOVE p:Person")
    score(players, "Person", **PLAIN)
    assert server.run("MATCH ()-[r:SIMILAR_TO]->() RETURN count(r)") == [(4,)]


@pytest.mark.parametrize(
    "name", ["a b", "x`) DETACH DELETE n //", "\\u0060) DELETE n //", "a\\", "{0}$p'\"", "Město"]
)
def test_any_name_stays_a_name(neo4j_store, server, name):
    kind = EdgeKind(name, name, "B")
    batch = Batch(
        nodes={name: pl.DataFrame({"id": ["a", "b"], "name": ["A", "B"], name: [1, 2]})},
        edges={kind: EdgeRows(edges(("a", "x"), ("b", "x"), **{name: ["p", "q"]}))},
    )
    graph = neo4j_store.update(lambda graph: merge(graph, batch))
    assert server.run("MATCH (a {id: 'a'})-[r]->() RETURN labels(a), type(r), a[$name]", name=name) == [
        ([name], name, 1)
    ]
    assert sorted(graph.edges(kind).rows()) == [("a", "x", "p"), ("b", "x", "q")]
    with closing(open_store(server.bolt_url, key=name)) as store:
        assert score(store, name, metric="jaccard")["score"].to_list() == [1, 1]


def test_properties_of_any_type_are_read(neo4j_store, server):
    server.run("""
        CREATE (:T {id: 1, title: 'One', number: 1, digits: '3', mixed: 1, tags: 'a', at: date('1970-01-02'),
                    span: duration('P1D'), place: point({x: 1, y: 2})}),
               (:T {id: 2, number: 2.5, digits: 4, mixed: 'two', tags: ['b', 'c'], days: [date('2020-01-02')],
                    at: datetime('1970-01-01T01:01:00+01:00')})""")
    assert neo4j_store.read().nodes("T").sort("id").to_dict(as_series=False) == {
        "id": ["1", "2"],
        "name": ["One", "2"],
        "title": ["One", None],
        "number": [1.0, 2.5],
        "digits": [3.0, 4.0],
        "mixed": ["1", "two"],
        "tags": [["a"], ["b", "c"]],
        "at": [86400, 60],
        "span": ["P1D", None],
        "place": [[1.0, 2.0], None],
        "days": [None, ["2020-01-02"]],
    }


def test_odd_properties_stop_no_command(players, server, cli):
    server.run(
        """
        MATCH (p:Person) WHERE p.number < 3
        SET p.`^n.*$` = 1, p.`*` = 'x', p.nan = 0.0 / 0.0, p.none = [], p.opens = time('10:00Z'),
            p.raw = $raw,
            p.stops = CASE p.number WHEN 1 THEN point({x: 1, y: 2}) ELSE [point({x: 3, y: 4})] END""",
        raw=b"ab",
    )
    assert set(players.read().nodes("Person")["stops"]) == {"[[1.0, 2.0]]", "[[3.0, 4.0]]", None}
    store = ("--store", server.bolt_url)
    assert "Bob" in cli(*store, "similar", "Alice", "--preset", "everything").stdout
    assert "did not write" in cli(*store, "remove", "Eve", fails=True).stderr
    cli(*store, "copy", "local")
    assert cli("--store", "local", "info").stdout == cli(*store, "info").stdout


def test_their_ratings_are_weights_until_they_add_a_weight(players, server):
    server.run("MATCH ()-[r:LIKES]->() SET r.rating = r.weight REMOVE r.weight")
    for expected in (0.8, 2 / 3):
        assert score(players, "Person", metric="jaccard")["score"].max() == pytest.approx(expected)
        server.run("MATCH ()-[r:LIKES]->() SET r.weight = 1")


def test_parallel_edges_are_one_neighbour(players, server):
    server.run("MATCH (a {name: 'Alice'}), (g {name: 'Guitar'}) CREATE (a)-[:LIKES]->(g)")
    assert players.read().edges(LIKES).height == 10
    score(players, "Person", **PLAIN)
    assert scores(server) == JACCARD


def test_their_results_are_neither_input_nor_replaced(players, server, cli):
    server.run("""
        MATCH (a {name: 'Alice'}), (b {name: 'Bob'}), (e {name: 'Eve'})
        CREATE (a)-[:SIMILAR_TO {score: 0.1, run: 'mine'}]->(b), (e)-[:SIMILAR_TO]->(b),
               (a)-[:IN_COMMUNITY]->(c:Community {id: 'Person-1', of: 'Person'})<-[:IN_COMMUNITY]-(e)""")
    before = everything(server)
    for _ in range(2):
        cli("--store", server.bolt_url, "cluster", "Person", "--metric", "jaccard", "--unweighted", "--k", 2)
    assert scores(server) == JACCARD
    assert players.read().clusterings["Person"].members.height == 5
    players.update(lambda graph: replace(graph, scorings={}, clusterings={}))
    assert [row for row in everything(server) if row[1] != ["SimgraphState"]] == before


def test_a_small_label_beside_a_large_one_reads_little(players, server, monkeypatch):
    monkeypatch.setattr(nodes, "FEW_NODES", 10)
    server.run("UNWIND range(1, 3000) AS n CREATE (:Instrument {id: n, notes: 'unread'})<-[:OWNS]-(:Shop)")
    server.run("MATCH (p:Person) SET p.notes = 'unread'")
    received, rows = [], Connection.rows
    monkeypatch.setattr(Connection, "rows", lambda *given: received.append(rows(*given)) or received[-1])
    score(players, "Person", **PLAIN)
    assert scores(server) == JACCARD
    assert "unread" not in str(received)
    # The server's outline of its labels is left out: it also lists those that earlier tests used.
    assert len(str([rows for rows in received if "<Node" not in str(rows)])) < 10_000


def test_edges_are_loaded_between_their_nodes(players, server):
    before = everything(server)
    knows = EdgeKind("Person", "KNOWS", "Person")
    with closing(open_store(server.bolt_url, key="number")) as store:
        for _ in range(2):
            store.update(
                lambda graph: merge(graph, Batch(edges={knows: EdgeRows(edges(("1", "2"), ("1", "9")))}))
            )
    assert sorted(server.run("MATCH (a)-[:KNOWS]->(b) RETURN a.name, b.name")) == [
        ("Alice", "9"),
        ("Alice", "Bob"),
    ]
    assert all(row in everything(server) for row in before)


HARMFUL = {
    "remove": lambda store: remove(store, "Eve"),
    "replace": lambda store: store.update(lambda g: merge(g, Batch(nodes={"Person": named(x="X")}), True)),
    "rename": lambda store: store.update(lambda g: merge(g, Batch(nodes={"Person": named(**{"1": "X"})}))),
    "replace edges": lambda store: store.update(lambda g: g.with_tables(edges={LIKES: g.edges(LIKES)[1:]})),
}


@pytest.mark.parametrize("action", HARMFUL)
def test_harm_to_their_graph_is_refused(players, server, action):
    before = everything(server)
    with (
        closing(open_store(server.bolt_url, key="number")) as store,
        pytest.raises(StoreError, match="did not write"),
    ):
        HARMFUL[action](store)
    assert everything(server) == before


ADDITIONS = {
    "the property note of Subject S3": "SET s.note = 'mine'",
    "a label of Subject S3": "SET s:Favourite",
    "the ABOUT edge of Subject S3": "CREATE ()-[:ABOUT]->(s)",
    "the SIMILAR_TO edge of Subject S3": "CREATE (s)-[:SIMILAR_TO]->(s)",
    "Subject.* S3 to b1": "MATCH (b {id: 'b1'}) CREATE (s)-[:USES]->(b)",
    "the property page of .* S3 to b2": "MATCH (s)-[r:USES]->() SET r.page = 3",
}


@pytest.mark.parametrize("what", ADDITIONS)
def test_their_additions_to_our_graph_outlast_a_reload_and_stop_a_removal(loaded, server, what):
    server.run(f"MATCH (s:Subject {{id: 'S3'}}) {ADDITIONS[what]}")
    before = everything(server)
    loaded.update(lambda graph: merge(graph, sample_batch()))
    assert [row for row in everything(server) if "Simgraph" not in str(row[1])] == [
        row for row in before if "Simgraph" not in str(row[1])
    ]
    before = everything(server)
    with pytest.raises(StoreError, match=what):
        remove(loaded, "S3", label="Subject")
    assert everything(server) == before


def test_a_changed_row_keeps_their_property_and_cannot_overwrite_it(loaded, server):
    server.run("MATCH (:Subject {id: '7'})-[r:TAUGHT_BY]->({id: '7'}) SET r.note = 'mine'")
    loaded.update(lambda graph: merge(graph, Batch(edges={TAUGHT_BY: EdgeRows(edges("77", weight=[0.25]))})))
    assert server.run("MATCH ()-[r {note: 'mine'}]->() RETURN r.weight") == [(0.25,)]
    with pytest.raises(StoreError, match="the property note"):
        loaded.update(
            lambda graph: merge(graph, Batch(edges={TAUGHT_BY: EdgeRows(edges("77", note=["file"]))}))
        )


def test_a_load_writes_only_the_difference(loaded, server):
    before = everything(server)
    batch = Batch(nodes={"Teacher": named(t2="Teacher B", t3="Teacher C")})
    loaded.update(lambda graph: merge(graph, batch))
    changed = [row[2] for row in everything(server) if row not in before and "Simgraph" not in str(row[1])]
    assert sorted(row["name"] for row in changed) == ["Teacher B", "Teacher C"]


def test_a_rerun_keeps_what_they_added_to_results(loaded, server):
    server.run("MATCH (c:Community) WHERE c.id <> 'Subject-2' CREATE (:Note {on: c.id})-[:ABOUT]->(c)")
    server.run("MATCH ({id: '007'})-[r:SIMILAR_TO]->() SET r.checked = true")

    def without_third(graph):
        graph = with_results(graph, score=1.0)
        clustering = graph.clusterings["Subject"]
        tables = {name: getattr(clustering, name) for name in ("communities", "members")}
        fewer = {name: replace(table, frame=table.frame[:-1]) for name, table in tables.items()}
        return replace(graph, clusterings={"Subject": replace(clustering, **fewer)})

    assert (
        contents(loaded.update(without_third))["clusterings"]
        == contents(without_third(sample_graph()))["clusterings"]
    )
    assert server.run(
        "MATCH (n:Note)-->(c) RETURN labels(c), c.cohesion, COUNT { (c)<--(:Subject) } ORDER BY n.on"
    ) == [
        (["Community"], 1.0, 2),
        (["SimgraphFormerCommunity"], 0.0, 0),
    ]
    assert server.run("MATCH ()-[r:SIMILAR_TO {checked: true}]->() RETURN r.score") == [(1.0,)]


def test_a_name_set_in_cypher_is_read_back(loaded, server):
    server.run("MATCH (c:Community {id: 'Subject-1'}) SET c.name = 'Secrets'")
    communities = loaded.read().clusterings["Subject"].communities
    assert communities.read(["name", "suggested_name"], Match("id", ["Subject-1"])).rows() == [
        ("Secrets", "Teacher Quill, ciphers")
    ]


def test_colours_are_not_data_and_go_with_their_clustering(loaded, server):
    coloured = "MATCH (s:Subject) WHERE size(labels(s)) > 1 RETURN s.id, labels(s)[1] ORDER BY s.id"
    loaded.paint("Subject", pl.DataFrame({"id": ["007", "S4"], "colour": [1, 1]}))
    loaded.paint("Subject", pl.DataFrame({"id": ["007", "7"], "colour": [0, 1]}))
    assert [row[0] for row in server.run(coloured)] == ["007", "7"]
    assert server.run("MATCH (s:SimgraphColour1) RETURN s.id") == [("7",)]
    assert contents(loaded) == contents(sample_graph())
    loaded.update(with_results)
    assert server.run(coloured) == []
    assert loaded.owns("Subject")
    server.run("CREATE (:Subject)")
    assert not loaded.owns("Subject")
