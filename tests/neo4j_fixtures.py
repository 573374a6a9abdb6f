"""Fixtures with a real Neo4j. They only ever reach a server that tests/neo4j_server.py started."""

import os
import shutil

import pytest
from filelock import FileLock
from neo4j_server import VARIABLE, Neo4jServer, missing_tools, running_server
from simgraph.graph import open_store


def _do_without(reason):
    (pytest.fail if os.environ.get("SIMGRAPH_REQUIRE_NEO4J") == "1" else pytest.skip)(reason)


@pytest.fixture
def docker_compose():
    return shutil.which("docker-compose") or _do_without("docker-compose is not installed")


@pytest.fixture(scope="session")
def neo4j_server():
    """Has `bolt_url`, `http_url`, `password`, and `run(cypher, **parameters)` for any Cypher."""
    if home := os.environ.get(VARIABLE):
        server = Neo4jServer(home)
        with server.driver:
            yield server
        return
    if missing := missing_tools():
        _do_without(f"the Neo4j tests need Java 17 or 21 and Maven; not found: {', '.join(missing)}")
    with running_server() as server:
        yield server


@pytest.fixture
def empty_neo4j(neo4j_server, monkeypatch, tmp_path):
    """The server with nothing in it, and the environment that lets simgraph sign in."""
    for name, value in {**neo4j_server.environment, "XDG_CACHE_HOME": str(tmp_path / "user-cache")}.items():
        monkeypatch.setenv(name, value)
    # Test runs that share a server take turns, since it has one database.
    with FileLock(neo4j_server.home / "test.lock"):
        neo4j_server.empty()
        yield neo4j_server


@pytest.fixture
def neo4j_store(empty_neo4j):
    store = open_store(empty_neo4j.bolt_url)
    yield store
    store.close()
