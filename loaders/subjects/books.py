"""Makes one Literature node of all the ways in which a book is cited.

USES edges keep the citations as written, and the books are worked out from all of them at each load,
so neither the order of rows nor the order of loads matters.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import polars as pl

from .authors import Author
from .citations import Citation
from .text import folded

_SUBTITLE = re.compile(r":|, | [-–] ")
_SLIGHT_WORDS = re.compile(r"^(?:the|an?) | and(?= )")


class Books(NamedTuple):
    ids: pl.DataFrame  # citation, target
    books: pl.DataFrame  # id, name, isbn
    authors: pl.DataFrame  # id, name
    written_by: pl.DataFrame  # source, target


class _Key(NamedTuple):
    author: str
    main_title: str
    title: str


def identify_books(citations: Mapping[str, Citation]) -> Books:
    """The books behind these citations, which are keyed by their text."""
    ids = _book_ids(set(citations.values()))
    spellings: dict[str, list[Citation]] = defaultdict(list)
    for citation, id in ids.items():
        spellings[id].append(citation)
    fullest = {id: max(each, key=_fullness) for id, each in spellings.items()}
    credits = [(id, author.id, author.name) for id, book in fullest.items() for author in book.authors]
    credited = _frame(credits, "source", "target", "name")
    longest_name = pl.col("name").sort_by(pl.col("name").str.len_bytes(), "name").last()
    return Books(
        _frame(((text, ids[citation]) for text, citation in citations.items()), "citation", "target"),
        _frame(
            (
                (id, book.title or f"ISBN {id}", id if any(each.isbn for each in spellings[id]) else None)
                for id, book in fullest.items()
            ),
            *("id", "name", "isbn"),
        ),
        credited.group_by(id="target").agg(longest_name),
        credited.select("source", "target").unique(),
    )


def _book_ids(citations: set[Citation]) -> dict[Citation, str]:
    """The ISBN, or that of a citation with the same first author and title, or else those two."""
    keys = {citation: _key(citation) for citation in citations}
    isbns: dict[_Key, str] = {}
    titles: dict[tuple[str, str], set[_Key]] = defaultdict(set)
    for citation, key in keys.items():
        titles[key.author, key.main_title].add(key)
        if citation.isbn:
            isbns[key] = max(citation.isbn, isbns.get(key, ""))

    def id_of(key: _Key) -> str:
        if key in isbns:
            return isbns[key]
        # A title with and without its subtitle is one book, unless there are several subtitles.
        family = titles[key.author, key.main_title]
        short, *long = sorted(family, key=lambda each: len(each.title))
        if long and short.title == short.main_title and len({isbns.get(each, each) for each in long}) == 1:
            key = min(long)
            if isbn := isbns.get(key) or isbns.get(short):
                return isbn
        return f"{key.author}: {key.title}" if key.author else key.title

    return {citation: citation.isbn or id_of(key) for citation, key in keys.items()}


def _key(citation: Citation) -> _Key:
    main_title = _SUBTITLE.split(citation.title, maxsplit=1)[0]
    author = citation.authors[0].family if citation.authors else ""
    return _Key(author, *(_SLIGHT_WORDS.sub("", folded(each)) for each in (main_title, citation.title)))


def _fullness(citation: Citation) -> tuple[bool, int, int, str, tuple[Author, ...]]:
    named = sum(1 + bool(author.given) for author in citation.authors)
    return bool(citation.title), named, len(citation.title), citation.title, citation.authors


def _frame(rows: Iterable[tuple[str | None, ...]], *columns: str) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=dict.fromkeys(columns, pl.String), orient="row")
