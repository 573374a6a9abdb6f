"""Carries communities' ids, and the names that users gave them, from one run to the next."""

from __future__ import annotations

import numpy as np
import polars as pl

from ..model import Clustering
from ..reporting import note
from ..similarity.matrices import positions

NAMES_LISTED = 5


def identify(
    label: str, ids: pl.Series, groups: np.ndarray, earlier: Clustering | None
) -> tuple[pl.DataFrame, int]:
    """`id` and `given_name` for each group in order, and the highest number that the label has used.

    New communities are numbered by falling size, after every earlier one, so no id changes its meaning.
    """
    sizes = np.bincount(groups)
    rows = pl.DataFrame({"group": np.argsort(-sizes, kind="stable")})
    if earlier is None:
        used, rows = 0, rows.with_columns(id=pl.lit(None, pl.String), given_name=pl.lit(None, pl.String))
    else:
        used = _numbers_used(earlier)
        rows = rows.join(_heirs(ids, groups, earlier), on="group", how="left", maintain_order="left")
    fresh = pl.lit(f"{label}-") + (pl.col("id").is_null().cum_sum().cast(pl.Int64) + used).cast(pl.String)
    identified = rows.with_columns(pl.col("id").fill_null(fresh)).sort("group").drop("group")
    return identified, used + rows["id"].null_count()


def _numbers_used(earlier: Clustering) -> int:
    numbers = earlier.communities.read(["id"])["id"].str.extract(r"-(\d+)$").cast(pl.Int64, strict=False)
    return int(numbers.fill_null(0).to_numpy().max(initial=earlier.settings.get("numbers_used", 0)))


def _heirs(ids: pl.Series, groups: np.ndarray, earlier: Clustering) -> pl.DataFrame:
    """A group inherits from a community that gave it over half of its members; of several, the most."""
    members = earlier.members.read(["source", "target"])
    rows = positions(ids, members["source"])
    moves = pl.DataFrame({"id": members["target"].filter(rows >= 0), "group": groups[rows[rows >= 0]]})
    given = earlier.communities.read().filter(pl.col("name").ne_missing(pl.col("suggested_name")))
    heirs = (
        moves.group_by("id", pl.col("group").cast(pl.Int64))
        .len()
        .filter(2 * pl.col("len") > pl.col("len").sum().over("id"))
        .join(given.select("id", given_name="name"), on="id", how="left")
        .sort(-pl.col("len").cast(pl.Int64), pl.col("given_name").is_null(), "id")
        .unique("group", keep="first")
    )
    if lost := given.join(heirs, on="id", how="anti")["name"].sort().to_list():
        more = f" and {len(lost) - NAMES_LISTED} more" if len(lost) > NAMES_LISTED else ""
        note(f"Split up or absorbed, so these names are gone: {'; '.join(lost[:NAMES_LISTED])}{more}.")
    return heirs.drop("len")
