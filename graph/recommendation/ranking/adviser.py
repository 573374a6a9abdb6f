"""Turns a model's offers into rows with ids, names and reasons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ...model import Graph
from ...similarity.choice import choose_settings
from ...similarity.scorer import Scorer
from .campaign import capped_offers
from .events import Events, Histories
from .evidence import KINDS, SLOTS
from .model import Catalogue, Model, build
from .offers import offers
from .problem import Problem
from .products import Ints, Rows
from .reasons import Wording
from .rules import Rules, sequence_for
from .sequence import Curriculum
from .terms import priors

# How many neighbours of each liked node count, where there are no interactions.
LIKENESS = 200


@dataclass(frozen=True)
class Adviser:
    model: Model
    target_ids: pl.Series
    wording: Wording
    curriculum: Curriculum | None
    # Where the model rests on a label's score, this says what two nodes share.
    scorer: Scorer | None = None

    @classmethod
    def of(cls, problem: Problem) -> Adviser:
        targets = problem.targets
        wording = Wording(problem.rules, problem.reverse, problem.sources["name"], targets["name"])
        # In reverse a history is a thing's people, or a teacher's subjects: nothing was completed.
        curriculum = (
            None if problem.reverse else _curriculum(problem.graph, problem.target_label, targets["id"])
        )
        return cls(problem.model, targets["id"], wording, curriculum)

    @classmethod
    def by_likeness(
        cls, graph: Graph, label: str, liked: Ints, k: int, scoring: Mapping[str, Any]
    ) -> Adviser:
        """For a label without interactions. `liked` are the rows that histories may hold, in order."""
        scorer = Scorer(graph, label, choose_settings(graph, label, **scoring))
        count, none = len(scorer.ids), np.zeros(0, np.int32)
        events = Events(none, none, np.zeros(0), np.zeros(0), (0, count), opinions=False)
        model = build(events, Catalogue(None, None, np.full(count, np.nan)), np.ones(count, bool))
        closest = Rows.from_scipy(scorer.top_k(max(LIKENESS, k), liked))
        counts = np.zeros(count, int)
        counts[liked] = closest.counts
        links = {"likeness": Rows.from_counts(counts, closest.columns, closest.values, count)}
        if (curriculum := _curriculum(graph, label, scorer.ids)) is not None:
            links["sequel"] = curriculum.sequels()
        sequence = sequence_for(graph, label)
        rules = Rules(history="liked" if sequence is None else sequence.history)
        wording = Wording(rules, False, scorer.names, scorer.names)
        return cls(
            model._replace(links=links, weights=priors(model)), scorer.ids, wording, curriculum, scorer
        )

    def lists(
        self,
        histories: Histories,
        sources: pl.Series,
        k: int,
        cap: int | None = None,
        scheduler: str | None = None,
    ) -> pl.DataFrame:
        """`source, target, name, score, rank, why`, where `sources` names each history."""
        if self.curriculum is not None:
            histories = histories._replace(barred=self.curriculum.closed_to(histories.liked))
        if cap is None:
            found = offers(self.model, histories, k, scheduler=scheduler)
        else:
            found = capped_offers(self.model, histories, min(k, len(self.target_ids)), cap, scheduler)
        owners, targets = found["source"].to_numpy(), found["target"]
        why = self._reasons(found)
        if self.curriculum is not None:
            why = why + self.curriculum.still_missing(histories.liked, found)
        firsts = np.searchsorted(owners, np.arange(len(sources)))
        return pl.DataFrame(
            {
                "source": sources.gather(owners),
                "target": self.target_ids.gather(targets),
                "name": self.wording.target_names.gather(targets),
                "score": found["score"],
                "rank": np.arange(1, len(owners) + 1) - firsts[owners],
                "why": why,
            }
        )

    def _reasons(self, found: pl.DataFrame) -> pl.Series:
        if self.scorer is None:
            return self.wording.lines(self.model, found)
        # An offer has one reason by likeness at most, so each has a phrase of its own.
        alike = {slot: pl.col(f"{slot} kind") == KINDS.index("likeness") for slot in SLOTS}
        via = pl.coalesce(*(pl.when(alike[slot]).then(f"{slot} via") for slot in SLOTS), "target")
        phrases = self.scorer.describe(found.select(via).to_series().to_numpy(), found["target"].to_numpy())
        own = (
            pl.when(alike[slot]).then(pl.int_range(pl.len())).otherwise(-1).alias(f"{slot} phrase")
            for slot in SLOTS
        )
        return self.wording.lines(self.model, found.with_columns(own), phrases["why"])


def _curriculum(graph: Graph, label: str, ids: pl.Series) -> Curriculum | None:
    sequence = sequence_for(graph, label)
    return None if sequence is None else Curriculum(graph, label, sequence, ids)
