"""Writes that are cut short, writers that meet, and servers that cannot be used."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import polars as pl
import pytest
from sample_graph import contents, named, sample_batch, sample_graph, with_results
from simgraph.graph import DataError, Graph, SettingsError, StoreError, open_store
from simgraph.graph.merge import Batch, merge
from simgraph.graph.stores.neo4j import store as store_module
from simgraph.graph.stores.neo4j.connection import OutOfServerMemoryError
from simgraph.graph.stores.neo4j.writer import Writer

SIZES = {"at once": 10**9, "in series": 6000}
OLD, NEW = contents(sample_graph()), contents(with_results(sample_graph(), score=1.0))


def rerun(graph):
    return with_results(graph, score=1.0)


@pytest.fixture
def server(empty_neo4j):
    return empty_neo4j


@pytest.fixture
def loaded(neo4j_store):
    neo4j_store.update(lambda _: sample_graph())
    return neo4j_store


@pytest.fixture
def budget(monkeypatch):
    return lambda size: monkeypatch.setattr(store_module, "transaction_budget", lambda _: SIZES[size])


@pytest.fixture
def after_commit(monkeypatch):
    """Calls a function after each commit but a series' last."""
    commit = Writer.commit
    return lambda action: monkeypatch.setattr(Writer, "commit", lambda writer: (commit(writer), action()))


def runs_in(server):
    return server.run("MATCH ()-[r:SIMILAR_TO]->() RETURN count(DISTINCT r.run)")[0][0]


def assert_tidy(server):
    patterns = (
        "()-[:SIMILAR_TO]->()",
        "()-[:IN_COMMUNITY]->()",
        "(:Community)",
        "(:SimgraphPending)",
        "(:SimgraphLock)",
    )
    counts = ", ".join(f"COUNT {{ {pattern} }} AS c{n}" for n, pattern in enumerate(patterns))
    assert server.run(f"RETURN {counts}") == [(3, 4, 3, 0, 0)]


def test_a_rerun_that_fits_is_one_transaction(loaded, server, after_commit):
    seen = []
    after_commit(lambda: seen.append(runs_in(server)))
    assert contents(loaded.update(rerun)) == NEW
    assert seen == [1]
    assert_tidy(server)


def test_a_large_rerun_is_whole_after_every_transaction(loaded, server, budget, after_commit):
    seen = []
    budget("in series")
    after_commit(
        lambda: seen.append((runs_in(server), loaded.read().scorings["Subject"].pairs.read()["score"].max()))
    )
    assert contents(loaded.update(rerun)) == NEW
    assert list(dict.fromkeys(seen))[:4] == [(1, 0.75), (2, 0.75), (2, 1.0), (1, 1.0)]
    assert_tidy(server)


class CutError(Exception):
    pass


def cut_at(commits):
    counter = count(1)

    def cut():
        if next(counter) == commits:
            raise CutError

    return cut


@pytest.mark.parametrize(
    ("commits", "state"), [(1, OLD), (3, OLD), (7, OLD), (10, NEW), (12, NEW)], ids=list("abcde")
)
def test_the_next_writer_clears_what_a_cut_rerun_left(loaded, server, budget, after_commit, commits, state):
    budget("in series")
    after_commit(cut_at(commits))
    with pytest.raises(CutError):
        loaded.update(rerun)
    assert contents(loaded) == state
    assert contents(loaded.update(lambda graph: graph)) == state
    assert_tidy(server)


@pytest.mark.parametrize("from_end", [5, 3])
def test_a_large_load_that_is_cut_says_so_and_can_be_run_again(
    neo4j_store, server, budget, after_commit, caplog, from_end
):
    budget("in series")
    commits = []
    after_commit(lambda: commits.append(None))
    neo4j_store.update(lambda graph: merge(graph, sample_batch()))
    server.empty()
    after_commit(cut_at(len(commits) - from_end))
    with pytest.raises(CutError):
        neo4j_store.update(lambda graph: merge(graph, sample_batch()))
    neo4j_store.read()
    assert "was cut short" in caplog.text
    caplog.clear()
    assert contents(neo4j_store.update(lambda graph: merge(graph, sample_batch()))) == contents(
        merge(Graph(), sample_batch())
    )
    assert not caplog.text


KILLED = """
import os, signal, sys
from sample_graph import named, with_results
from simgraph.graph import open_store
from simgraph.graph.stores.neo4j import store, writer

def run(self, cypher, /, **parameters):
    rows = plain(self, cypher, **parameters)
    if "CREATE (a)-[:`IN_COMMUNITY`" in cypher:
        os.kill(os.getpid(), signal.SIGKILL)
    return rows

plain, writer.Writer.run = writer.Writer.run, run
store.transaction_budget = lambda _: int(sys.argv[2])
open_store(sys.argv[1]).update(lambda graph: with_results(graph, score=1.0))
"""


@pytest.mark.parametrize("size", SIZES)
def test_a_killed_writer_leaves_the_earlier_results_and_no_lock(loaded, server, size):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, server.bolt_url, str(SIZES[size])], env=environment
    )
    assert killed.returncode == -signal.SIGKILL
    assert contents(loaded) == OLD
    assert runs_in(server) == (1 if size == "at once" else 2)
    assert contents(loaded.update(rerun)) == NEW
    assert_tidy(server)


def test_losing_the_server_leaves_the_earlier_results(loaded, server, budget, after_commit, monkeypatch):
    if server.process is None:
        pytest.skip("this test kills the server, so it needs one that the tests started")
    budget("in series")
    counter = count(1)
    after_commit(lambda: next(counter) == 3 and server.kill())
    try:
        with pytest.raises(StoreError, match="Cannot reach Neo4j at bolt"):
            loaded.update(rerun)
    finally:
        server.kill()
        server.start()
    with closing(open_store(server.bolt_url)) as store:
        assert (contents(store), runs_in(server)) == (OLD, 2)
        assert contents(store.update(rerun)) == NEW
    assert_tidy(server)


@pytest.mark.parametrize("size", SIZES)
def test_two_runs_at_once_do_not_mix(loaded, server, budget, size):
    budget(size)

    def run(score):
        with closing(open_store(server.bolt_url)) as store:
            store.update(lambda graph: with_results(graph, score))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, [0.625, 0.875, 1.0]))
    assert contents(loaded) in [
        contents(with_results(sample_graph(), score)) for score in (0.625, 0.875, 1.0)
    ]
    assert_tidy(server)


def test_a_writer_whose_lock_was_taken_stops(loaded, server, budget, after_commit):
    budget("in series")
    after_commit(lambda: server.run("MATCH (p:SimgraphPending) SET p.token = 'another'"))
    with pytest.raises(StoreError, match="Another writer took over"):
        loaded.update(rerun)
    assert contents(loaded) == OLD


def test_a_read_that_a_rerun_overtakes_gives_the_new_run_whole(loaded):
    pairs = loaded.read().scorings["Subject"].pairs
    loaded.update(rerun)
    assert sorted(pairs.read()["score"]) == [0.25, 1.0, 1.0]


def test_a_transaction_too_large_for_the_server_is_tried_again_in_series(loaded, server, monkeypatch):
    def out_of_memory(*_):
        raise OutOfServerMemoryError

    monkeypatch.setattr(store_module, "transaction_budget", lambda _: 50_000)
    monkeypatch.setattr(store_module.Change, "write_at_once", out_of_memory)
    assert contents(loaded.update(rerun)) == NEW
    assert_tidy(server)


def test_a_load_that_the_server_rejects_changes_nothing(loaded, server):
    server.run("CREATE CONSTRAINT FOR (t:Teacher) REQUIRE t.name IS UNIQUE")
    batch = Batch(nodes={"Room": named(r="Hall"), "Teacher": named(t9="Teacher Quill")})
    with pytest.raises(StoreError, match="already exists"):
        loaded.update(lambda graph: merge(graph, batch))
    assert contents(loaded) == OLD


@pytest.mark.parametrize(
    "nodes",
    [
        {"SimgraphRun": named(a="A")},
        {"A": named(a="A").with_columns(_simgraph=1)},
        {"A": named(**{"x" * 8001: "A"})},
    ],
    ids=["label", "property", "long id"],
)
def test_what_cannot_be_stored_is_refused(neo4j_store, server, nodes):
    with pytest.raises(DataError, match=r"reserved|longer than"):
        neo4j_store.update(lambda graph: merge(graph, Batch(nodes=nodes)))
    assert server.run("MATCH (n) RETURN count(n)") == [(0,)]


def test_a_null_in_a_list_is_dropped(neo4j_store):
    nodes = pl.DataFrame({"id": ["a"], "name": ["A"], "tags": [["x", None]]})
    assert neo4j_store.update(lambda graph: graph.with_tables({"A": nodes})).nodes("A").rows() == [
        ("a", "A", ["x"])
    ]


def test_a_newer_format_is_refused(loaded, server):
    server.run("MATCH (state:SimgraphState) SET state.format = 99")
    with pytest.raises(StoreError, match="Upgrade simgraph"):
        loaded.update(lambda graph: replace(graph, scorings={}))


def test_a_query_reads_and_its_mistakes_take_one_line(loaded):
    assert loaded.query("MATCH (s:Subject {id: $id}) RETURN s.credits AS credits", {"id": "007"}).rows() == [
        (4,)
    ]
    for mistake in ("MATCH (n) RETURN m", "MATCH (n) SET n.x = 1 RETURN n", "RETURN $absent"):
        with pytest.raises(SettingsError) as raised:
            loaded.query(mistake)
        assert "\n" not in str(raised.value)
    assert contents(loaded) == OLD


def only_line(result):
    [line] = result.output.splitlines()
    assert "hunter" not in line
    return line


def test_a_wrong_password_gets_one_line(server, cli, monkeypatch):
    in_address = server.bolt_url.replace("//", "//neo4j:{}@")
    assert "Set NEO4J_PASSWORD" in only_line(
        cli("--store", in_address.format("hunter@/#2"), "info", fails=True)
    )
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2")
    assert "Set NEO4J_PASSWORD" in only_line(cli("--store", server.bolt_url, "score", "A", fails=True))
    for command in ("info", "demo"):
        assert server.password not in cli("--store", in_address.format(server.password), command).output
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert "Set NEO4J_PASSWORD" in only_line(cli("--store", server.bolt_url, "info", fails=True))


def test_a_wrong_database_or_port_gets_one_line(server, cli, monkeypatch):
    http_port = server.http_url.replace("http", "bolt")
    assert "Bolt port" in only_line(cli("--store", http_port, "info", fails=True))
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    assert "Check NEO4J_DATABASE" in only_line(cli("--store", server.bolt_url, "info", fails=True))


@pytest.mark.parametrize(
    "address",
    [
        "bolt://neo4j:hunter2@{}",
        "neo4j://{}",
        "neo4j://{}?password=hunter2",
        "bolt://{}hunter2",
        "bolt://{}/hunter2",
    ],
)
def test_an_unreachable_server_gets_one_line(cli, address):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = cli("--store", address.format(f"127.0.0.1:{reserved.getsockname()[1]}"), "info", fails=True)
    assert "Start it" in only_line(result) or "not a Neo4j address" in only_line(result)
