"""Reads what describes the two sides of a gift: projects with their categories and schools, and donors."""

from __future__ import annotations

import polars as pl

from .columns import Aliases, Columns, find_column, recognise
from .interactions import DONOR, PROJECT
from .properties import Reader, other_columns, read_nodes, snake_case
from .tables import InputTable
from .tables.times import looks_like_times


def _of_project(*names: str) -> tuple[str, ...]:
    return (*names, *(f"project {name}" for name in names))


def _places(owner: str) -> Aliases:
    return {
        "place": ("place", "location", f"{owner} location", "region", "místo"),
        "city": (f"{owner} city", "town", "město", "obec"),
        "state": (f"{owner} state",),
    }


PROJECT_NAMES: Aliases = {
    "id": (*PROJECT[: PROJECT.index("project")], "id", *PROJECT),
    "name": _of_project("title", "name", "název"),
    "categories": _of_project(
        *("categories", "category", "subject category tree", "subject categories", "primary focus area"),
        *("kategorie", "topics", "topic", "tags"),
    ),
    "subcategories": _of_project(
        "subcategories",
        "subcategory",
        "subject subcategory tree",
        "subject subcategories",
        "primary focus subject",
    ),
    "cost": _of_project("cost", "goal", "budget", "price", "total price", "funding goal", "cena"),
    "text": _of_project("text", "essay", "description", "popis"),
    "summary": _of_project("short description", "description", "summary", "blurb"),
    "need": _of_project("need statement", "resource summary"),
    "school": ("school id", "school", "school name", "škola"),
    "status": _of_project("status", "current status", "funding status", "stav"),
    "posted_at": _of_project(
        "posted date", "posted", "date posted", "created", "created at", "start date", "date"
    ),
    "expires_at": _of_project(
        *("expiration date", "expires", "expiry", "expiry date", "expiration", "date expiration"),
        *("deadline", "end date", "ends", "closes", "closing date"),
    ),
    "funded_at": _of_project("fully funded date", "funded date", "date funded", "date completed"),
    "grade_level": _of_project("grade level category", "grade level", "grade category", "grade"),
    "resource": _of_project("resource category", "resource type"),
    **_places("school"),
}
DONOR_NAMES: Aliases = {
    "id": (*DONOR[: DONOR.index("donor")], "id", *DONOR),
    "name": ("name", "donor name", "full name", "jméno"),
    "zip": ("donor zip", "zip code", "postcode", "postal code", "psč"),
    **_places("donor"),
}
SCHOOL_NAMES: Aliases = {"id": ("school id", "id", "school"), **_places("school")}
TEXTS = ("text", "summary", "need")
CATEGORY_LISTS = ("categories", "subcategories")
# DonorsChoose separates categories by commas, and has one with a comma in its name.
COMMA_CATEGORY = "Warmth, Care & Hunger"
ESSAY_DIVIDER = "<!--DONOTREMOVEESSAYDIVIDER-->"


def _categories(table: InputTable, column: str) -> pl.Series:
    return table.lists(column, unsplit=[COMMA_CATEGORY])


READERS: dict[str, Reader] = {
    **dict.fromkeys([*PROJECT_NAMES, *DONOR_NAMES], InputTable.text),
    **dict.fromkeys(CATEGORY_LISTS, _categories),
    **dict.fromkeys(("posted_at", "expires_at", "funded_at"), InputTable.times),
    "cost": InputTable.numbers,
    "school": InputTable.ids,
}


def read_projects(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    """A row for each project, with all its `categories` in a list, and how the columns were read."""
    columns = recognise(table, PROJECT_NAMES, mapping, required=["id"], positions=["id", "name"])
    # A bare `funded` may as well hold yes and no, or a sum.
    for role, name in (("funded_at", "funded"), ("expires_at", "expired")):
        if (column := find_column(table, name)) and looks_like_times(
            table.text(column).drop_nulls().head(100)
        ):
            columns.setdefault(role, column)
    columns |= other_columns(table, columns, PROJECT_NAMES, snake_case)
    return describe_projects(table, columns), columns


def describe_projects(table: InputTable, columns: Columns) -> pl.DataFrame:
    projects = _with_place(read_nodes(table, columns, READERS))
    if lists := [name for name in CATEGORY_LISTS if name in columns]:
        projects = projects.with_columns(categories=pl.concat_list(pl.col(lists).fill_null([])))
    if texts := [name for name in TEXTS if name in columns]:
        text = _joined(texts, "\n")
        if projects.select(pl.any_horizontal(pl.col(texts).str.contains(ESSAY_DIVIDER)).any()).item():
            text = text.str.replace_all(ESSAY_DIVIDER, "\n", literal=True)
        projects = projects.with_columns(text=text)
    return projects.drop(*CATEGORY_LISTS[1:], *TEXTS[1:], strict=False)


def read_donors(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    columns = recognise(table, DONOR_NAMES, mapping, required=["id"], positions=["id", "name"])
    readers = {role: READERS[role] for role in columns}
    columns |= other_columns(table, columns, DONOR_NAMES, snake_case)
    return _with_place(read_nodes(table, columns, readers)), columns


def read_schools(table: InputTable, mapping: Columns) -> tuple[pl.DataFrame, Columns]:
    """Where each school is."""
    columns = recognise(table, SCHOOL_NAMES, mapping, required=["id"], positions=["id", "place"])
    return _with_place(read_nodes(table, columns, READERS)), columns


def _with_place(nodes: pl.DataFrame) -> pl.DataFrame:
    parts = [name for name in ("city", "state") if name in nodes.columns]
    return nodes if "place" in nodes.columns or not parts else nodes.with_columns(place=_joined(parts, ", "))


def _joined(columns: list[str], separator: str) -> pl.Expr:
    if len(columns) == 1:
        return pl.col(columns[0])
    joined = pl.concat_str(columns, separator=separator, ignore_nulls=True)
    return pl.when(pl.any_horizontal(pl.col(columns).is_not_null())).then(joined)
