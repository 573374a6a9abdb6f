"""Recognises tables in which somebody rated, or gave to, something: who, what, how much and when."""

from __future__ import annotations

from collections.abc import Mapping

from .columns import Aliases, Columns, recognise
from .tables import InputTable
from .tables.cells import without_missing
from .tables.times import looks_like_times


def with_ids(*nouns: str) -> tuple[str, ...]:
    """`user id` before `user`: a table that has both keeps the name in the second."""
    return (*(f"{noun} id" for noun in nouns), *nouns)


USER = with_ids("user", "customer", "reviewer", "reader", "member", "person", "visitor", "uživatel", "uid")
ITEM = (*with_ids("movie", "item", "product", "book", "film", "song", "track", "game"), "isbn", "asin", "iid")
RATING = ("rating", "ratings", "stars", "score", "book rating", "user rating", "overall", "hodnocení")
DONOR = (*with_ids("donor", "backer", "supporter", "contributor", "funder", "giver", "dárce"), "donor acctid")
PROJECT = with_ids("project", "campaign", "grant", "cause", "projekt")
AMOUNT = ("amount", "donation amount", "gift amount", "amount usd", "donation total", "sum", "částka")
TIME = (
    *("timestamp", "at", "date", "datetime", "time", "unix time", "ts", "when", "datum", "čas"),
    *("donation received date", "donation timestamp", "donation date", "gift date", "donated at"),
    *("rated at", "rating date", "date rated", "review date", "unix review time", "created at", "created"),
)
TRIAL_ROWS = 100
QUANTITY = r"^[-+\p{Sc}]*\d[\d\s.,]*\D{0,4}$"


def recognise_interactions(table: InputTable, aliases: Aliases, mapping: Mapping[str, str] | None) -> Columns:
    """The first four roles of `aliases` are who, what, how much and when; the last two may be absent.

    Where names do not tell, the third and fourth columns are judged by what they hold.
    """
    who, what, how_much, when = list(aliases)[:4]
    columns = recognise(table, aliases, mapping, required=(who, what), positions=(who, what))
    for position, name in enumerate(table.columns[2:4], 3):
        trial = without_missing(table.head(TRIAL_ROWS).text(name)).drop_nulls()
        if name in columns.values() or trial.is_empty() or name.lower().endswith(("id", "sequence")):
            continue
        if looks_like_times(trial):
            columns.setdefault(when, name)
        elif 2 * trial.str.contains(QUANTITY).sum() >= len(trial):
            is_time = position == 4 and not table.has_header and when not in columns
            columns.setdefault(when if is_time else how_much, name)
    return columns
