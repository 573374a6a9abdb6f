"""Names each group by what sets its members apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from ..similarity.facets.facet import Facet, facets_of
from ..similarity.scorer import Scorer
from ..similarity.settings import Embedding, Text
from .terms import strongest_features

TERMS = 3
# A name takes no further term past this many characters, nor one this much weaker than its first.
LONGEST, WEAKEST = 70, 0.12
# Words name a group if one of them describes this share of its members.
TELLING_SHARE = 0.25
# Titles say what a thing is; the rest of a text also holds filler and boilerplate.
TITLE_APPEAL = 2.0
# A facet with few values, such as a category, reads better than a list of neighbours.
FEW_VALUES, FEW_VALUES_APPEAL = 100, 4.0
# Neighbours that are known only by an id are the last resort.
ID_APPEAL = 0.01
# Words that begin with this many equal letters say the same thing.
SAME_WORD = 6
# Every text facet counts as this one.
WORDS = -1
FILLER = """
able advanced applied april basic basics course courses create december describe elementary explain february
fundamentals general http https independent intermediate intro introduction introductory january july june
learn namely need needs new november october org please selected september someone special student students
topic topics understand understanding www
"""
TERM_SCHEMA = {
    **dict.fromkeys(("group", "facet"), pl.Int64),
    **dict.fromkeys(("term", "key"), pl.String),
    **dict.fromkeys(("share", "strength"), pl.Float64),
}


def suggest_names(scorer: Scorer, groups: np.ndarray, given: pl.Series) -> pl.Series:
    """A name for each group, unlike every other and every one in `given`.

    A single node, or a group with nothing of its own, is named after its best-described members.
    """
    found = [_terms(facet, place, appeal, groups) for facet, place, appeal in _sources(scorer)]
    terms = _from_best_facet(pl.concat([pl.DataFrame(schema=TERM_SCHEMA), *found]))
    described = sum((np.diff(facet.matrix.indptr) for facet in scorer.facets), np.zeros(len(groups), int))
    members = pl.DataFrame({"group": groups.astype(np.int64), "name": scorer.names})
    rows = (
        members[np.argsort(-described, kind="stable")]
        .group_by("group")
        .agg(pl.col("name").head(TERMS))
        .join(terms, on="group", how="left")
        .sort("group")
        .select(terms=pl.coalesce("term", "name"), example=pl.col("name").list.first())
    )
    names = [_joined(terms) for terms in rows["terms"].list.head(TERMS).to_list()]
    return _distinct(names, rows["example"].to_list(), np.bincount(groups), set(given.drop_nulls()))


def _sources(scorer: Scorer) -> Iterator[tuple[Facet, int, float]]:
    """The facets that can name a group, each with its number and its appeal."""
    texts: list[str] = []
    for place, facet in enumerate(scorer.facets):
        if facet.weight > 0:
            texts += facet.settings.properties if isinstance(facet.settings, Text | Embedding) else ()
        if facet.weight <= 0 or facet.names is None:
            continue
        if facet.settings.kind == "text":
            yield facet, WORDS, 1.0
        elif not _are_ids(facet.names):
            few = len(facet.names) <= min(FEW_VALUES, len(scorer.ids))
            yield facet, place, FEW_VALUES_APPEAL if few else 1.0
        elif _are_ids(scorer.names):
            yield facet, place, ID_APPEAL
    if texts:
        title = next((text for text in texts if "name" in text.split("|")), "name")
        for facet in facets_of(scorer.nodes, {"titles": Text(properties=(title,))}):
            yield facet, WORDS, TITLE_APPEAL


def _are_ids(names: pl.Series) -> bool:
    """Whether most are one word with a digit in it."""
    return 2 * names.str.contains(r"^\S*\d\S*$").sum() > len(names)


def _terms(facet: Facet, place: int, appeal: float, groups: np.ndarray) -> pl.DataFrame:
    assert facet.names is not None
    features, term = strongest_features(facet.matrix, groups), pl.col("term")
    terms = features.with_columns(term=facet.names.gather(features["column"]), facet=pl.lit(place))
    if place == WORDS:
        scrap = term.str.contains("^[a-z]{1,2}$") & pl.lit(appeal != TITLE_APPEAL)
        terms = terms.filter(~term.is_in(FILLER.split()), ~scrap)
    terms = terms.with_columns(
        pl.col("strength") * appeal, key=term.str.head(SAME_WORD) if place == WORDS else term
    )
    return terms.select(pl.col(name).cast(dtype) for name, dtype in TERM_SCHEMA.items()).drop_nulls()


def _from_best_facet(terms: pl.DataFrame) -> pl.DataFrame:
    """Each group's terms, best first, from one facet: words where they are telling."""
    strength = pl.col("strength")
    return (
        terms.sort(-strength, "term")
        .group_by("group", "facet", "key")
        .agg(pl.col("term").first(), strength.sum().round(5), pl.col("share").max())
        .filter(strength >= WEAKEST * strength.max().over("group", "facet"))
        .sort(-strength, "term")
        .group_by("group", "facet")
        .agg("term", strength.max(), pl.col("share").max())
        .with_columns(telling=(pl.col("facet") == WORDS) & (pl.col("share") >= TELLING_SHARE))
        .sort("telling", "strength", "facet", descending=[True, True, False])
        .unique("group", keep="first")
        .select("group", "term")
    )


def _joined(terms: list[str]) -> str:
    separator = " / " if any("," in term for term in terms) else ", "
    while len(terms) > 1 and len(separator.join(terms)) > LONGEST:
        terms = terms[:-1]
    return separator.join(terms)


def _distinct(names: list[str], examples: list[str], sizes: np.ndarray, taken: set[str]) -> pl.Series:
    """Where names would be the same, the larger group keeps it; others add a member, or else a number."""
    repeats = Counter[str]()
    for group in np.argsort(-sizes, kind="stable").tolist():
        name = plain = names[group]
        if name in taken and examples[group] not in plain:
            name = f"{plain} (with {examples[group]})"
        while name in taken:
            repeats[plain] += 1
            name = f"{plain} ({repeats[plain] + 1})"
        taken.add(name)
        names[group] = name
    return pl.Series(names, dtype=pl.String)
