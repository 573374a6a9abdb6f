import polars as pl
import pytest
from simgraph import graph, loaders


def alike(store, texts, **scoring):
    nodes = pl.DataFrame({"id": [f"n{number}" for number in range(len(texts))], "text": texts})
    loaders.load_nodes(store, nodes, "Note")
    config = {"facets": {"text": {"kind": "text", "properties": ["text"]}}}
    return dict(graph.similar(store, "n0", config=config, **scoring).select("id", "score").rows())


@pytest.mark.parametrize("tokens", ["auto", "cut", "prefix", "stem"])
def test_czech_words_match_across_their_endings(store, tokens):
    texts = ["Šifrování a bezpečnost sítí", "Základy šifrováním řešené bezpečnosti", "Sazba a písmo v knize"]
    assert list(alike(store, texts, tokens=tokens)) == ["n1"]


def test_english_words_match_by_stem_and_filler_counts_for_nothing(store):
    assert alike(store, ["The sorting of graphs", "A sorted graph", "The art of the fugue"]) == {"n1": 1}


def test_short_names_count_and_c_is_not_c_plus_plus(store):
    assert list(alike(store, ["Jazyk C++ a SQL ještě hlouběji", "Řešení v C++", "Příklady v C"])) == ["n1"]


def test_accents_count_alike_however_they_are_typed(store):
    assert alike(store, ["Café", "cafe\u0301", "CAFE"]) == {"n1": 1, "n2": 1}


def test_jaccard_counts_shared_words(store):
    assert alike(store, ["red red green", "red blue"], text_measure="jaccard") == {"n1": pytest.approx(1 / 3)}
