"""`format-1/` is `format-1.csv` (made up) after `load subjects`, `score --top-k 2`, `cluster` and `name`.

Never write it again: it stands for the stores that users already have.
"""

import shutil
from pathlib import Path

import networkx as nx
import pytest
from sample_graph import contents
from simgraph.graph import communities, explain, info, open_store, query, similar

KEPT = Path(__file__).with_name("format-1")
MEMBERS = [
    ("C1", "Subject-1"),
    ("C2", "Subject-1"),
    ("C3", "Subject-1"),
    ("D1", "Subject-2"),
    ("D2", "Subject-2"),
]


@pytest.fixture(autouse=True)
def _copied(store):
    shutil.copytree(KEPT, store.folder)


def test_it_opens_whole(store):
    assert {what: sum(info(store).filter(what=what)["count"]) for what in info(store)["what"]} == {
        "nodes": 12,
        "edges": 16,
        "presets": 3,
        "scores": 10,
        "communities": 2,
    }
    held = contents(store)
    assert [held[results]["Subject"][-1] for results in ("scorings", "clusterings")] == [False, False]
    assert communities(store, "Subject")["id", "community"].rows() == MEMBERS
    assert similar(store, "D1").row(0)[:2] == ("D2", "Made-up Posters")


def test_its_settings_can_still_be_run(store):
    parts = dict(explain(store, "D1", "D2")["facet", "part"].rows())
    assert parts["teachers"] / parts["department"] == pytest.approx(1.8 / 0.7)


def test_commands_read_it(cli, store):
    assert "Design studio" in cli("export", "communities", "Subject").stdout
    assert "C2" in cli("recommend", "--like", "C1", "--top-k", 2).stdout
    assert query(store, "MATCH (:Subject)-[:IN_COMMUNITY]->(c) RETURN count(c) AS n").item() == 5
    cli("export", "graph", "old.graphml")
    assert len(nx.read_graphml("old.graphml")) == 12 + 2
    cli("report")
    assert "Design studio" in Path("report.html").read_text(encoding="utf-8")
    cli("copy", "twin")
    assert contents(open_store("twin")) == contents(store)


def test_commands_change_it(cli, store):
    cli("load", "subjects", KEPT.with_suffix(".csv"))
    cli("remove", "C3")
    cli("cluster", "Subject")
    after = communities(store, "Subject")
    assert after["id", "community"].rows() == [row for row in MEMBERS if row[0] != "C3"]
    assert after["name"][-1] == "Design studio"
