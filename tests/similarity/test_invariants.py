"""What holds for every preset."""

import numpy as np
import polars as pl
import pytest
from brute_force import best, listed
from simgraph import graph, loaders
from simgraph.graph import NetworkxStore
from simgraph.graph.similarity import scorer
from simgraph.graph.similarity.choice import choose_settings
from simgraph.loaders.demo.sets import load_demo

PRESETS = [
    *(("subjects", "Subject", name) for name in ("related", "content", "classic", "edges", "everything")),
    *(("movies", "Movie", name) for name in ("blend", "content", "ratings")),
    *(("movies", "User", name) for name in ("taste", "profile")),
    *(("donations", "Project", name) for name in ("blend", "content", "raw", "raw-label")),
    ("donations", "Donor", "giving"),
    ("subjects", "Teacher", "edges"),
]
every_preset = pytest.mark.parametrize(("demo", "label", "preset"), PRESETS)


def scorer_of(store, label, **scoring):
    return scorer.Scorer(store.read(), label, choose_settings(store.read(), label, **scoring))


@every_preset
def test_scores_are_symmetric_shares_and_the_search_finds_the_best(store, monkeypatch, demo, label, preset):
    load_demo(store, demo)
    scoring = scorer_of(store, label, preset=preset)
    rows = np.arange(len(scoring.ids))
    scores = scoring.pair_scores(rows.repeat(len(rows)), np.tile(rows, len(rows))).reshape(len(rows), -1)
    assert np.array_equal(scores, scores.T)
    assert 0 <= scores.min() < scores.max() <= 1
    assert np.array_equal(scores.max(axis=1), scores.diagonal())
    for small_job in (np.inf, 0):
        monkeypatch.setattr(scorer, "SMALL_JOB", small_job)
        assert listed(scoring.top_k(5)) == best(scores, 5)


@every_preset
def test_parts_add_up_and_every_command_agrees(store, demo, label, preset):
    load_demo(store, demo)
    first = store.read().nodes(label)["id"].sort()[1]
    fresh = graph.similar(store, first, label, preset=preset)
    pairs = graph.score(store, label, preset=preset)
    assert pairs["parts"].list.sum().to_list() == pytest.approx(pairs["score"].to_list(), abs=1e-9)
    assert pairs["parts"].list.len().equals(pairs["facets"].list.len())
    assert (pairs["why"] != "").all()
    assert graph.similar(store, first, label).equals(fresh)
    explained = graph.explain(store, first, fresh["id"][0], label)
    assert explained["part"].sum() == pytest.approx(fresh["score"][0], abs=1e-9)


@pytest.mark.parametrize("preset", ["related", "content", "classic"])
def test_order_threads_store_and_own_results_change_nothing(catalogue, monkeypatch, preset):
    monkeypatch.setattr(scorer, "SMALL_JOB", 0)
    expected = graph.score(catalogue, "Subject", preset=preset, threads=1)
    graph.cluster(catalogue, "Subject")
    assert graph.score(catalogue, "Subject", preset=preset, threads=3).equals(expected)

    def shuffled(tables):
        return {key: each.read().sample(fraction=1, shuffle=True, seed=1) for key, each in tables.items()}

    other = NetworkxStore()
    graph.copy(catalogue, other)
    other.update(lambda held: held.with_tables(shuffled(held.node_tables), shuffled(held.edge_tables)))
    assert graph.score(other, "Subject", preset=preset).equals(expected)


def subjects(store, **columns):
    count = len(next(iter(columns.values())))
    loaders.load_subjects(store, pl.DataFrame({"code": [f"S{n}" for n in range(count)], **columns}))


def test_a_facet_that_no_node_has_takes_no_weight(store):
    subjects(store, teachers=["Teacher A", "Teacher A", None])
    assert graph.similar(store, "S0").select("id", "score").rows() == [("S1", 1.0)]


def test_a_rare_neighbour_counts_for_more(store):
    subjects(store, teachers=["Common; Rare", "Common; Other", "Rare; Another", "Common", "Common"])
    scores = dict(graph.similar(store, "S0").select("id", "score").rows())
    assert scores["S2"] > scores["S1"]


def test_an_id_is_no_feature(store):
    loaders.load_nodes(store, pl.DataFrame({"id": ["part one", "part two"]}), "Part")
    assert graph.score(store, "Part").is_empty()


def test_a_prerequisite_is_a_bonus_and_a_ban_a_penalty_that_stops_at_zero(store):
    subjects(store, teachers=["Teacher A"] * 4, prerequisites=[None, "S0", None, "!S0"])
    assert graph.similar(store, "S0")["id"].to_list() == ["S1", "S2"]
    parts = dict(graph.explain(store, "S3", "S0").select("facet", "part").rows())
    assert parts["teachers"] == -parts["ban"] > 0


def test_grades_compare_as_shares(store):
    subjects(store, grade_a=[10, 100, 30], grade_f=[30, 300, 10])
    assert graph.similar(store, "S0").select("id", "score").rows() == [("S1", 1.0), ("S2", 0.5)]
