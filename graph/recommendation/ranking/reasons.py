"""Puts an offer's evidence into one line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import polars as pl

from .evidence import KINDS, SLOTS
from .model import Model
from .rules import Rules

# {} stands for the node that the reason came through. People are not named to one another.
FOR_PEOPLE = {
    "alike": "because you {verb} {}",
    "content": "because you {verb} {}",
    "likeness": "because you {verb} {}",
    "sequel": "builds on {}",
    "peers": "{people} with a history like yours {verb} it",
    "kin": "{people} like you {verb} it",
    "popular": "popular{lately}",
}
FOR_THINGS = {
    **FOR_PEOPLE,
    "alike": "has a history like that of {}, who {verb} it",
    "content": "resembles {}, who {verb} it",
    "peers": "{verb} {}, which has {people} in common with this one",
    "kin": "{verb} {}, which is similar",
    "popular": "active{lately}",
}
THROUGH_SOURCES = [KINDS.index("peers"), KINDS.index("kin")]


class Wording(NamedTuple):
    rules: Rules
    reverse: bool
    source_names: pl.Series
    target_names: pl.Series

    def lines(self, model: Model, offers: pl.DataFrame, phrases: pl.Series | None = None) -> pl.Series:
        """`phrases` stand in for those of the targets' content."""
        contents = (model.catalogue.of_targets, model.catalogue.of_sources)
        lists = [pl.Series(dtype=pl.String) if content is None else content.phrases for content in contents]
        lists[0] = lists[0] if phrases is None else phrases
        first, second = (self._parts(model, offers, slot, lists) for slot in SLOTS)
        repeated = (pl.col("first via") == pl.col("second via")) & pl.all_horizontal(
            pl.col("first kind", "second kind") <= KINDS.index("sequel")
        )
        # Two reasons through one node are said as one, with the phrase of whichever has one.
        once = offers.select(repeated).to_series()
        if once.any():
            second = [part.set(once, None) for part in second[:3]] + second[3:]
        parts = {str(place): part for place, part in enumerate([*first, *second])}
        return pl.DataFrame(parts).select(why=pl.concat_str(pl.all(), ignore_nulls=True)).to_series()

    def _parts(
        self, model: Model, offers: pl.DataFrame, slot: str, lists: list[pl.Series]
    ) -> list[pl.Series]:
        """The words before the node's name, the name, the words after it, and what is shared."""
        kinds, via = offers[f"{slot} kind"].to_numpy(), offers[f"{slot} via"].to_numpy()
        templates = [text.partition("{}") for text in self._templates(model, slot)]
        codes = 2 * kinds.astype(np.int32) + offers[f"{slot} mild"].to_numpy()
        before, gap, after = (pl.Series(texts) for texts in zip(*templates, strict=True))
        of_sources = np.isin(kinds, THROUGH_SOURCES)
        names = _one_line(
            pl.concat([self.target_names, self.source_names]) if self.reverse else self.target_names
        )
        named = np.where((gap != "").to_numpy()[codes], via + of_sources * len(self.target_names), -1)
        phrase = offers[f"{slot} phrase"].to_numpy()
        shared = np.where(phrase >= 0, phrase + of_sources * len(lists[0]), -1)
        phrases = " (" + _one_line(pl.concat([each.alias("") for each in lists])) + ")"
        return [before.gather(codes), gathered(names, named), after.gather(codes), gathered(phrases, shared)]

    def _templates(self, model: Model, slot: str) -> list[str]:
        """For each kind, and for none, a text with the usual verb and one with the mild verb."""
        lately = " now" if "age" in model.traits and self.rules.weights != "opinion" else ""
        texts, is_first = FOR_THINGS if self.reverse else FOR_PEOPLE, slot == SLOTS[0]
        if not is_first and not self.reverse:
            texts = texts | {"alike": "you also {verb} {}", "content": "you also {verb} {}"}
        lines = [("" if is_first else "; ") + texts[kind] for kind in KINDS]
        lines.append(
            f"filler: not based on {'this one' if self.reverse else 'your history'}" if is_first else ""
        )
        return [
            line.format("{}", verb=verb, people=self.rules.people, lately=lately)
            for line in lines
            for verb in (self.rules.history, self.rules.mild)
        ]


def gathered(texts: pl.Series, places: np.ndarray) -> pl.Series:
    """Null for a place of -1."""
    return texts.extend_constant(None, 1).gather(np.where(places < 0, len(texts), places))


def _one_line(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s*[\r\n]\s*", " ")
