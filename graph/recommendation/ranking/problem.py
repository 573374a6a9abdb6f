"""One question put to a graph: which targets to offer the sources of one kind of edge, in one direction."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ...model import EdgeKind, Graph
from ...reporting import task
from ...similarity.choice import choose_settings
from ...similarity.matrices import positions
from ...similarity.presets import preset_names
from ...similarity.scorer import Scorer
from ...similarity.settings import ScoreSettings
from ..interactions import interactions
from .availability import Lifetimes
from .cache import cached
from .content import Content
from .events import Events
from .model import Catalogue, Model
from .rules import Lifetime, Rules, rules_for
from .weighing import fit


@dataclass(frozen=True)
class Problem:
    graph: Graph
    kind: EdgeKind
    # Offers the edges' sources to their targets: people for a thing.
    reverse: bool = False
    include_closed: bool = False
    # Options of the score, for comparing the things.
    scoring: Mapping[str, Any] = field(default_factory=dict)

    @property
    def source_label(self) -> str:
        return self.kind.target if self.reverse else self.kind.source

    @property
    def target_label(self) -> str:
        return self.kind.source if self.reverse else self.kind.target

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.graph, self.kind)

    @cached_property
    def sources(self) -> pl.DataFrame:
        return self.graph.nodes(self.source_label, ["id", "name"]).sort("id")

    @cached_property
    def targets(self) -> pl.DataFrame:
        return self.graph.nodes(self.target_label, ["id", "name"]).sort("id")

    @cached_property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes.read(
            self.graph, self.target_label, Lifetime() if self.reverse else self.rules.lifetime
        )

    @cached_property
    def catalogue(self) -> Catalogue:
        labels = {self.source_label, self.target_label}
        content = {label: self.content(label, self.settings(label)) for label in labels}
        ends = (content[self.target_label], content[self.source_label])
        return Catalogue(*ends, self.lifetimes.opens, reflexive=len(labels) == 1)

    def settings(self, label: str) -> ScoreSettings:
        """How a label's nodes are compared: as asked, else by all that describes them."""
        scoring = dict(self.scoring) if label == self.kind.target else {}
        if scoring.keys() & {"preset", "metric", "config"}:
            return choose_settings(self.graph, label, **scoring)
        if label not in self.graph.domain.get("presets", {}):
            scoring["preset"] = "everything"
        elif "content" in preset_names(self.graph, label):
            scoring["preset"] = "content"
        return choose_settings(self._descriptions, label, afresh=True, **scoring)

    def content(self, label: str, settings: ScoreSettings) -> Content | None:
        return Content.of(Scorer(self._descriptions, label, settings).facets)

    @cached_property
    def _descriptions(self) -> Graph:
        """The graph without the interactions, which reach the ranker as events alone."""
        others = {kind: table for kind, table in self.graph.edge_tables.items() if kind != self.kind}
        return replace(self.graph, edge_tables=others)

    def events(self, rows: pl.DataFrame | None = None) -> Events:
        """The graph's interactions, or these rows of the same form."""
        rows = interactions(self.graph, self.kind) if rows is None else rows
        near, far = ("target", "source") if self.reverse else ("source", "target")
        weights, times = (
            rows[name].cast(pl.Float64).to_numpy() if name in rows.columns else np.full(rows.height, np.nan)
            for name in ("weight", "at")
        )
        return Events.ordered(
            positions(self.sources["id"], rows[near]),
            positions(self.targets["id"], rows[far]),
            np.where(np.isfinite(weights), weights, np.nan),
            times,
            (self.sources.height, self.targets.height),
            self.rules.weights == "opinion",
        )

    def open_now(self, events: Events) -> np.ndarray:
        return np.ones(self.targets.height, bool) if self.include_closed else self.lifetimes.now(events)

    def fitted(self, events: Events, allowed: np.ndarray) -> Model:
        with task("Fitting the ranker"):
            return fit(events, self.catalogue, allowed, self.lifetimes.during)

    @cached_property
    def model(self) -> Model:
        def compute() -> Model:
            events = self.events()
            return self.fitted(events, self.open_now(events))

        asked = self.settings(self.kind.target).model_dump(mode="json") if self.scoring else None
        return cached(self.graph, self.kind, [self.reverse, self.include_closed, asked], compute)
