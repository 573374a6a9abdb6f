import json

import polars as pl
import pytest
from sample_graph import REQUIRES, contents, named, sample_graph
from simgraph.graph import open_store, remove
from simgraph.graph.merge import Batch, merge


@pytest.fixture(autouse=True)
def _filled(store):
    store.update(lambda _: sample_graph())


def decoded(folder):
    """The text of every file in the folder."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    texts = [
        pl.read_parquet(path).write_json() if path.suffix == ".parquet" else path.read_text(errors="replace")
        for path in files
    ]
    return " ".join([*map(str, files), *texts]).lower()


def test_info_lists_everything(cli):
    rows = json.loads(cli("info", "--format", "json").stdout)
    assert [tuple(row.values()) for row in rows] == [
        ("nodes", "Author", 2, ""),
        ("nodes", "Literature", 2, ""),
        ("nodes", "Subject", 4, "credits, grades, open, share, tags, two words"),
        ("nodes", "Teacher", 2, ""),
        ("edges", "(:Literature)-[:WRITTEN_BY]->(:Author)", 3, ""),
        ("edges", "(:Subject)-[:REQUIRES]->(:Subject)", 3, "alternative"),
        ("edges", "(:Subject)-[:TAUGHT_BY]->(:Teacher)", 4, "weight"),
        ("edges", "(:Subject)-[:USES]->(:Literature)", 3, ""),
        ("presets", "Subject", 1, "plain (default)"),
        ("scores", "Subject", 3, "top 2 by all"),
        ("communities", "Subject", 3, "4 members, by average"),
    ]


def test_info_and_exports_say_what_is_outdated(cli, store):
    exports = [("similar", "Subject"), ("communities", "Subject"), ("graph", "g.graphml")]
    assert not any("outdated" in cli("export", *each).stderr for each in exports)
    store.update(lambda graph: merge(graph, Batch(nodes={"Subject": named(S5="New")})))
    assert cli("info").stdout.count("outdated") == 2
    assert all("outdated" in cli("export", *each).stderr for each in exports)


def test_export_similar(cli):
    def lines(*options):
        return cli("export", "similar", "Subject", "--format", "csv", *options).stdout.splitlines()

    assert lines() == ["source,target,score,rank", "007,7,0.75,1", "7,007,0.75,1", "7,S3,0.25,2"]
    assert [line.split(",")[:3] for line in lines("--once")[1:]] == [
        ["007", "7", "0.75"],
        ["7", "S3", "0.25"],
    ]
    assert lines("--strongest", 1)[1:] == ["007,7,0.75,1"]
    assert "Run: simgraph score Teacher" in cli("export", "similar", "Teacher", fails=True).stderr


def test_export_communities(cli):
    lines = cli("export", "communities", "Subject", "--format", "csv").stdout.splitlines()
    assert lines[0] == "id,community,name"
    assert {"S3,Subject-2,Design", "S4,Subject-3,other"} < set(lines[1:])


def test_remove_takes_edges_results_and_what_only_that_node_used(cli, store):
    assert cli("remove", "typography", "--format", "csv").stdout.splitlines()[1:] == [
        "Subject,S3,Typography",
        "Author,a2,Author Serif",
        "Literature,b2,Letterforms",
    ]
    left = decoded(store.folder)
    assert [
        word for word in ('"s3"', "typography", "serif", "letterforms", "subject-2") if word in left
    ] == []
    graph = store.read()
    assert graph.nodes("Author")["name"].to_list() == ["Author Ampersand"]
    assert graph.edge_tables[REQUIRES].height == 3
    assert graph.scorings["Subject"].outdated


def test_remove_erases_a_name_from_reasons_community_names_and_caches(store):
    (store.read().cache / "cypher").mkdir(parents=True)
    (store.read().cache / "cypher" / "graph").write_text("Teacher Quill")
    remove(store, "Teacher Quill")
    assert "quill" not in decoded(store.folder).replace("quillon", "")
    graph = store.read()
    assert graph.scorings["Subject"].pairs.read()["why"][0] == (
        "teachers: (removed), Teacher Quillon; literature: Codes (2nd ed.)"
    )
    assert graph.clusterings["Subject"].communities.read()["name"][0] == "(removed), ciphers"
    assert "7" in graph.nodes("Subject")["id"]  # The teacher had the same id.


def test_a_name_is_erased_as_text_and_not_as_a_pattern(store):
    remove(store, "b1")
    assert store.read().scorings["Subject"].pairs.read()["why"][0].endswith("literature: (removed)")


def test_remove_spares_a_dependent_that_never_had_an_edge(store):
    store.update(lambda graph: merge(graph, Batch(nodes={"Teacher": named(t3="Teacher C")})))
    assert remove(store, ["007", "Protocols", "007"])["id"].to_list() == ["007", "7", "b1", "7", "t2"]
    assert store.read().nodes("Teacher")["id"].to_list() == ["t3"]


def test_removing_every_node_leaves_no_results(store):
    remove(store, ["007", "7", "S3", "S4"], "Subject")
    assert not any(part for name, part in contents(store).items() if name != "domain")


@pytest.mark.parametrize(("node", "message"), [("Cyphers", "Did you mean"), ("7", "--label")])
def test_one_wrong_node_stops_the_whole_removal(cli, store, node, message):
    assert message in cli("remove", "S3", node, fails=True).stderr
    assert contents(store) == contents(sample_graph())


def test_copy(cli, store):
    assert "10 nodes and 13 edges" in cli("copy", "twin").stderr
    cli("--store", "twin", "remove", "S3")
    assert "--replace" in cli("copy", "twin", fails=True).stderr
    cli("copy", "twin", "--replace")
    assert contents(open_store("twin")) == contents(store)


def test_an_empty_store_is_not_copied_over_a_full_one(cli, store):
    assert "empty" in cli("--store", "typo", "copy", store.folder, "--replace", fails=True).stderr
    assert contents(store) == contents(sample_graph())
