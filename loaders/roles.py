"""The usual names of the columns that tables of ratings, gifts and edges have in common."""

from __future__ import annotations


def with_ids(*nouns: str) -> tuple[str, ...]:
    """`user id` before `user`: a table that has both keeps the name in the second."""
    return (*(f"{noun} id" for noun in nouns), *nouns)


USER = with_ids("user", "customer", "reviewer", "reader", "member", "person", "visitor", "uživatel", "uid")
ITEM = (*with_ids("movie", "item", "product", "book", "film", "song", "track", "game"), "isbn", "asin", "iid")
RATING = ("rating", "ratings", "stars", "score", "book rating", "user rating", "overall", "hodnocení")
DONOR = with_ids("donor", "backer", "supporter", "contributor", "funder", "giver", "dárce")
PROJECT = with_ids("project", "campaign", "grant", "cause", "projekt")
AMOUNT = ("amount", "donation amount", "gift amount", "amount usd", "donation total", "sum", "částka")
TIME = (
    *("timestamp", "at", "time", "date", "datetime", "unix time", "ts", "when", "datum", "čas"),
    *("donation received date", "donation timestamp", "donation date", "gift date", "donated at"),
    *("rated at", "rating date", "date rated", "review date", "unix review time", "created at", "created"),
)
