"""Rating prediction beside Surprise and myFM. Times are fit plus predict, from ratings in memory."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from simgraph import graph as api
from simgraph.graph.model import EdgeKind, FrameTable
from simgraph.loaders import load_ratings, read_interactions

from .harness import DATA, Row, command, scratch, timed

ML = DATA / "ml-100k"
RATED = EdgeKind("User", "RATED", "Movie")
HAS_GENRE = EdgeKind("Movie", "HAS_GENRE", "Genre")


def run(quick):
    logging.getLogger("simgraph").setLevel(logging.ERROR)
    if ML.is_dir():
        yield from _movielens(quick)
    yield _generated(200_000 if quick else 10_000_000)


def _movielens(quick):
    with scratch() as folder:
        store = api.open_store(folder)
        load_ratings(store, ML / "u1.base", movies=ML / "u.item", users=ML / "u.user")
        graph, test = _in_memory(store.read()), read_interactions(ML / "u1.test")
        whole = command(folder, "predict", ML / "u1.test"), command(folder, "predict", ML / "u1.test")

    def ours(method, pairs=test, **settings):
        cost, rows = timed(lambda: api.predict(graph, pairs.drop("weight"), method, **settings), repeats=3)
        return cost, rows["rating"].to_numpy()

    def row(case, our, name, their):
        errors = [np.sqrt(np.mean((each[1] - test["weight"].to_numpy()) ** 2)) for each in (our, their)]
        return Row(case, our[0], name, their[0], "RMSE {:.4f} against {:.4f}".format(*errors))

    for method in ("user-based", "item-based")[: 1 if quick else 2]:
        options = {"name": "pearson", "user_based": method == "user-based"}
        theirs = _surprise(graph, test, "KNNWithMeans", k=40, sim_options=options, verbose=False)
        alike = ours(method, neighbours=40, among_raters=True, weighted=True)
        yield row(f"u1, {method}, 40 among raters", alike, "Surprise KNNWithMeans", theirs)
        yield row(f"u1, {method}, default settings", ours(method), "Surprise KNNWithMeans", theirs)
    if quick:
        return
    default, myfm = ours("default"), timed(lambda: _myfm(graph, test))
    yield row("u1, default", default, "myFM", myfm)
    yield row("u1, default, the whole command", (whole[1], default[1]), "myFM", myfm)
    untimed = ours("default", test.drop("at"))
    yield row(
        "u1, default, no times", untimed, "Surprise SVD++", _surprise(graph, test, "SVDpp", random_state=0)
    )


def _in_memory(graph):
    nodes, edges = (
        {key: FrameTable(table.read()) for key, table in tables.items()}
        for tables in (graph.node_tables, graph.edge_tables)
    )
    return replace(graph, node_tables=nodes, edge_tables=edges)


def _surprise(graph, test, algorithm, **settings):
    import surprise

    rows = [(*row, None) for row in graph.edges(RATED, ["source", "target", "rating"]).iter_rows()]
    train = surprise.dataset.Dataset(surprise.Reader(rating_scale=(1, 5))).construct_trainset(rows)
    asked = test.select("source", "target", "weight").rows()
    cost, answers = timed(lambda: getattr(surprise, algorithm)(**settings).fit(train).test(asked))
    return cost, np.array([answer.est for answer in answers])


def _myfm(graph, test):
    """An ordered probit over ids, attributes, the day, and who rated what on both sides."""
    import myfm

    train = graph.edges(RATED)
    users, movies = (graph.nodes(label).sort(pl.col("id").cast(int)) for label in ("User", "Movie"))
    ends = [[rows[end].cast(int).to_numpy() - 1 for end in ("source", "target")] for rows in (train, test)]
    rated = sparse.csr_matrix((np.ones(train.height), ends[0]), shape=(users.height, movies.height))
    genres = graph.edges(HAS_GENRE)
    places = genres["source"].cast(int).to_numpy() - 1, genres["target"].rank("dense").to_numpy() - 1
    of_users = [
        users["id"],
        users["age"] // 5,
        users["gender"],
        users["occupation"],
        users["zip"].cast(str).str.head(1),
    ]
    sides = [
        [*map(_dummies, of_users), _unit_rows(rated)],
        [
            *map(_dummies, [movies["id"], movies["year"]]),
            sparse.csr_matrix((np.ones(genres.height), places), shape=(movies.height, places[1].max() + 1)),
            _unit_rows(rated.T.tocsr()),
        ],
    ]
    days = _dummies(pl.concat([train["at"], test["at"]]) // 86_400)
    fitting, asking = (
        [myfm.RelationBlock(rows, sparse.hstack(side, "csr")) for rows, side in zip(each, sides, strict=True)]
        for each in ends
    )
    model = myfm.MyFMOrderedProbit(rank=10, random_seed=0)
    groups = [block.shape[1] for block in [days, *sides[0], *sides[1]]]
    stars = train["rating"].to_numpy().astype(int) - 1
    model.fit(days[: train.height], stars, X_rel=fitting, group_shapes=groups, n_iter=300, n_kept_samples=295)
    return model.predict_proba(days[train.height :], asking) @ np.arange(1, 6)


def _dummies(values):
    columns = values.rank("dense").fill_null(0).to_numpy()
    return sparse.csr_matrix((np.ones(len(columns)), (np.arange(len(columns)), columns)))


def _unit_rows(matrix):
    return sparse.diags(np.maximum(matrix.getnnz(axis=1), 1) ** -0.5) @ matrix


def _generated(count):
    """The whole `predict` command on made-up ratings shaped like MovieLens 10M."""
    with scratch() as folder:
        train, test, store = (Path(folder) / name for name in ("train.csv", "test.csv", "store"))
        rows = made_up_ratings(count + count // 100)
        rows.head(count).write_csv(train)
        rows.slice(count).write_csv(test)
        del rows
        loading = command(store, "load", "ratings", train)
        cost = command(store, "predict", test)
    return Row(
        f"{count:,} generated ratings, predict", cost, remark=f"the load took {loading.peak_mb:.0f} MB"
    )


def made_up_ratings(count):
    random = np.random.default_rng(0)
    users, items = count // 140, 10_700

    def skewed(size, spread):
        shares = random.lognormal(0, spread, size)
        return random.choice(size, int(1.4 * count), p=shares / shares.sum())

    cells = random.permutation(np.unique(skewed(users, 1) * items + skewed(items, 1.5)))[:count]
    user, item = np.divmod(cells, items)
    rating = 3.5 + random.normal(0, 0.4, users)[user] + random.normal(0, 0.4, items)[item]
    for _ in range(10):
        rating += random.normal(0, 0.4, users)[user] * random.normal(0, 0.4, items)[item]
    rating = (np.round(2 * random.normal(rating, 0.7)) / 2).clip(0.5, 5)
    at = random.integers(10**9, 13 * 10**8, users)[user] + random.lognormal(8, 3, len(user)).clip(
        max=1e8
    ).astype(int)
    return pl.DataFrame({"user": user, "item": item, "rating": rating, "timestamp": at})
