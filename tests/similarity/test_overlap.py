"""Filters, drafts, the strongest pairs and settings files."""

import io

import polars as pl
import pytest
from simgraph import graph
from simgraph.graph.similarity import scorer
from simgraph.loaders.demo.sets import load_demo


def rows(result):
    return pl.read_csv(io.StringIO(result.stdout))


@pytest.mark.parametrize("small_job", [float("inf"), 0])
def test_filters_apply_before_the_cut(catalogue, monkeypatch, small_job):
    monkeypatch.setattr(scorer, "SMALL_JOB", small_job)
    nodes = catalogue.read().nodes("Subject", ["id", "department", "level", "credits"])
    every = graph.score(catalogue, "Subject", top_k=100)
    every = every.join(nodes, left_on="source", right_on="id").join(nodes, left_on="target", right_on="id")
    expected = every.filter(
        pl.col("department") != pl.col("department_right"),
        pl.col("level") == pl.col("level_right"),
        pl.col("credits_right") >= 5,
    )
    expected = expected.sort("source", "rank").group_by("source", maintain_order=True).head(2)
    found = graph.score(
        catalogue, "Subject", top_k=2, different="department", same="level", where="credits>=5"
    )
    assert found.height > 50
    assert found["source", "target", "score"].equals(expected["source", "target", "score"])


def test_similar_filters_on_a_scored_store_and_stores_nothing(catalogue, cli):
    cli("score", "Subject")
    run = catalogue.read().scorings["Subject"].run
    found = rows(cli("similar", "CS304", "--different", "department", "--format", "csv"))
    assert found.columns == ["id", "name", "score", "why"]
    assert (found.height, found["id"][0]) == (10, "ST303")
    assert not found["id"].str.starts_with("CS").any()
    assert catalogue.read().scorings["Subject"].run == run


def test_the_strongest_pairs_stand_once(catalogue):
    graph.score(catalogue, "Subject")
    pairs = graph.similar_pairs(catalogue, "Subject", strongest=20)
    assert len({frozenset(pair) for pair in pairs["source", "target"].rows()}) == 20
    assert pairs["score"].is_sorted(descending=True)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("draft.txt", "Ciphers in Practice\nBlock ciphers, hash functions, public keys and signatures.", []),
        ("draft.csv", "name,syllabus\nCiphers in Practice,Block ciphers and hash functions\n", []),
        (
            "draft.csv",
            "name;what\nCiphers in Practice;Block ciphers, hash functions\n",
            ["--map", "syllabus=what"],
        ),
    ],
)
def test_a_draft_finds_its_double_and_is_not_stored(catalogue, cli, write, tmp_path, name, content, options):
    before = {path: path.read_bytes() for path in (tmp_path / ".simgraph").rglob("*") if path.is_file()}
    found = rows(cli("similar", "--draft", write(name, content), *options, "--format", "csv"))
    assert set(found["id"][:2]) == {"CS301", "MA304"}
    assert before == {
        path: path.read_bytes() for path in (tmp_path / ".simgraph").rglob("*") if path.is_file()
    }


def test_a_project_can_be_a_draft(store, cli, write):
    load_demo(store, "donations")
    twin = store.read().nodes("Project", ids=["p1"]).row(0, named=True)
    draft = write("draft.txt", f"{twin['name']}\ncost: {twin['cost']}")
    assert rows(cli("similar", "--draft", draft, "--format", "csv"))["id"][0] == "p1"


def test_similar_and_explain_use_the_last_settings(catalogue):
    graph.score(catalogue, "Subject", metric="jaccard", via="USES", top_k=1)
    assert graph.explain(catalogue, "CS101", "CS102")["facet", "value"].rows() == [
        ("neighbours", 0.333333333333)
    ]
    assert graph.similar(catalogue, "CS101", top_k=5).equals(
        graph.similar(catalogue, "CS101", top_k=5, metric="jaccard", via="USES")
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_settings_file_changes_a_preset(catalogue, cli, write, encoding):
    text = 'preset = "classic"\r\ntop_k = 2\r\n[facets.teachers]\r\nweight = 0 # učitelé\r\n'
    cli("score", "Subject", "--config", write("mine.toml", text.encode(encoding)))
    stored = catalogue.read().scorings["Subject"].pairs.read()
    assert stored.equals(
        graph.score(catalogue, "Subject", preset="classic", top_k=2, weights={"teachers": 0})
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("topk = 3", "topk: unknown key"),
        ("top_k = 0", "top_k"),
        ("[facets.text]\nweight = 0,5", "line 2"),
        ("[facets.teachers]\nweight = nan", "finite"),
        ("[facets.techers]\nweight = 2", "facets.techers: the preset lacks it"),
        ('[facets.mine]\nkind = "text"\nproperties = ["sylabus"]', "no property 'sylabus'"),
        ('[facets.mine]\nkind = "neighbours"\npath = ["USE>"]', "no outgoing USE edges"),
        ("top_k = 3".encode("utf-16"), "Save it as UTF-8"),
        ("# učitelé".encode("windows-1250"), "Save it as UTF-8"),
    ],
)
def test_a_bad_settings_file_is_named_and_changes_nothing(catalogue, cli, write, content, message):
    error = cli("score", "Subject", "--config", write("mine.toml", content), fails=True).stderr
    assert "mine.toml" in error
    assert message in error
    assert not catalogue.read().scorings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "CS3O1"], "Did you mean: Subject CS301"),
        (["similar"], "either a node or --draft"),
        (["similar", "CS301", "--where", "colour=red"], "no property 'colour'"),
        (["similar", "CS301", "--weight", "text=much"], "FACET=NUMBER"),
        (["score", "Subjects"], "The labels are"),
        (["score", "Subject", "--preset", "best"], "Its presets are: related"),
        (["score", "Subject", "--preset", "content", "--metric", "dice"], "only one of"),
        (["score", "Subject", "--via", "USES"], "go with --metric"),
    ],
)
def test_a_mistake_is_one_message(catalogue, cli, arguments, message):
    result = cli(*arguments, fails=True)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
