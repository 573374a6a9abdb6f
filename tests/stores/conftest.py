import pytest
from simgraph.graph import NetworkxStore, open_store


@pytest.fixture(params=["local", "networkx", "neo4j"])
def any_store(request, tmp_path):
    if request.param == "neo4j":
        return request.getfixturevalue("neo4j_store")
    return open_store(tmp_path / "any") if request.param == "local" else NetworkxStore()
