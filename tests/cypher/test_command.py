import json

import polars as pl
import pytest
from sample_graph import edges, named, sample_graph
from simgraph.graph import EdgeKind, SettingsError, query
from simgraph.graph.cypher.dialect import projections, trails


@pytest.fixture
def loaded(store):
    store.update(lambda _: sample_graph())
    return store


def test_the_list_needs_no_store(cli, tmp_path):
    listed = {row["name"]: row for row in json.loads(cli("query", "--list", "--format", "json").stdout)}
    assert listed["similar-subjects"]["parameters"] == "subject [limit=10]"
    assert not any(tmp_path.iterdir())


def test_a_named_query_takes_a_node_by_name(cli, loaded):
    printed = cli("query", "similar-subjects", "--param", "subject=Protocols", "--format", "json").stdout
    assert [(row["id"], row["score"]) for row in json.loads(printed)] == [("007", 0.75), ("S3", 0.25)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar-subjects"], "--param subject=VALUE"),
        (["similar-subjects", "--param", "subject=Protocls"], "Protocols"),
        (["similar-subjects", "--param", "subject"], "NAME=VALUE"),
        (["similar-subject"], "similar-subjects"),
        (["RETURN " + "(" * 5000 + "1" + ")" * 5000], "nested this deep"),
    ],
)
def test_a_mistake_is_one_message(cli, loaded, arguments, message):
    result = cli("query", *arguments, fails=True)
    assert message in result.stderr and not result.stdout


def test_outdated_results_are_announced(cli, loaded):
    asked = "query", "similar-subjects", "--param", "subject=7"
    assert cli(*asked).stderr == ""
    loaded.update(
        lambda graph: graph.with_tables({"Subject": graph.nodes("Subject").with_columns(credits=pl.lit(1.0))})
    )
    assert "scores of Subject are outdated" in cli(*asked).stderr


def test_missing_results_are_announced(cli, loaded):
    assert "simgraph score Teacher" in cli("query", "MATCH (:Teacher)-[r:SIMILAR_TO]->() RETURN r").stderr


def test_text_reaches_no_terminal_or_spreadsheet_as_code(cli, loaded):
    asked = "query", "RETURN $x AS x, [$x] AS y", "--param", "x==1+1\x1b[2J"
    assert "\x1b" not in cli(*asked).stdout
    assert cli(*asked, "--format", "csv").stdout.splitlines()[1].startswith("'=1+1")


def test_an_empty_store_has_no_nodes(store):
    assert query(store, "MATCH (n) RETURN count(n)").item() == 0


def test_a_query_past_a_limit_is_refused_and_one_with_limit_stops_early(store, monkeypatch):
    monkeypatch.setattr(trails, "MOST_TRAILS", 1000)
    monkeypatch.setattr(projections, "MOST_ROWS", 1000)
    links = edges(*((a, b) for a in "abcdef" for b in "abcdef" if a != b))
    nodes = named(**{each: each for each in "abcdef"})
    store.update(lambda graph: graph.with_tables({"N": nodes}, {EdgeKind("N", "TO", "N"): links}))
    assert query(store, "MATCH (a)-[*]->(b) RETURN b.id LIMIT 5").height == 5
    with pytest.raises(SettingsError, match="Give an upper bound"):
        query(store, "MATCH (a)-[*]->(b) RETURN count(*)")
    with pytest.raises(SettingsError, match="add LIMIT"):
        query(store, "MATCH (a)-[*..5]->(b) RETURN b.id")
