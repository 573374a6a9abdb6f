"""Finds the two kinds of term that add most to each offer, and the node that each of them came through."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .model import Model
from .products import Floats, Ints, Rows, entries, identity, strongest
from .terms import WALKS, Terms, reason_of, weighted_sum

KINDS = ("alike", "content", "likeness", "sequel", "peers", "kin", "popular")
NO_KIND = len(KINDS)
SLOTS = ("first", "second")
# The share of the allowed targets that may be called popular.
POPULAR_SHARE = 0.1


class Trace(NamedTuple):
    """For each offer, the node that a kind of reason came through, or -1, and a phrase for their likeness."""

    via: Ints
    phrase: Ints


def evidence_for(model: Model, terms: Terms, places: Ints, rows: Ints) -> dict[str, np.ndarray]:
    """For each slot: its `kind`, `via` and `phrase`, and whether the rating behind it was only `mild`.

    The first slot holds a personal reason, and is empty only for filler.
    """
    chosen = places + terms.candidates.shape[1] * np.arange(len(places))[:, None]
    targets = terms.candidates.take(chosen)
    values = {name: each.take(chosen) for name, each in terms.values.items()}
    shape = (NO_KIND + 1, *targets.shape)
    parts, vias, phrases = (
        np.zeros(shape, np.float32),
        np.full(shape, -1, np.int32),
        np.full(shape, -1, np.int32),
    )
    mild = np.zeros(shape, bool)
    for code, kind in enumerate(KINDS[:-1]):
        own = {name: each for name, each in values.items() if reason_of(name) == kind}
        if own and targets.size:
            part = weighted_sum(own, model.weights)
            wanted = np.where(part > 0, targets, -1)
            vias[code], phrases[code] = _trace(kind, model, terms.starts, own, wanted, rows)
            parts[code] = np.where(vias[code] >= 0, part, 0)
            if model.scale.liked_from > -np.inf:
                mild[code] = (
                    _strengths(kind, model, terms.starts, vias[code], targets) < model.scale.liked_strength
                )
    columns = {}
    for slot in SLOTS:
        if slot != SLOTS[0]:
            parts[KINDS.index("popular")] = _popularity(model, terms, chosen)
        kinds = np.where(parts.max(axis=0) > 0, parts.argmax(axis=0), NO_KIND)[None]
        np.put_along_axis(parts, kinds, 0, axis=0)
        columns[f"{slot} kind"] = kinds[0].astype(np.int8)
        for name, table in (("via", vias), ("phrase", phrases), ("mild", mild)):
            columns[f"{slot} {name}"] = np.take_along_axis(table, kinds, axis=0)[0]
    return columns


def _popularity(model: Model, terms: Terms, chosen: Ints) -> Floats:
    """For an offer that is popular, what that adds beyond what it adds to the average candidate."""
    popular = np.zeros(len(model.allowed), bool)
    popular[model.fallback[: max(int(POPULAR_SHARE * len(model.fallback)), 3)]] = True
    targets, present = terms.candidates.take(chosen), terms.candidates >= 0
    part = weighted_sum({name: terms.values[name] for name in model.traits}, model.weights)
    usual = np.sum(part, axis=1, where=present, dtype=float) / np.maximum(present.sum(axis=1), 1)
    is_popular = popular[targets] & (model.traits["popularity"][targets] > np.log(2.5))
    return is_popular * np.maximum(part.take(chosen) - usual[:, None], 1e-20)


def _trace(
    kind: str, model: Model, starts: dict[str, Rows], values: dict[str, Floats], wanted: Ints, rows: Ints
) -> Trace:
    if kind == "content":
        return _through_content(model, starts["profile"], wanted)
    nothing = np.full(wanted.shape, -1)
    if kind == "alike":
        return Trace(_through_history(model, starts["liked"], values, wanted), nothing)
    via = strongest(starts[WALKS[kind].start], model.links[WALKS[kind].link], wanted)
    if kind == "kin" and (content := model.catalogue.of_sources) is not None:
        sources = np.broadcast_to(rows[:, None], via.shape)[via >= 0]
        nothing[via >= 0] = content.common_ground(
            sources, via[via >= 0], np.array([*content.shares.values()])
        )
    return Trace(via, nothing)


def _through_history(model: Model, liked: Rows, values: dict[str, Floats], wanted: Ints) -> Ints:
    """The entry of the history that adds most along the link that adds most; a liked one if there is one."""
    by_link: dict[str, dict[str, Floats]] = {}
    for name, each in values.items():
        link = WALKS[name.removesuffix(" root")].link
        by_link.setdefault("alike" if link == "closest" else link, {})[name] = each
    parts = np.array([weighted_sum(each, model.weights) for each in by_link.values()])
    via, best = np.full(wanted.shape, -1), parts.argmax(axis=0)
    favourites = liked.keep(liked.values >= model.scale.liked_strength)
    tries = [
        (favourites, [best == place for place in range(len(parts))]),
        (favourites, parts > 0),
        (liked, parts > 0),
    ]
    for history, counted in tries:
        for link, counts in zip(by_link, counted, strict=True):
            if (open_ := (via < 0) & (wanted >= 0) & counts).any():
                via = np.where(open_, strongest(history, model.links[link], np.where(open_, wanted, -1)), via)
    return via


def _through_content(model: Model, profile: Rows, wanted: Ints) -> Trace:
    content, asked = model.catalogue.of_targets, wanted >= 0
    trace = Trace(np.full(wanted.shape, -1), np.full(wanted.shape, -1))
    if content is None or not asked.any():
        return trace
    own = profile.take(np.nonzero(asked)[0])
    history = own.table()
    strengths = np.zeros(history.shape, np.float32)
    strengths[history >= 0] = own.values
    weights = {name: max(model.weights[f"facet {name}"], 1e-3) for name in content.shares}
    likeness = weighted_sum(content.likeness(identity(wanted[asked], profile.width), history), weights)
    via = history[np.arange(len(history)), (likeness**2 * strengths).argmax(axis=1)]
    trace.phrase[asked] = content.common_ground(via, wanted[asked], np.array(list(weights.values())))
    trace.via[asked] = np.where(trace.phrase[asked] >= 0, via, -1)
    return trace


def _strengths(kind: str, model: Model, starts: dict[str, Rows], via: Ints, targets: Ints) -> Floats:
    """The strength of the rating that a reason speaks of."""
    if kind in ("peers", "kin"):
        votes = model.links["votes"]
        return entries(identity(via.ravel(), votes.height), votes, targets.reshape(-1, 1)).reshape(via.shape)
    return entries(identity(np.arange(len(via)), len(via)), starts["liked"], via)
