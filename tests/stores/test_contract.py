"""What every store must do, run on each of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl
import pytest
from sample_graph import (
    AWKWARD,
    REQUIRES,
    TAUGHT_BY,
    USES,
    contents,
    edges,
    named,
    sample_batch,
    sample_graph,
    with_results,
)
from simgraph.graph import EdgeKind, Graph, NotFoundError, StoreError, copy, info, open_store, remove
from simgraph.graph.merge import Batch, EdgeRows, merge
from simgraph.graph.model import Match


@pytest.fixture
def filled(any_store):
    any_store.update(lambda graph: merge(graph, sample_batch()))
    any_store.update(with_results)
    return any_store


def test_a_new_store_is_empty(any_store):
    assert contents(any_store) == contents(Graph())


def test_every_value_comes_back_with_its_type(filled):
    assert contents(filled) == contents(sample_graph())


def test_update_returns_what_it_saved(any_store):
    assert contents(any_store.update(lambda _: sample_graph())) == contents(sample_graph())


def test_loading_twice_changes_nothing(filled):
    run = filled.read().scorings["Subject"].run
    filled.update(lambda graph: merge(graph, sample_batch()))
    assert contents(filled) == contents(sample_graph())
    assert filled.read().scorings["Subject"].run == run


def test_a_table_reads_chosen_rows_and_columns(filled):
    graph = filled.read()
    assert graph.nodes("Subject", ["name", "credits"], ids=["007", "absent"]).rows() == [("Ciphers", 4)]
    assert graph.nodes("Subject", ["id"], ids=[]).is_empty()
    assert graph.node_table("Subject").read(["id"], Match("name", [AWKWARD])).rows() == [("S4",)]
    rows = graph.edges(TAUGHT_BY, ["source", "weight"], Match("target", pl.Series(["t2"])))
    assert sorted(rows.rows()) == [("007", 1.0), ("7", 0.0)]
    pairs = graph.scorings["Subject"].pairs.read(["target", "rank"], Match("source", ["7"]))
    assert sorted(pairs.rows()) == [("007", 1), ("S3", 2)]


CHANGES = {
    "a property changes, and one is cleared": Batch(
        nodes={"Subject": pl.DataFrame({"id": ["007", "7"], "credits": [None, 9]})}
    ),
    "a property changes its type": Batch(nodes={"Subject": pl.DataFrame({"id": ["7"], "credits": ["n/a"]})}),
    "an edge changes its weight": Batch(edges={TAUGHT_BY: EdgeRows(edges(("7", "7"), weight=[0.25]))}),
    "one of two parallel edges goes": Batch(
        edges={REQUIRES: EdgeRows(edges(("7", "007"), alternative=[2]), complete_for=pl.Series(["7"]))}
    ),
    "the last edges of a kind go, and two labels with them": Batch(
        edges={USES: EdgeRows(edges(("7", "b1")).clear(), complete_for=pl.Series(["007", "7", "S3"]))},
        dependent=frozenset({"Literature", "Author"}),
    ),
    "a node changes its id": Batch(renamed={"Subject": {"7": "FI:7"}}),
    "an unrelated label arrives": Batch(
        edges={EdgeKind("My label", "IS `IN`", "Město"): EdgeRows(edges("ab"))}
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_gives_what_it_gives_in_memory(filled, change):
    filled.update(lambda graph: merge(graph, CHANGES[change]))
    assert contents(filled) == contents(merge(sample_graph(), CHANGES[change]))


def test_a_rerun_replaces_results_and_they_can_be_dropped(filled):
    filled.update(lambda graph: with_results(graph, score=1.0))
    assert contents(filled) == contents(with_results(sample_graph(), score=1.0))
    filled.update(lambda graph: replace(graph, scorings={}, clusterings={}))
    assert contents(filled) == contents(merge(Graph(), sample_batch()))


def test_a_plan_that_fails_changes_nothing(filled):
    def plan(graph):
        merge(graph, Batch(nodes={"Subject": named(new="New")}))
        raise NotFoundError("no")

    with pytest.raises(NotFoundError):
        filled.update(plan)
    assert contents(filled) == contents(sample_graph())


def test_writers_take_turns_and_lose_nothing(any_store):
    def add(number):
        any_store.update(lambda graph: merge(graph, Batch(nodes={"Item": named(**{f"n{number}": "x"})})))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add, range(6)))
    assert sorted(any_store.read().nodes("Item")["id"]) == [f"n{number}" for number in range(6)]


def test_a_reader_does_not_wait_for_a_writer(filled):
    def plan(graph):
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(contents, filled).result(timeout=60) == contents(sample_graph())
        return graph

    filled.update(plan)


def test_info_is_the_same(filled):
    assert info(filled).rows() == info(sample_graph()).rows()


def test_remove_is_the_same(filled, store):
    store.update(lambda _: sample_graph())
    assert remove(filled, ["Typography", "Teacher Quill"]).equals(remove(store, ["S3", "Teacher Quill"]))
    assert contents(filled) == contents(store)


def test_copy_goes_both_ways(any_store, tmp_path):
    outdated = merge(sample_graph(), CHANGES["an edge changes its weight"])
    first, back = open_store(tmp_path / "first"), open_store(tmp_path / "back")
    first.update(lambda _: outdated)
    copy(first, any_store)
    copy(any_store, back)
    assert contents(any_store) == contents(back) == contents(outdated)


def test_copy_neither_overwrites_nor_mixes(filled):
    other = merge(Graph(), Batch(nodes={"Subject": named(S3="Another"), "Room": named(r="Hall")}))
    with pytest.raises(StoreError, match=r"already holds 10 nodes .* --replace"):
        copy(other, filled)
    assert contents(filled) == contents(sample_graph())
    copy(other, filled, replace=True)
    assert contents(filled) == contents(other)


def test_copy_onto_itself_loses_nothing(filled):
    copy(filled, filled, replace=True)
    assert contents(filled) == contents(sample_graph())
