import polars as pl
from simgraph import graph, loaders
from simgraph.graph.clustering.api import clustered
from simgraph.graph.clustering.evidence import Evidence
from simgraph.graph.clustering.storing import with_communities


def names_for(store, groups, **scoring):
    evidence = Evidence.of(store.read(), "P", **scoring)
    named = with_communities(evidence.graph, evidence.scorer, pl.Series(groups).to_numpy(), "given", {})
    return named.clusterings["P"].communities.read()["name"].to_list()


def link(store, type, **things):
    rows = [(node, thing) for node, listed in things.items() for thing in listed.split("|")]
    loaders.load_edges(store, pl.DataFrame(rows, ["source", "target"], orient="row"), "P", type.title(), type)


def test_texts_give_whole_words_that_the_others_lack(store):
    titles = ["Advanced Cryptography", "Cryptography II", "Advanced Databases", "Databases II"]
    texts = [f"The students study {topic}" for topic in ("protocols", "protocols", "queries", "queries")]
    loaders.load_nodes(store, pl.DataFrame({"id": list("abcd"), "name": titles, "text": texts}), "P")
    config = {"facets": {"text": {"kind": "text", "properties": ["name", "text"]}}}
    assert names_for(store, [0, 0, 1, 1], config=config) == ["cryptography, protocols", "databases, queries"]


def test_a_genre_reads_better_than_viewers_known_by_id(store):
    link(store, "GENRE", a="Horror", b="Horror", c="Western", d="Western")
    link(store, "VIEWER", a="u1|u2", b="u1|u2", c="u3", d="u3")
    assert names_for(store, [0, 0, 1, 1]) == ["Horror", "Western"]


def test_names_with_commas_are_kept_apart(store):
    link(store, "FILM", a="Rock, The|Up", b="Rock, The|Up", c="Heat", d="Heat")
    assert names_for(store, [0, 0, 1, 1]) == ["Rock, The / Up", "Heat"]


def test_equal_names_are_told_apart(store):
    link(store, "GENRE", s="Horror", t="Horror", u="Horror", v="Horror", w="Horror", x="Drama", y="Drama")
    twins = pl.DataFrame({"id": ["x", "y"], "name": ["Twin", "Twin"]})
    loaders.load_nodes(store, twins, "P")
    assert names_for(store, [0, 0, 1, 1, 1, 2, 3]) == ["Horror (with s)", "Horror", "Twin", "Twin (2)"]


def test_a_suggestion_avoids_a_given_name(store):
    link(store, "GENRE", a="Horror", b="Horror")
    graph.cluster(store, "P")
    graph.name_community(store, "P-1", "Western")
    link(store, "GENRE", c="Western", d="Western")
    found = clustered(store.read(), "P").clusterings["P"].communities.read()
    assert found["name"].to_list() == ["Western", "Western (with c)"]
