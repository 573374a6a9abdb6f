"""Names each group by what sets its members apart."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ..similarity.matrices import column_counts, dimensions, per_entry, row_sums, with_values
from .groups import membership

if TYPE_CHECKING:
    from ..similarity.facets.facet import Facet
    from ..similarity.scorer import Scorer

TERMS = 3
CANDIDATES = 6
# Words name a group if the best of them describes this share of its members.
TELLING_SHARE = 0.25
# A term is left out if it is this much weaker than the first.
WEAKEST = 0.2
# A facet with no more values than this, such as a category, reads better than a list of neighbours.
FEW_VALUES = 100
TERM_SCHEMA = {
    **{"group": pl.Int64, "facet": pl.Int64, "term": pl.String},
    **{"strength": pl.Float64, "share": pl.Float64, "appeal": pl.Float64},
}
WORDS = -1


def suggest_names(scorer: Scorer, groups: np.ndarray, given: pl.Series) -> pl.Series:
    """A name for each group, unlike every other and every one in `given`.

    A single node, or a group with nothing of its own, is named after its first members.
    """
    found = [_terms(facet, place, groups) for place, facet in enumerate(scorer.facets) if _can_name(facet)]
    terms = _best_facet(pl.concat([pl.DataFrame(schema=TERM_SCHEMA), *found]))
    members = pl.DataFrame({"group": groups.astype(np.int64), "name": scorer.names})
    rows = (
        members.group_by("group")
        .agg(pl.col("name").head(TERMS))
        .join(terms, on="group", how="left")
        .sort("group")
        .select(terms=pl.coalesce("term", "name"))
    )
    return _distinct(rows["terms"], np.bincount(groups), given)


def _can_name(facet: Facet) -> bool:
    settings = facet.settings
    readable = settings.kind in ("text", "neighbours", "category", "vector")
    letters = getattr(settings, "tokens", None) == "characters"
    return readable and not letters and facet.weight > 0 and facet.matrix is not None


def _terms(facet: Facet, place: int, groups: np.ndarray) -> pl.DataFrame:
    assert facet.matrix is not None
    rows, columns, strength, share = _strongest(facet.matrix, groups)
    wanted, repeats = np.unique(columns, return_inverse=True)
    is_text = facet.settings.kind == "text"
    terms = {
        "group": rows,
        "facet": np.full(len(rows), WORDS if is_text else place),
        "term": pl.Series(facet.feature_names(wanted), dtype=pl.String).gather(repeats),
        "strength": strength,
        "share": share,
        "appeal": np.full(len(rows), 4.0 if dimensions(facet.matrix)[1] <= FEW_VALUES else 1.0),
    }
    return pl.DataFrame(terms, schema=TERM_SCHEMA).filter(pl.col("term").str.len_chars() > 0)


def _strongest(matrix: csr_array, groups: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each group's best features: group, column, strength, and the share of members that have it.

    Strength is that share times the log of how much more the feature weighs in the group than overall.
    """
    sizes, weights = np.bincount(groups), np.abs(matrix.data)
    weights /= per_entry(matrix, np.maximum(row_sums(matrix, weights), 1e-300))
    overall = np.bincount(matrix.indices, weights, len(column_counts(matrix))) / len(groups)
    # The real part counts members and the imaginary part adds weights, in one pass.
    sums = csr_array(membership(groups) @ with_values(matrix, weights.astype(np.float32) * 1j + 1))
    shared = np.flatnonzero((sums.data.real > 1) & (sums.data.imag > 0))
    rows = np.searchsorted(sums.indptr, shared, side="right") - 1
    columns, means = sums.indices[shared], sums.data[shared] / sizes[rows]
    # The small bonus lets a group that is the whole label be named by what its members share.
    strength = np.round(means.real * (np.log(means.imag / overall[columns]) + 0.01), 5)
    best = _top_entries(rows, strength)
    return rows[best], columns[best], strength[best], means.real[best]


def _top_entries(rows: np.ndarray, strength: np.ndarray) -> np.ndarray:
    entries = pl.DataFrame({"row": rows, "strength": strength}).with_row_index()
    ranked = pl.col("index").top_k_by(["strength", "index"], CANDIDATES, reverse=[False, True])
    best = entries.filter(pl.col("strength") > 0).group_by("row").agg(ranked)
    return np.sort(best.explode("index")["index"].to_numpy())


def _best_facet(terms: pl.DataFrame) -> pl.DataFrame:
    """Each group's terms, best first, from one facet: words where they are telling."""
    strength = pl.col("strength")
    return (
        terms.group_by("group", "facet", "term")
        .agg(strength.sum().round(5), pl.col("share", "appeal").max())
        .sort("group", "facet", -strength, pl.col("term").str.len_chars(), "term")
        .group_by("group", "facet")
        .agg(
            pl.col("term").filter(strength >= WEAKEST * strength.first()),
            telling=(pl.col("facet").first() == WORDS) & (pl.col("share").max() >= TELLING_SHARE),
            merit=strength.first() * pl.col("appeal").first(),
        )
        .sort("telling", "merit", "facet", descending=[True, True, False])
        .unique("group", keep="first")
        .select("group", "term")
    )


def _distinct(terms: pl.Series, sizes: np.ndarray, given: pl.Series) -> pl.Series:
    """Where names would be the same, the larger group keeps it; others take one more term, or a number."""
    names = terms.list.head(TERMS).list.join(", ").to_list()
    longer = terms.list.head(TERMS + 1).list.join(", ").to_list()
    taken, repeats = set(given.drop_nulls()), Counter[str]()
    for group in np.argsort(-sizes, kind="stable").tolist():
        name = names[group] if names[group] not in taken else longer[group]
        while name in taken:
            repeats[names[group]] += 1
            name = f"{names[group]} ({repeats[names[group]] + 1})"
        taken.add(name)
        names[group] = name
    return pl.Series(names, dtype=pl.String)
