"""Reads what describes the two sides of a rating: movies with their genres and tags, and users."""

from __future__ import annotations

import polars as pl

from .columns import Aliases, Columns, recognise
from .interactions import ITEM, USER
from .properties import other_columns, read_nodes, snake_case
from .tables import InputTable

MOVIE_NAMES: Aliases = {
    "id": (*ITEM[: ITEM.index("movie")], "id", *ITEM),
    "name": ("title", "name", "movie title", "book title", "název"),
    "genres": ("genres", "genre", "categories", "category", "žánr", "žánry"),
    "year": ("year", "release year", "year of publication", "rok"),
}
USER_NAMES: Aliases = {
    "id": (*USER[: USER.index("user")], "id", *USER),
    "name": ("name", "user name", "jméno"),
    "age": ("věk",),
    "gender": ("sex", "pohlaví"),
    "occupation": ("job", "profession", "povolání"),
    "zip": ("zip code", "postcode", "postal code", "psč"),
}
TAG_NAMES: Aliases = {"user": USER, "item": ITEM, "tag": ()}
# MovieLens 100K's u.item has five columns, a flag for "unknown", and then a flag for each of these.
GENRE_FLAGS = (
    *("Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy"),
    *("Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
)
FIRST_FLAG = 6


def read_movies(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    """A row for each movie, with `genres` as a list where the table has them, and how columns were read."""
    if not table.has_header and len(table.columns) == FIRST_FLAG + len(GENRE_FLAGS):
        return _read_flagged(table)
    columns = recognise(table, MOVIE_NAMES, mapping, required=["id"], positions=["id", "name", "genres"])
    columns |= other_columns(table, columns, MOVIE_NAMES, snake_case)
    return describe_movies(table, columns), columns


def describe_movies(table: InputTable, columns: Columns) -> pl.DataFrame:
    return _with_year(read_nodes(table, columns, {"genres": InputTable.lists}))


def _read_flagged(table: InputTable) -> tuple[pl.DataFrame, Columns]:
    flags = dict(zip(GENRE_FLAGS, table.columns[FIRST_FLAG:], strict=True))
    columns = {"id": table.columns[0], "name": table.columns[1]}
    rows = read_nodes(table, columns | flags, dict.fromkeys(flags, InputTable.numbers))
    genres = pl.concat_list(pl.when(pl.col(genre) == 1).then(pl.lit(genre)) for genre in flags)
    movies = _with_year(rows.select("id", "name", genres=genres.list.drop_nulls()))
    return movies, columns | {f"genres: {genre}": name for genre, name in flags.items()}


def _with_year(movies: pl.DataFrame) -> pl.DataFrame:
    if "year" in movies.columns or "name" not in movies.columns:
        return movies
    year = pl.col("name").str.extract(r".*\(((?:18|19|20)[0-9]{2})(?:[-–][0-9]*)?\)").cast(pl.Int64)
    dated = movies.with_columns(year=year)
    return dated if dated["year"].count() else movies


def read_users(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    positions = ["id", "name"]
    if len(table.columns) == 5:
        # MovieLens 100K has the age first, and 1M the gender.
        age_first = table.head(10).text(table.columns[1]).str.contains(r"^\d+$").all()
        positions = ["id", *(("age", "gender") if age_first else ("gender", "age")), "occupation", "zip"]
    columns = recognise(table, USER_NAMES, mapping, required=["id"], positions=positions)
    columns |= other_columns(table, columns, USER_NAMES, snake_case)
    return read_nodes(
        table, columns, dict.fromkeys(("gender", "occupation", "zip"), InputTable.text)
    ), columns


def read_tags(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    """An edge from a movie to each of its tags in lower case, weighted by how many users gave the tag."""
    positions = [] if table.has_header else list(TAG_NAMES)
    columns = recognise(table, TAG_NAMES, mapping, required=["item", "tag"], positions=positions)
    table = table.require([columns["item"], columns["tag"]])
    rows = pl.DataFrame(
        {role: table.text(name) if role == "tag" else table.ids(name) for role, name in columns.items()}
    )
    weight = pl.col("user").n_unique() if "user" in columns else pl.len()
    tags = rows.group_by(source="item", target=pl.col("tag").str.to_lowercase())
    return tags.agg(weight=weight.cast(pl.Float64)), columns
