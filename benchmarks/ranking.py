"""The default ranker beside implicit's ALS, and a generated donation portal through the commands.

Beside ALS, a time is that of fitting and then listing for every user, from interactions in memory.
Ours includes a reason for each row. Both sides' lists are scored by `quality`, not by simgraph.
"""

import logging
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from simgraph import graph as api
from simgraph.graph.recommendation.interactions import interaction_kind, interactions
from simgraph.loaders import load_donations, load_ratings, read_interactions
from threadpoolctl import threadpool_limits

from .harness import DATA, Row, command, scratch, timed, total
from .ratings import _in_memory

PAIR = ["source", "target"]
DAY = 86_400


def run(quick):
    logging.getLogger("simgraph").setLevel(logging.ERROR)
    ml, gitcoin, gowalla = (DATA / name for name in ("ml-100k", "gitcoin", "gowalla"))
    if ml.is_dir():
        graph = _loaded(load_ratings, ml / "u1.base", ml / "u.item", ml / "u.user")
        liked = read_interactions(ml / "u1.test").filter(pl.col("weight") >= 4)
        yield from _beside_als("u1", graph, liked, 10, factors=16, regularization=10.0, alpha=2.0)
    if gitcoin.is_dir():
        graph = _loaded(load_donations, gitcoin / "donations.csv", gitcoin / "projects.csv")
        later = read_interactions(gitcoin / "later-donations.csv")
        yield from _beside_als("Gitcoin", graph, later, 10, factors=16, regularization=100.0, alpha=10.0)
    if gowalla.is_dir() and not quick:
        graph, test = (
            _loaded(load_ratings, gowalla / "train.csv.gz"),
            read_interactions(gowalla / "test.csv.gz"),
        )
        yield from _beside_als("Gowalla", graph, test, 20, factors=64, regularization=10.0, alpha=20.0)
    yield from _portal(10_000 if quick else 1_000_000)


def _loaded(load, *files):
    """Without a cache, so that every call fits afresh."""
    with scratch() as folder:
        load(store := api.open_store(folder), *files)
        return replace(_in_memory(store.read()), cache=None)


def _beside_als(name, graph, test, k, **stronger):
    """A row for ALS as it comes, and one with settings that suit the data better."""
    kind = interaction_kind(graph)
    train = interactions(graph, kind).select(PAIR).unique()
    cost, lists = timed(lambda: api.recommend_all(graph, kind.source, top_k=k), repeats=2)
    ours = quality(lists, train, test, k)
    for settings in ({}, stronger):
        their_cost, their_lists = _als(train, k, settings)
        theirs = quality(their_lists, train, test, k)
        remark = "; ".join(f"{each}@{k} {ours[each]:.4f} against {theirs[each]:.4f}" for each in ours)
        stated = ", ".join(f"{key} {value:g}" for key, value in settings.items()) or "defaults"
        yield Row(f"{name}, fit and top {k} for all", cost, f"implicit ALS ({stated})", their_cost, remark)


def _als(train, k, settings):
    from implicit.als import AlternatingLeastSquares

    users, items = (train[end].unique().sort() for end in PAIR)
    cells = [train[end].rank("dense").to_numpy() - 1 for end in PAIR]
    matrix = sparse.csr_matrix((np.ones(train.height, np.float32), cells))

    def lists():
        model = AlternatingLeastSquares(random_state=0, **settings)
        # As implicit advises: its fit has threads of its own.
        with threadpool_limits(1, "blas"):
            model.fit(matrix, show_progress=False)
        return model.recommend(np.arange(len(users)), matrix, N=k)[0]

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        cost, best = timed(lists, repeats=2)
    rows, places = np.indices(best.shape).reshape(2, -1)
    return cost, pl.DataFrame({"source": users[rows], "target": items[best.ravel()], "rank": places + 1})


def quality(lists, train, test, k):
    """Binary gains, over the users of the training rows who have a new item in the test rows."""
    wanted = test.select(PAIR).unique().join(train, on=PAIR, how="anti").join(train, on="source", how="semi")
    users = (
        wanted.join(lists, on=PAIR, how="left")
        .group_by("source")
        .agg(wanted=pl.len(), hits=pl.count("rank"), gain=(1 / (pl.col("rank") + 1).log(2)).sum())
    )
    ideal = np.cumsum(1 / np.log2(np.arange(k) + 2))[users["wanted"].clip(upper_bound=k).to_numpy() - 1]
    return {"NDCG": (users["gain"] / ideal).mean(), "recall": (users["hits"] / users["wanted"]).mean()}


def _portal(count):
    with scratch() as name:
        folder = Path(name)
        projects, gifts = made_up_portal(count)
        projects.write_csv(folder / "projects.csv")
        gifts.write_csv(folder / "donations.csv")
        asked = gifts.select("donor").unique().sort("donor").sample(count // 10, seed=0)
        asked.write_csv(folder / "asked.csv")
        del projects, gifts

        def simgraph(*arguments):
            return command(folder / "store", *arguments, cwd=folder)

        loading = simgraph("load", "donations", "donations.csv", "--projects", "projects.csv")
        listing = simgraph("recommend", "--all", "Donor", "--only", "asked.csv", "--format", "csv")
        yield Row(
            f"{count:,} generated projects, {5 * count:,} gifts: load, top 10 for {asked.height:,} donors",
            total(loading, listing),
            remark=f"the load took {loading.seconds:.3g} s of it",
        )
        yield Row("the same portal, one more donor", simgraph("recommend", asked["donor"][0]))


def made_up_portal(count):
    """Five years of projects, the latest twentieth open. Most donors give once, and near home."""
    random, places, causes, span = np.random.default_rng(0), 50, 30, 5 * 365 * DAY
    posted = 1_500_000_000 + np.sort(random.integers(0, span, count))
    place, cause = random.integers(0, places, count), random.integers(0, causes, (2, count))
    words = (
        random.zipf(1.3, (count, 44)) + (random.random((count, 44)) < 0.3) * 500 * cause[0, :, None]
    ) % 30_000
    vocabulary = pl.Series([f"word{number}" for number in range(30_000)])
    texts = pl.DataFrame({str(column): vocabulary[words[:, column]] for column in range(44)})
    projects = pl.DataFrame(
        {
            "project": "p" + pl.int_range(count, eager=True).cast(str),
            "title": texts.select(pl.concat_str(texts.columns[:4], separator=" ")).to_series(),
            "text": texts.select(pl.concat_str(texts.columns[4:], separator=" ")).to_series(),
            "categories": "cause "
            + pl.Series(cause[0]).cast(str)
            + "|cause "
            + pl.Series(cause[1]).cast(str),
            "cost": random.lognormal(6.3, 0.7, count).round(2),
            "school": "school "
            + pl.Series(place + places * random.integers(0, count // 700, count)).cast(str),
            "place": "region " + pl.Series(place).cast(str),
            "status": np.where(np.arange(count) < count - count // 20, "funded", "live"),
            "posted": pl.from_epoch(pl.Series(posted)),
        }
    )
    donors = 2 * count
    habit = random.pareto(1.3, donors).clip(max=3000) * (random.random(donors) < 0.3)
    donor = np.concatenate([np.arange(donors), random.choice(donors, 3 * count, p=habit / habit.sum())])
    # A gift goes to a project of about its time: of the donor's place, of the donor's cause, or any.
    near, way = random.integers(0, count, len(donor)), random.choice(3, len(donor), p=(0.5, 0.3, 0.2))
    project = near.copy()
    for code, (trait, kinds) in enumerate(((place, places), (cause[0], causes))):
        keys = np.sort(trait * count + np.arange(count))
        sought = random.integers(0, kinds, donors)[donor] * count + near
        project[way == code] = keys[np.searchsorted(keys, sought[way == code]).clip(max=count - 1)] % count
    at = np.minimum(posted[project] + random.exponential(10 * DAY, len(donor)).astype(int), posted[-1])
    gifts = {
        "donor": "d" + pl.Series(donor).cast(str),
        "project": projects["project"][project],
        "amount": random.lognormal(3.4, 0.9, len(donor)).round(2),
        "date": pl.from_epoch(pl.Series(at)),
    }
    return projects, pl.DataFrame(gifts)
