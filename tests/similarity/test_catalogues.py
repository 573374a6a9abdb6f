"""Real catalogues."""

import polars as pl
import pytest
from simgraph import graph, loaders


@pytest.mark.parametrize("preset", ["related", "content", "classic"])
def test_security_goes_with_security(data, store, preset):
    loaders.load_subjects(store, data / "muni" / "fi-export.json")
    found = graph.similar(store, "PV080", preset=preset, top_k=50)["id"].to_list()
    assert "PV017" in found[:5]
    assert "IA101" not in found


def test_related_finds_follow_ups_without_the_links(data, store):
    loaders.load_subjects(store, data / "muni" / "fi-export.json")
    pairs = store.read().nodes("Subject", ["id", "follow_ups"]).explode("follow_ups", empty_as_null=True)
    pairs = pairs.filter(pl.col("follow_ups").is_not_null())
    off = dict.fromkeys(["prerequisite", "ban", "requires", "required_by"], 0)
    assert graph.evaluate_similarity(store, "Subject", pairs, weights=off)["ndcg"].item() > 0.62


def test_content_finds_the_exclusions_of_toronto(data, store):
    loaders.load_subjects(store, data / "toronto" / "subjects.csv")
    pairs = loaders.read_pairs(data / "toronto" / "pairs.csv")
    assert graph.tune(store, "Subject", pairs, preset="content").after >= 0.66
