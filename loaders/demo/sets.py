"""Loads the made-up data sets. Ratings and gifts are drawn from a fixed seed, so each run has the same."""

from __future__ import annotations

from dataclasses import replace
from importlib.resources import as_file, files
from random import Random

import polars as pl

from ...graph.errors import StoreError
from ...graph.model import Graph
from ...graph.stores.base import Store
from ..summary import Summary

USERS = 120
DONORS = 150
NEW_YEAR = 1_704_067_200
DAY = 86_400
# The last project of each category has no gifts yet.
NEW_PROJECTS = ("p7", "p14", "p21", "p28")


def load_demo(store: Store, name: str) -> Summary:
    """Loads `subjects`, `movies` or `donations` into a store that is empty or holds that demo."""

    def claim(graph: Graph) -> Graph:
        if graph.node_tables and graph.domain.get("demo", {}).get("name") != name:
            raise StoreError(
                "The demo's store already holds other data. Name a new folder: simgraph --store FOLDER demo"
            )
        return noted(graph, name=name)

    store.update(claim)
    return {"subjects": _subjects, "movies": _movies, "donations": _donations}[name](store)


def noted(graph: Graph, **facts: str) -> Graph:
    """The graph with these facts in its `demo` section."""
    return replace(graph, domain={**graph.domain, "demo": {**graph.domain.get("demo", {}), **facts}})


def _table(name: str) -> pl.DataFrame:
    with as_file(files("simgraph.loaders.demo") / f"made-up-{name}.csv") as path:
        return pl.read_csv(path, infer_schema=False)


def _subjects(store: Store) -> Summary:
    from ..subjects.load import load_subjects

    return load_subjects(store, _table("subjects"))


def _movies(store: Store) -> Summary:
    """Each user has two favourite genres, and watches and likes those more."""
    from ..ratings import load_ratings

    movies, random = _table("movies"), Random(1)
    genre_of = {id: genres.split("|")[0] for id, _, genres in movies.iter_rows()}
    genres = sorted(set(genre_of.values()))
    quality = {id: random.uniform(-0.6, 0.6) for id in genre_of}
    ratings = []
    for user in range(USERS):
        liking = {genres[int(random.random() * len(genres))]: 0.8, genres[user % len(genres)]: 1.8}
        for id, genre in genre_of.items():
            if random.random() < 0.12 + 0.28 * liking.get(genre, 0):
                stars = round(2.6 + liking.get(genre, 0) + quality[id] + random.uniform(-0.8, 0.8))
                ratings.append((f"u{user + 1}", id, min(max(stars, 1), 5), _some_day(random)))
    return load_ratings(
        store, pl.DataFrame(ratings, ["user", "movie", "rating", "time"], orient="row"), movies
    )


def _donations(store: Store) -> Summary:
    """Each donor has a favourite cause, and most give only once or twice."""
    from ..donations import load_donations

    projects, random = _table("projects"), Random(1)
    older = projects.filter(~pl.col("project").is_in(NEW_PROJECTS))
    cause_of = {id: categories.split("|")[0] for id, categories in older["project", "categories"].iter_rows()}
    causes = sorted(set(cause_of.values()))
    gifts = []
    for donor in range(DONORS):
        odds = [16 if cause == causes[donor % len(causes)] else 1 for cause in cause_of.values()]
        for project in random.choices(list(cause_of), odds, k=(3, 1, 1, 2, 1, 1, 4)[donor % 7]):
            gifts.append((f"d{donor + 1}", project, random.choices((10, 20, 25, 50))[0], _some_day(random)))
    return load_donations(
        store, pl.DataFrame(gifts, ["donor", "project", "amount", "time"], orient="row"), projects
    )


def _some_day(random: Random) -> int:
    return NEW_YEAR + int(random.random() * 180) * DAY
