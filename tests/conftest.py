import os
from pathlib import Path

import pytest
from hypothesis import settings
from simgraph.cli.main import app
from simgraph.graph import open_store
from typer.testing import CliRunner

pytest_plugins = ["neo4j_fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test may reach the store or the server that the developer's environment names."""
    names = (
        "SIMGRAPH_STORE",
        "SIMGRAPH_KEY",
        "SIMGRAPH_THREADS",
        "NEO4J_USERNAME",
        "NEO4J_PASSWORD",
        "NEO4J_DATABASE",
    )
    for name in names:
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets, which are not part of the project."""
    folder = Path(os.environ.get("SIMGRAPH_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()
    if not folder.is_dir():
        pytest.skip("the real data sets are absent: point SIMGRAPH_DATA at them")
    return folder


@pytest.fixture
def store(tmp_path):
    """The local store that `cli` uses."""
    return open_store(tmp_path / ".simgraph")


@pytest.fixture
def cli():
    """Runs a command in the test's folder, and checks that it succeeds, or with `fails` that it does not."""

    def run(*arguments, fails=False, input=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file
