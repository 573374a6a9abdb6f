"""Facets over text: TF-IDF of words, or of runs of characters."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from ...parallel import split
from ..kernel.measures import measured
from ..matrices import per_entry, positions, sparse_from, with_values
from ..settings import Text
from .context import by_topic, pooled
from .features import Features, Nodes, by_rarity
from .words import WORD, folded, is_czech, suited_tokens, terms_of

RUN = 4
TEXTS_AT_ONCE = 20_000


def texts_of(nodes: Nodes, properties: Sequence[str]) -> pl.Series:
    """Each node's text; empty where it has none. A name that only repeats the id is no text."""
    frame = nodes.properties([name for choice in properties for name in choice.split("|")])

    def text(name: str) -> pl.Expr:
        column = pl.col(name)
        if frame.schema[name] == pl.List:
            column = column.cast(pl.List(pl.String)).list.join(" ")
        return pl.when(column.cast(pl.String) != pl.col("id")).then(column.cast(pl.String))

    choices = [[text(name) for name in choice.split("|") if name in frame.columns] for choice in properties]
    parts = [pl.coalesce(choice) for choice in choices if choice]
    if not parts:
        return pl.repeat("", len(nodes), eager=True)
    return frame.select(
        pl.concat_str(parts, separator="\n", ignore_nulls=True).str.normalize("NFC")
    ).to_series()


def text_features(nodes: Nodes, settings: Text) -> Features | None:
    if (key := (settings.properties, settings.tokens)) not in nodes.built:
        nodes.built[key] = _counts(texts_of(nodes, settings.properties), settings.tokens)
    counts, _, names = nodes.built[key]
    if not counts.nnz:
        return None
    if settings.measure == "jaccard":
        return Features(with_values(counts, np.ones(counts.nnz)), "jaccard", names)
    matrix = by_rarity(with_values(counts, 1 + np.log(counts.data)))
    if settings.is_plain:
        return Features(matrix, "cosine", names)
    unit = measured(matrix, "cosine").matrix
    if settings.topics:
        return Features(by_topic(unit, settings.topics), "cosine")
    return Features(pooled(unit, nodes, settings), "cosine", names)


def _counts(texts: pl.Series, tokens: str) -> Features:
    texts = texts.str.to_lowercase()
    by_word, words = _word_counts(texts)
    if not by_word.nnz:
        return Features(by_word, "cosine")
    if tokens == "characters":
        return Features(csr_array(by_word @ _runs_in(words)).sorted_indices(), "cosine")
    czech = is_czech(texts)
    tokens = suited_tokens(czech.filter(texts != "")) if tokens == "auto" else tokens
    counts, names = _term_counts(by_word, words, czech.to_numpy(), tokens)
    counts.sort_indices()
    return Features(counts, "cosine", lambda: names)


def _word_counts(texts: pl.Series) -> tuple[csr_array, pl.Series]:
    """How often each text has each word. Texts go in batches, as a list of all their words would be huge."""
    batches = []
    for rows in split(len(texts), TEXTS_AT_ONCE):
        found = texts[rows.start : rows.stop].str.extract_all(WORD)
        written = found.explode(empty_as_null=True).drop_nulls()
        words = written.unique().sort()
        places = np.repeat(np.arange(len(rows)), found.list.len().to_numpy())
        counts = sparse_from(
            places, positions(words, written), np.ones(len(written)), (len(rows), len(words))
        )
        batches.append((counts, words))
    every_word = pl.concat(words for _, words in batches).unique().sort()
    widened = [
        csr_array(
            (each.data, positions(every_word, words)[each.indices], each.indptr),
            (len(each.indptr) - 1, len(every_word)),
        )
        for each, words in batches
    ]
    return csr_array(vstack(widened, format="csr")), every_word


def _term_counts(
    by_word: csr_array, words: pl.Series, czech: np.ndarray, tokens: str
) -> tuple[csr_array, pl.Series]:
    """Counts by term, and for each term the word that most often stands for it."""
    # A word of a Czech text gets a second column, since its term may differ.
    columns = by_word.indices + len(words) * per_entry(by_word, czech)
    uses = np.bincount(columns, minlength=2 * len(words))
    used = (
        pl.DataFrame({"word": pl.concat([words, words]), "uses": uses})
        .with_row_index("column")
        .filter(uses > 0)
    )
    languages = {
        False: used.filter(pl.col("column") < len(words)),
        True: used.filter(pl.col("column") >= len(words)),
    }
    used = pl.concat(
        each.with_columns(term=terms_of(each["word"], tokens, key)) for key, each in languages.items()
    )
    used = used.drop_nulls("term")
    terms = used.sort("term", "uses", "word", descending=[False, True, False]).unique(
        "term", keep="first", maintain_order=True
    )
    shape = (2 * len(words), terms.height)
    to_terms = sparse_from(
        used["column"].to_numpy(), positions(terms["term"], used["term"]), np.ones(used.height), shape
    )
    return csr_array(
        csr_array((by_word.data, columns, by_word.indptr), (len(czech), shape[0])) @ to_terms
    ), terms["word"]


def _runs_in(words: pl.Series) -> csr_array:
    """For each word, its runs of a few characters, its two ends included."""
    padded = (
        words.to_frame("word").with_row_index("row").with_columns(padded=" " + folded(pl.col("word")) + " ")
    )
    starts = pl.int_ranges((pl.col("padded").str.len_chars().cast(pl.Int64) - RUN + 1).clip(1))
    runs = (
        padded.with_columns(start=starts)
        .explode("start", empty_as_null=True)
        .with_columns(run=pl.col("padded").str.slice("start", RUN))
    )
    known = runs["run"].unique().sort()
    return sparse_from(
        runs["row"].to_numpy(), positions(known, runs["run"]), np.ones(runs.height), (len(words), len(known))
    )
