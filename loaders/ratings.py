"""Loads ratings: the MovieLens layouts, or anyone's table of user, item, rating and time."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from ..graph.errors import DataError, SettingsError
from ..graph.merge import ENDS, Batch, EdgeRows
from ..graph.model import EdgeKind
from ..graph.stores.base import Store
from .columns import Aliases, Columns, expected_names, share_mapping
from .domain import read_domain
from .interactions import ITEM, RATING, TIME, USER, recognise_interactions
from .movies import MOVIE_NAMES, TAG_NAMES, USER_NAMES, describe_movies, read_movies, read_tags, read_users
from .properties import check_names, memberships, read_columns
from .repeats import without_repeats
from .sides import Side, as_folder, main_file, read_sides
from .summary import Summary
from .tables import InputTable, ReadOptions, Source, read_table

RATING_NAMES: Aliases = {"user": USER, "item": (*ITEM, "title", "movie title"), "rating": RATING, "at": TIME}
# A table of ratings may describe the movie in each of its rows.
INLINE_NAMES: Aliases = {"name": ("title", "movie title", "book title"), "genres": ("genre",)}
READERS = {
    "user": InputTable.ids,
    "item": InputTable.ids,
    "rating": InputTable.numbers,
    "at": InputTable.times,
}
SIDES = {
    "movies": Side(r"u\.item|movies|items", MOVIE_NAMES, read_movies),
    "users": Side(r"u\.user|users", USER_NAMES, read_users),
    "tags": Side("tags", TAG_NAMES, read_tags),
}
MOVIELENS_FILE = re.compile(r"u\.data|u\w\.base|ratings\.dat")
MOVIELENS_HEADER = ["userId", "movieId", "rating", "timestamp"]


def load_ratings(
    store: Store,
    source: Source,
    movies: Source | None = None,
    users: Source | None = None,
    label: str = "Movie",
    *,
    tags: Source | None = None,
    mapping: Mapping[str, str] | None = None,
    replace: bool = False,
    options: ReadOptions | None = None,
) -> Summary:
    """Loads `(:User)-[:RATED]->(:label)` from a table or a folder, with what describes users and items.

    In a folder, and beside a MovieLens file, the tables of movies, users and tags are found by name.
    """
    check_names(label=label)
    if label in ("User", "Genre", "Tag"):
        raise SettingsError(f"--label {label} is taken: it names the {label.lower()}s of a ratings graph.")
    shares = share_mapping(
        mapping, {"ratings": RATING_NAMES, **{name: SIDES[name].aliases for name in SIDES}}
    )
    aliases = {**RATING_NAMES, "item": (f"{label} id", *RATING_NAMES["item"], label), **INLINE_NAMES}
    if folder := as_folder(source):
        source = main_file(folder, r"u\.data|ratings", "u.data, ratings.dat or ratings.csv")
    elif movies is None:
        shares["ratings"] |= {
            role: shares["movies"].pop(role) for role in INLINE_NAMES if role in shares["movies"]
        }
    summary = Summary()
    table = read_table(source, options, expected_names(aliases, shares["ratings"]))
    folder = folder or _movielens_folder(source, table)
    ratings, frames = _read_main(table, recognise_interactions(table, aliases, shares["ratings"]), summary)
    del table
    given = {"movies": movies, "users": users, "tags": tags}
    frames |= read_sides(SIDES, given, folder, shares, options, summary)
    for side, end in (("movies", "target"), ("users", "source")):
        if side in frames:
            summary.note_undescribed(ratings[end], frames[side]["id"], side)
    return summary.save(store, _batch(ratings, frames, label), replace)


def _movielens_folder(source: Source, table: InputTable) -> Path | None:
    if isinstance(source, pl.DataFrame):
        return None
    path = Path(source)
    is_current_layout = path.stem == "ratings" and table.columns == MOVIELENS_HEADER
    return path.parent if is_current_layout or MOVIELENS_FILE.fullmatch(path.name) else None


def _read_main(
    table: InputTable, columns: Columns, summary: Summary
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
    """The ratings, and what their table says about the movies."""
    ratings, frames = _read_ratings(table, columns), {}
    if inline := {role: columns[role] for role in INLINE_NAMES if role in columns}:
        rows = table.fullest_rows(columns["item"], inline.values())
        frames["movies"] = describe_movies(rows, {"id": columns["item"], **inline})
    summary.add_table(table, columns)
    return ratings, frames


def _read_ratings(table: InputTable, columns: Columns) -> pl.DataFrame:
    table = table.require([columns["user"], columns["item"]])
    rows = read_columns(table, {role: columns[role] for role in READERS if role in columns}, READERS)
    if "rating" in columns and rows["rating"].has_nulls():
        if not rows["rating"].count():
            raise DataError(f"{table.origin}: no row has a value in '{columns['rating']}'.")
        table = table.skip(rows["rating"].is_null(), f"'{columns['rating']}' is empty")
        rows = rows.drop_nulls("rating")
    kept = "latest" if "at" in columns else "last"
    rows = rows.rename({"user": "source", "item": "target"})
    return without_repeats(table, rows, ENDS, f"a duplicate of a user and an item; the {kept} was kept")


def _batch(ratings: pl.DataFrame, frames: Mapping[str, pl.DataFrame], label: str) -> Batch:
    nodes, edges = {}, {EdgeKind("User", "RATED", label): EdgeRows(ratings, latest_by="at")}
    if (users := frames.get("users")) is not None:
        nodes["User"] = users
    if (movies := frames.get("movies")) is not None:
        nodes[label] = movies.drop("genres", strict=False)
        if "genres" in movies.columns:
            genres = EdgeRows(memberships(movies, "genres"), complete_for=movies["id"])
            edges[EdgeKind(label, "HAS_GENRE", "Genre")] = genres
    if (tags := frames.get("tags")) is not None:
        edges[EdgeKind(label, "HAS_TAG", "Tag")] = EdgeRows(tags, complete_for=tags["source"].unique())
    dependent = frozenset(kind.target for kind in edges) - {label}
    return Batch(nodes, edges, read_domain("movies", {"Movie": label}), dependent)
