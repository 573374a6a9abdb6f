"""Everything that the ranker's terms read, as plain arrays that can be cached or sent to a worker."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .content import Content
from .events import ERAS, Events, Histories, Scale, ages, era_of
from .links import DAY, NEIGHBOURS, co_occurrence, regression, sampled, sittings
from .products import Floats, Ints, Rows, pruned

TREND_HALF_LIVES = {"short": 0.05, "long": 0.25}
# How many of a target's sources, and of a feature's nodes, a search goes through.
AUDIENCE = 300
HOLDERS = 1500


class Catalogue(NamedTuple):
    """What is known of the nodes apart from the interactions."""

    of_targets: Content | None
    of_sources: Content | None
    # When each target appeared, or NaN.
    opened: Floats
    # Sources and targets are the same nodes, and none is offered to itself.
    reflexive: bool = False


class Model(NamedTuple):
    histories: Histories
    scale: Scale
    links: dict[str, Rows]
    # A number for each target, the same for every source.
    traits: dict[str, Floats]
    allowed: np.ndarray
    # The allowed targets, the most popular of late first.
    fallback: Ints
    catalogue: Catalogue
    # Where these say nothing of a term, it has its prior weight.
    weights: dict[str, float]


def build(events: Events, catalogue: Catalogue, allowed: np.ndarray) -> Model:
    """A model with prior weights."""
    pairs = events.pairs()
    scale = Scale.of(pairs)
    age = ages(pairs.times, pairs.times) if pairs.is_timed else None
    histories = Histories.of(pairs, scale, age)
    links = _links(pairs, histories.liked, allowed) if len(pairs.sources) else {}
    traits = _traits(pairs, histories.liked, links)
    heat = traits["popularity"]
    if age is not None:
        traits |= _trends(pairs, age, catalogue.opened)
        links["sitting"] = sittings(pairs, allowed)
        if pairs.opinions:
            by_era = Rows.summed(era_of(age), pairs.targets, histories.liked.values, (ERAS, len(allowed)))
            links["era"] = pruned(by_era.scaled(columns=allowed), HOLDERS)
        else:
            heat = traits["trend short"] + (heat - traits["age"]) / 100
    if (content := catalogue.of_sources) is not None and "votes" in links:
        links["kin"] = _kin(content, links["votes"])
    traits = {name: values.astype(np.float32) for name, values in traits.items()}
    order = np.argsort(-heat, kind="stable").astype(np.int32)
    return narrowed(Model(histories, scale, links, traits, allowed, order, catalogue, {}), allowed)


def narrowed(model: Model, allowed: np.ndarray) -> Model:
    """The model, offering only those of its targets that are `allowed`."""
    allowed, links = model.allowed & allowed, dict(model.links)
    fallback = model.fallback[allowed[model.fallback]]
    if (content := model.catalogue.of_targets) is not None:
        preference = np.zeros(len(allowed))
        preference[fallback] = (1 + np.arange(len(fallback))) ** -0.01
        links["holders"] = content.holders(preference, HOLDERS)
    return model._replace(allowed=allowed, fallback=fallback, links=links)


def with_newcomer(model: Model, described: Content | None) -> Model:
    """The model with one more source, which has no history. `described` has it as its last row."""

    def longer(rows: Rows) -> Rows:
        return Rows.stack([rows, Rows.empty(1, rows.width)])

    liked, recent, eras, rows, _ = model.histories
    histories = Histories(longer(liked), longer(recent), longer(eras), np.arange(len(rows) + 1))
    links = dict(model.links)
    if "votes" in links:
        links["votes"], links["audience"] = (
            longer(links["votes"]),
            links["audience"]._replace(width=len(rows) + 1),
        )
        if described is not None:
            links["kin"] = _kin(described, links["votes"])
    return model._replace(
        histories=histories, links=links, catalogue=model.catalogue._replace(of_sources=described)
    )


def _kin(sources: Content, votes: Rows) -> Rows:
    return sources.holders(np.minimum(votes.counts, 20) ** 0.05, AUDIENCE)


def _links(pairs: Events, liked: Rows, allowed: np.ndarray) -> dict[str, Rows]:
    alike = co_occurrence(liked.scaled(), allowed)
    degrees = np.maximum(np.bincount(liked.columns, minlength=liked.width), 1)
    audience = liked.scaled(rows=np.maximum(liked.counts, 1) ** -0.5, columns=degrees**-0.5).transposed()
    links = {
        "alike": alike,
        "closest": alike.with_values(alike.values**2),
        "back": pruned(alike, NEIGHBOURS // 2).transposed().scaled(columns=allowed),
        "audience": sampled(audience, AUDIENCE),
        "votes": sampled(liked.scaled(columns=allowed), HOLDERS),
        "regression": regression(liked, allowed, damping=0.5),
        "regression seen": regression(pairs.matrix(), allowed, damping=0) if pairs.opinions else None,
    }
    return {name: matrix for name, matrix in links.items() if matrix is not None}


def _traits(pairs: Events, liked: Rows, links: dict[str, Rows]) -> dict[str, Floats]:
    degrees = np.bincount(pairs.targets, minlength=liked.width)
    popularity = np.log1p(degrees)
    traits = {"popularity": popularity, "popularity squared": popularity**2 / 10, "untried": degrees == 0}
    if pairs.opinions and len(liked.values):
        traits["quality"] = (liked.column_sums() + 5 * liked.values.mean()) / (degrees + 5)
    if "alike" in links:
        # High where the target's audience also has much else in common, which inflates the walks.
        traits["reach"] = np.log(links["alike"].row_sums() / np.maximum(degrees, 1) ** 0.7 + 1e-2)
    return traits


def _trends(pairs: Events, age: Floats, opened: Floats) -> dict[str, Floats]:
    # A rush of newcomers to one target says little about what those who return will choose.
    joined = np.full(pairs.shape[0], np.inf)
    np.fmin.at(joined, pairs.sources, pairs.times)
    returned = pairs.times > joined[pairs.sources] + DAY
    traits = {}
    for span, half_life in TREND_HALF_LIVES.items():
        for name, counted in (("trend", 1), ("regulars", returned)):
            heat = np.bincount(pairs.targets, counted * 0.5 ** (age / half_life), len(opened))
            traits[f"{name} {span}"] = np.log(heat + 0.3)
    first = np.where(np.isnan(opened), 0, ages(opened, pairs.times))
    np.maximum.at(first, pairs.targets, age)
    return {**traits, "age": np.log(first + 0.02)}
