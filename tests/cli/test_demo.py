import shlex
from pathlib import Path

import pytest
from report.made_up import data_in
from simgraph.graph import communities, open_store, recommend, similar


def suggestions(output):
    return [shlex.split(line)[1:] for line in output.splitlines() if line.startswith("    simgraph ")]


@pytest.mark.parametrize("data", ["subjects", "movies", "donations"])
def test_the_suggested_commands_work(cli, data):
    output = cli("demo", data).stdout
    assert f"made-up {data}" in output
    commands = suggestions(output)
    assert len(commands) >= 4
    for command in commands:
        assert 2 < len(cli(*command).stdout.splitlines()) < 25, command
    [report] = Path().glob("*.html")
    assert str(report) in output
    assert data_in(report)["madeUp"]


def test_the_catalogue_is_scored_and_clustered_in_a_store_of_its_own(cli, monkeypatch):
    monkeypatch.setenv("SIMGRAPH_STORE", "mine")
    first = cli("demo").stdout
    store = open_store("simgraph-demo")
    assert "MA304" in similar(store, "CS301", top_k=3)["id"]
    group = dict(communities(store, "Subject")["id", "community"].rows())
    assert group["DE101"] == group["DE102"] != group["EC102"] == group["EC202"]
    assert cli("demo").stdout == first
    assert sorted(path.name for path in Path().iterdir()) == ["simgraph-demo", "simgraph-demo.html"]


def test_a_foreign_file_is_not_overwritten(cli, write):
    mine = write("simgraph-demo.html", "mine")
    assert "simgraph-demo-2.html" in cli("demo").stdout
    assert mine.read_text() == "mine"


def test_a_foreign_folder_or_store_is_refused(cli, write, store):
    Path("simgraph-demo").mkdir()
    mine = write("simgraph-demo/notes.txt", "mine")
    assert "not a simgraph store" in cli("demo", fails=True).stderr
    assert list(mine.parent.iterdir()) == [mine]
    cli("load", "subjects", write("s.csv", "code,name\nS1,Mine\n"))
    assert "already holds other data" in cli("--store", ".simgraph", "demo", fails=True).stderr
    assert store.read().nodes("Subject")["id"].to_list() == ["S1"]


def test_a_named_store_is_used_if_it_is_new(cli):
    output = cli("--store", "my demo", "demo", "donations").stdout
    assert suggestions(output)[0][:2] == ["--store", "my demo"]
    store = open_store("my demo")
    offered = store.read().nodes("Project", ids=recommend(store, "d1", top_k=5)["target"])
    assert offered["status"].to_list() == ["open"] * 5
