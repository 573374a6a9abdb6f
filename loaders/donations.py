"""Loads gifts: a plain table of donor, project, amount and date, or the DonorsChoose files."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from ..graph.errors import DataError
from ..graph.merge import ENDS, Batch, EdgeRows
from ..graph.model import EdgeKind
from ..graph.stores.base import Store
from .columns import Aliases, Columns, expected_names, share_mapping
from .domain import read_domain
from .interactions import AMOUNT, DONOR, PROJECT, TIME, USER, recognise_interactions
from .projects import (
    DONOR_NAMES,
    PROJECT_NAMES,
    SCHOOL_NAMES,
    describe_projects,
    read_donors,
    read_projects,
    read_schools,
)
from .properties import memberships, other_columns, read_columns, snake_case
from .repeats import may_repeat, without_repeats
from .sides import Side, as_folder, main_file, read_sides
from .summary import Summary
from .tables import InputTable, ReadOptions, Source, read_table
from .tables.cells import as_text

GIFT_NAMES: Aliases = {
    "donor": (*DONOR, *USER, "donor name"),
    "project": (*PROJECT, "project title", "project name"),
    "amount": AMOUNT,
    "at": TIME,
    "id": ("donation id", "gift id", "transaction id", "payment id"),
}
# A table of gifts may describe the project in each of its rows.
INLINE_NAMES: Aliases = {
    "name": ("project title", "project name", "title"),
    "categories": PROJECT_NAMES["categories"],
    "cost": ("project cost",),
}
READERS = {
    **dict.fromkeys(("donor", "project", "id"), InputTable.ids),
    "amount": InputTable.numbers,
    "at": InputTable.times,
}
# As in Projects-2018.csv.
SUFFIX = r"([-_ ][^.]*)?"
SIDES = {
    "projects": Side(f"projects{SUFFIX}", PROJECT_NAMES, read_projects),
    "donors": Side(f"donors{SUFFIX}", DONOR_NAMES, read_donors),
    "schools": Side(f"schools{SUFFIX}", SCHOOL_NAMES, read_schools),
}
DONATED_TO = EdgeKind("Donor", "DONATED_TO", "Project")
IN_CATEGORY = EdgeKind("Project", "IN_CATEGORY", "Category")


def load_donations(
    store: Store,
    source: Source,
    projects: Source | None = None,
    donors: Source | None = None,
    *,
    schools: Source | None = None,
    mapping: Mapping[str, str] | None = None,
    replace: bool = False,
    options: ReadOptions | None = None,
) -> Summary:
    """Loads `(:Donor)-[:DONATED_TO]->(:Project)`, an edge for each gift, with what describes both ends.

    In a folder, the tables of donations, projects, donors and schools are found by name.
    """
    shares = share_mapping(
        mapping, {"donations": GIFT_NAMES, **{name: SIDES[name].aliases for name in SIDES}}
    )
    aliases = GIFT_NAMES
    if folder := as_folder(source):
        source = main_file(folder, f"(donations|gifts){SUFFIX}", "donations.csv")
    elif projects is None:
        aliases = {**GIFT_NAMES, **INLINE_NAMES}
        moved = [role for role in INLINE_NAMES if role in shares["projects"]]
        shares["donations"] |= {role: shares["projects"].pop(role) for role in moved}
    summary = Summary()
    gifts, frames = _read_main(source, aliases, shares["donations"], options, summary)
    given = {"projects": projects, "donors": donors, "schools": schools}
    frames |= read_sides(SIDES, given, folder, shares, options, summary)
    for side, end in (("projects", "target"), ("donors", "source")):
        if side in frames:
            summary.note_undescribed(gifts[end], frames[side]["id"], side)
    return summary.save(store, _batch(gifts, frames), replace)


def _read_main(
    source: Source, aliases: Aliases, mapping: Columns, options: ReadOptions | None, summary: Summary
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
    """The gifts, and what their table says about the projects."""
    table = read_table(source, options, expected_names(aliases, mapping))
    columns, frames = recognise_interactions(table, aliases, mapping), {}
    if inline := {role: columns[role] for role in INLINE_NAMES if role in columns}:
        rows = table.fullest_rows(columns["project"], inline.values())
        frames["projects"] = describe_projects(rows, {"id": columns["project"], **inline})
    others = other_columns(table, columns, [*GIFT_NAMES, *ENDS, "weight"], snake_case)
    gifts = _read_gifts(table, {role: columns[role] for role in GIFT_NAMES if role in columns} | others)
    summary.add_table(table, columns | others)
    return gifts, frames


def _read_gifts(table: InputTable, columns: Columns) -> pl.DataFrame:
    table = table.require([columns["donor"], columns["project"]])
    gifts = read_columns(table, columns, READERS).rename({"donor": "source", "project": "target"})
    if "amount" in columns:
        table.report(gifts["amount"].is_null(), "the gift was kept without an amount")
        table.report(gifts["amount"] < 0, "the amount is negative, and counts against the other gifts")
    if "at" in columns:
        table.report(gifts["at"].is_null(), "the gift was kept without a date")
    if "id" not in columns:
        return gifts.with_columns(id=_row_ids(gifts))
    if gifts["id"].has_nulls():
        unnamed = gifts["id"].is_null()
        ids = _row_ids(gifts.filter(unnamed).drop("id"))
        gifts = gifts.with_columns(gifts["id"].scatter(unnamed.arg_true(), ids))
    return without_repeats(table, gifts, ["id"], "the gift's id comes again, and its latest row was kept")


def _row_ids(gifts: pl.DataFrame) -> pl.Series:
    """Names each gift by its row, and by which repeat of that row it is.

    A dated gift is known without the further columns, so that an export with one more adds no gifts.
    """
    telling = [name for name in (*ENDS, "amount", "at") if name in gifts.columns]
    further = sorted(set(gifts.columns) - set(telling))
    named_by = telling if "at" in telling else [*telling, *further]
    parts = [as_text(gifts[name]) for name in named_by]
    parts = [(part.list.join(",") if part.dtype == pl.List else part).fill_null("") for part in parts]
    ids = pl.select(id=pl.concat_str(parts, separator="|"))
    suspect = may_repeat(ids, ["id"])
    if not suspect.any():
        return ids["id"]
    repeats = ids.filter(suspect).with_columns(row=suspect.arg_true())
    repeats = repeats.sort(*(gifts[name].filter(suspect) for name in further), "row")
    numbered = repeats.with_columns(number=pl.int_range(1, pl.len() + 1).over("id")).sort("row")
    later = numbered.filter(pl.col("number") > 1)
    return ids["id"].scatter(later["row"], later.select(pl.format("{}#{}", "id", "number")).to_series())


def _batch(gifts: pl.DataFrame, frames: Mapping[str, pl.DataFrame]) -> Batch:
    nodes, edges = {}, {DONATED_TO: EdgeRows(gifts, identity=("id",))}
    if (donors := frames.get("donors")) is not None:
        nodes["Donor"] = donors
    projects = frames.get("projects")
    if (schools := frames.get("schools")) is not None:
        if projects is None or "school" not in projects.columns:
            raise DataError("Schools give projects their place, so they need projects with a school column.")
        projects = projects.join(schools, left_on="school", right_on="id", how="left", suffix="_of_school")
    if projects is not None:
        nodes["Project"] = projects.drop("categories", strict=False)
        if "categories" in projects.columns:
            edges[IN_CATEGORY] = EdgeRows(memberships(projects, "categories"), complete_for=projects["id"])
    return Batch(
        nodes, edges, read_domain("donations"), frozenset(["Category"] if IN_CATEGORY in edges else [])
    )
