import math
from itertools import product
from statistics import mean

import polars as pl
import pytest
from rating_graphs import frame, graph_of, planted
from simgraph.graph import predict


def slow(rows, pairs, neighbours, weighted, among_raters):
    table = {}
    for user, item, value in rows:
        table.setdefault(user, {})[item] = value
    means = {user: mean(row.values()) for user, row in table.items()}
    away = {user: {item: value - means[user] for item, value in row.items()} for user, row in table.items()}

    def pearson(a, b):
        both = away[a].keys() & away[b].keys()
        spread = sum(away[a][item] ** 2 for item in both) * sum(away[b][item] ** 2 for item in both)
        return round(sum(away[a][i] * away[b][i] for i in both) / math.sqrt(spread), 9) if spread else 0

    for user, item in pairs:
        others = [other for other in table if other != user and (item in table[other] or not among_raters)]
        top = sorted(others, key=lambda other: (-pearson(user, other), other))[:neighbours]
        weights = {other: pearson(user, other) if weighted else 1 for other in top if item in table[other]}
        total = sum(map(abs, weights.values()))
        yield means[user] + (
            sum(w * away[other][item] for other, w in weights.items()) / total if total else 0
        )


@pytest.mark.parametrize("method", ["user-based", "item-based"])
@pytest.mark.parametrize(("weighted", "among_raters"), list(product([False, True], repeat=2)))
@pytest.mark.parametrize("neighbours", [1, 4, 11, 1000])
def test_equals_a_slow_version(method, weighted, among_raters, neighbours):
    rows = planted(25, 20, share=0.35)[0].with_columns(pl.col("weight").round())
    pairs = rows.select("source").unique().join(rows.select("target").unique(), how="cross")
    ends = ["source", "target"][:: 1 if method == "user-based" else -1]
    settings = {"neighbours": neighbours, "weighted": weighted, "among_raters": among_raters}
    expected = list(slow(rows.select(*ends, "weight").rows(), pairs[ends].rows(), **settings))
    predicted = predict(graph_of(rows), pairs, method, clip=False, **settings)
    assert predicted["rating"].to_list() == pytest.approx(expected, abs=1e-7)


def test_a_user_is_not_their_own_neighbour():
    rows = frame([("u", "a", 5), ("u", "b", 1), ("v", "a", 5), ("v", "b", 4)])
    assert predict(graph_of(rows), frame([("u", "b")]), "user-based")["rating"].to_list() == [2.5]


@pytest.mark.parametrize("count", [3, 5, 7])
def test_equal_ratings_give_no_similarity(count):
    rows = [("u", str(n), 0.7) for n in range(count)] + [("v", str(n), n + 1.0) for n in range(count + 1)]
    predicted = predict(graph_of(frame(rows)), frame([("u", str(count))]), "user-based", weighted=True)
    assert predicted["rating"].to_list() == [0.7]


def test_a_repeated_pair_counts_once_with_its_latest_rating():
    rows = frame([("u", "a", 5, 200), ("u", "a", 1, 100), ("u", "b", 3, 50), ("u", "c", None, 60)])
    for each in (rows, rows.reverse()):
        assert predict(graph_of(each), frame([("u", "c")]), "user-mean")["rating"].to_list() == [4]
