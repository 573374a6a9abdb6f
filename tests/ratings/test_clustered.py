import numpy as np
import polars as pl
import pytest
from rating_graphs import frame, graph_of, planted
from simgraph.graph import evaluate_ratings, predict


def two_tastes():
    """Even readers like the a books and odd readers the b books. Reader 0 has read no b book."""
    noise = iter(np.random.default_rng(0).normal(0, 0.1, 400))
    return frame(
        [
            (str(user), f"{shelf}{n}", (4.5 if user % 2 == (shelf == "b") else 1.5) + next(noise))
            for user in range(20)
            for shelf in ("ab" if user else "a")
            for n in range(6)
            if (user + n) % 5
        ]
    )


def stored_groups(store, label):
    members = store.read().clusterings[label].members.read()
    return dict(members.select("source", "target").rows())


@pytest.mark.parametrize("grouping", ["kmeans", "em", "pearson"])
def test_predicts_through_the_items_group_and_stores_the_groups(store, grouping):
    rows = planted(40, 30)[0] if grouping == "pearson" else two_tastes()
    store.update(lambda _: graph_of(rows))
    pairs = rows.select("source").unique().join(rows.select("target").unique(), how="cross")
    predicted = predict(
        store, pairs, "clustered", grouping=grouping, k=2 + 3 * (grouping == "pearson"), clip=False
    )
    in_group = pl.col("target").replace(stored_groups(store, "Book"))
    utility = rows.group_by("source", in_group).agg(pl.col("weight").mean())
    cells = pairs.with_columns(in_group)
    by_pearson = predict(graph_of(utility), cells, "user-based", clip=False)["rating"]
    expected = cells.join(utility, on=["source", "target"], how="left", maintain_order="left")["weight"]
    assert expected.has_nulls()
    assert predicted["rating"].to_list() == pytest.approx(expected.fill_null(by_pearson).to_list())


@pytest.mark.parametrize("grouping", ["kmeans", "em", "pearson"])
def test_finds_planted_groups_of_items_and_users(store, grouping):
    rows = two_tastes().filter(pl.col("source") != "0")
    store.update(lambda _: graph_of(rows))
    predicted = predict(
        store, frame([("1", "a4"), ("2", "a3")]), "clustered", grouping=grouping, k=2, user_k=2
    )
    assert predicted["rating"].to_list() == pytest.approx([1.5, 4.5], abs=0.05)
    books, readers = stored_groups(store, "Book"), stored_groups(store, "Reader")
    assert len({(book[0], group) for book, group in books.items()}) == len(set(books.values())) == 2
    assert len({(int(user) % 2, group) for user, group in readers.items()}) == len(set(readers.values())) == 2


def test_stored_communities_are_no_input_and_evaluating_writes_none(store):
    train, test = planted(40, 30)
    store.update(lambda _: graph_of(train))
    before = evaluate_ratings(store, test, ["default", "clustered"], k=3)
    assert not store.read().clusterings
    predict(store, test, "clustered", k=5)
    assert evaluate_ratings(store, test, ["default", "clustered"], k=3).equals(before)
