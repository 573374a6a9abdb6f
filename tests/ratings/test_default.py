import numpy as np
import polars as pl
import pytest
from rating_graphs import frame, graph_of, planted, rmse
from simgraph.graph import EdgeKind, predict
from simgraph.graph.recommendation.ratings.bayesian import drift, factors

TRAIN, TEST = planted()


def test_comes_close_to_the_noise_of_planted_factors():
    graph = graph_of(TRAIN)
    assert rmse(predict(graph, TEST), TEST) < 0.35
    assert rmse(predict(graph, TEST, "baseline"), TEST) > 0.6


def test_finds_nothing_in_pure_noise():
    train, test = (rows.with_columns(pl.col("weight").shuffle(0)) for rows in (TRAIN, TEST))
    graph = graph_of(train)
    assert rmse(predict(graph, test), test) < 1.01 * rmse(predict(graph, test, "global-mean"), test)


@pytest.mark.parametrize(("scale", "shift"), [(20, 0), (0.001, -10), (1e6, 1e9)])
def test_the_scale_changes_nothing(scale, shift):
    plain = predict(graph_of(TRAIN), TEST)["rating"]
    scaled = predict(graph_of(TRAIN.with_columns(pl.col("weight") * scale + shift)), TEST)["rating"]
    assert ((scaled - shift) / scale).to_list() == pytest.approx(plain.to_list(), abs=0.01)


def test_row_order_threads_and_other_pairs_change_nothing(monkeypatch):
    monkeypatch.setattr(factors, "RATINGS_PER_BLOCK", 500)
    train, test = (rows.with_columns(at=pl.int_range(pl.len()) % 97 * 60) for rows in (TRAIN, TEST))
    monkeypatch.setenv("SIMGRAPH_THREADS", "1")
    first = predict(graph_of(train), test)
    monkeypatch.setenv("SIMGRAPH_THREADS", "3")
    assert predict(graph_of(train.reverse()), test.head(50).reverse()).equals(first.head(50).reverse())


def test_reads_the_mood_of_a_sitting_from_the_times():
    random = np.random.default_rng(0)
    user, item = np.divmod(np.arange(60 * 40), 40)
    sitting = random.integers(0, 4, len(user))
    values = random.normal(random.normal(3, 1, (60, 4))[user, sitting], 0.3)
    at = sitting * 10**7 + random.integers(0, 60, len(user))
    rows = pl.DataFrame({"source": user.astype(str), "target": item.astype(str), "weight": values, "at": at})
    held = random.random(len(user)) < 0.2
    train, test = rows.filter(~held), rows.filter(held)
    train = train.with_columns(pl.when(pl.int_range(pl.len()) % 50 > 0).then("at"))
    assert rmse(predict(graph_of(train), test), test) < 0.45
    assert 0.8 < rmse(predict(graph_of(train), test.drop("at")), test) < 1.05


@pytest.mark.parametrize("carrier", ["edge", "category", "number", "words", "list", "vector"])
def test_an_unrated_item_is_judged_by_its_attributes(carrier, caplog):
    good = np.arange(60) % 2
    kinds = [("poor", "fine")[each] for each in good]
    books = pl.DataFrame({"id": [f"b{n:02}" for n in range(60)]})
    values = {
        "category": kinds,
        "number": 1000.0 * good + np.arange(60),
        "words": [f"a {kind} book, no. {n}" for n, kind in enumerate(kinds)],
        "list": [[kind, "book"] for kind in kinds],
        "vector": [[float(each), 1.0] for each in good],
    }
    shelves = {EdgeKind("Shelf", "HOLDS", "Book"): books.select(source=pl.Series(kinds), target="id")}
    if carrier != "edge":
        books, shelves = books.with_columns(about=pl.Series(values[carrier])), None
    noise = np.random.default_rng(0).normal(0, 0.3, (20, 60))
    rated = [n for n in range(60) if n not in (30, 31)]
    rows = frame([(f"u{u}", f"b{n:02}", 2 + 2 * good[n] + noise[u, n]) for u in range(20) for n in rated])
    predicted = predict(graph_of(rows, books=books, edges=shelves), frame([("u0", "b30"), ("u0", "b31")]))
    assert predicted["rating"].to_list() == pytest.approx([2, 4], abs=0.5)
    assert "items with no ratings" in caplog.text


@pytest.mark.parametrize("method", ["default", "user-based", "item-based", "clustered"])
@pytest.mark.parametrize(
    "rows",
    [
        [("u", "a", 4.0, 1)],
        [("u", "a", 0.7, 1), ("v", "b", 0.7, 2), ("u", "b", 0.7, 3)],
        [("u", "a", 0.0, 1), ("v", "b", 1.0, None)],
        [("u", "a", -3.0, 1), ("u", "b", 2.0, 2), ("u", "c", 9.0, 2)],
        [(f"u{n}" if n else "u", f"a{n}" if n else "a", n % 5.0, n) for n in range(50)],
    ],
)
def test_tiny_sets_give_predictions_on_their_scale(method, rows):
    rows = frame(rows)
    predicted = predict(
        graph_of(rows), frame([("u", "a", 0, 5), ("u", "b", 0, None), ("x", "y", 0, 1)]), method
    )
    assert predicted["rating"].is_between(rows["weight"].min(), rows["weight"].max()).all()


def test_a_drawn_path_follows_the_exact_posterior():
    times, span, variance = np.array([0.0, 1, 5, 6]), 4, 0.5
    weights, pulls = np.float32([2, 1, 3, 0.5]), np.float32([1, -1, 2, 0.3])
    renewal = np.float32([1, *-np.expm1(-2 * np.diff(times) / span)])
    prior = variance * np.exp(-np.abs(times[:, None] - times) / span)
    covariance = np.linalg.inv(np.linalg.inv(prior) + np.diag(weights))
    paths = np.vstack([np.zeros(4), np.eye(4)], dtype=np.float32)
    for path in paths:
        drift._draw_path(path, renewal, variance, weights, pulls)
    assert paths[0] == pytest.approx(covariance @ pulls, abs=1e-5)
    assert (paths[1:] - paths[0]).T @ (paths[1:] - paths[0]) == pytest.approx(covariance, abs=1e-5)
