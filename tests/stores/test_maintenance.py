import json
from pathlib import Path

import polars as pl
import pytest
from sample_graph import REQUIRES, contents, named, sample_graph
from simgraph.graph import open_store, remove
from simgraph.graph.merge import Batch, merge


@pytest.fixture(autouse=True)
def _filled(store):
    store.update(lambda _: sample_graph())


def decoded(folder):
    """The bytes of every file in the folder as text, and also what the Parquet files hold."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    tables = [pl.read_parquet(path).write_json() for path in files if path.suffix == ".parquet"]
    return " ".join([*map(str, files), *(path.read_text("latin-1") for path in files), *tables]).lower()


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


def test_no_byte_of_a_removed_donor_stays_after_real_work(cli, write):
    gifts = [f"Donor {d},Project {p},10,2024-01-0{p}" for d in ("Zanzibar", "B", "C") for p in (1, 2)]
    gifts += ["Donor Zanzibar,Project 3,5,2024-01-03", "Donor D,Project 4,5,2024-01-03"]
    real = ("--store", "real")
    cli(*real, "load", "donations", write("gifts.csv", "\n".join(["donor,project,amount,date", *gifts])))
    for label in ("Project", "Donor"):
        cli(*real, "cluster", label)
    cli(*real, "query", "MATCH (d:Donor)-[:DONATED_TO]->(p:Project) RETURN d.name, count(*)")
    graph = open_store("real").read()
    assert graph.scorings["Project"].pairs.read()["why"].str.contains("Zanzibar").any()
    assert "zanzibar" in decoded(graph.cache)
    assert "still" not in cli(*real, "remove", "Donor Zanzibar").stderr
    assert "zanzibar" not in decoded(Path("real"))


def test_a_word_of_a_title_goes_with_the_last_node_that_has_it(store):
    def community_name():
        return store.read().clusterings["Subject"].communities.read()["name"][0]

    titles = {"007": "Old ciphers", "S3": "Ciphers in print"}
    store.update(lambda graph: merge(graph, Batch(nodes={"Subject": named(**titles)})))
    remove(store, "007")
    assert community_name() == "Teacher Quill, ciphers"
    remove(store, "S3")
    assert community_name() == "Teacher Quill, (removed)"


def test_remove_says_where_other_nodes_own_text_has_the_name(cli, store):
    notes = named(S4="Last").with_columns(needs=pl.lit("S3 && S33"), tags=pl.lit(["a", "TYPOGRAPHY"]))
    store.update(lambda graph: merge(graph, Batch(nodes={"Subject": notes})))
    said = cli("remove", "S3").stderr
    assert "needs of 1 Subject" in said
    assert "tags of 1 Subject" in said
    assert store.read().nodes("Subject", ids=["S4"])["needs"].item() == "S3 && S33"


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
