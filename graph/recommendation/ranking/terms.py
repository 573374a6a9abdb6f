"""The ranker's named terms, for the candidates of a block of sources. A score is their weighted sum."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .content import Content
from .events import Histories
from .model import Model
from .products import Floats, Ints, Rows, entries, identity, largest, pruned

PEERS = 100
# The second hop starts from this many of the first hop's targets.
ONWARD = 30
PROFILE_ENTRIES = 30
PROFILE_FEATURES = 20
CONTENT_PRIOR = 6.0


class Walk(NamedTuple):
    """Goes from a source to `start` nodes, then along one of the model's links to the targets.

    It makes two terms, x and its square root, where x is its value over the source's largest.
    """

    start: str
    link: str
    # The kind of reason that it gives.
    reason: str
    priors: tuple[float, float] = (0.0, 0.0)


WALKS = {
    "alike": Walk("liked", "alike", "alike", (0.5, 1.5)),
    "alike of late": Walk("recent", "alike", "alike", (0.5, 0.5)),
    "closest": Walk("liked", "closest", "alike"),
    "back": Walk("liked", "back", "alike"),
    "second hop": Walk("onward", "alike", "alike"),
    "regression": Walk("liked", "regression", "alike", (0.5, 0.5)),
    "regression seen": Walk("seen", "regression seen", "alike"),
    "regression mixed": Walk("liked", "regression seen", "alike"),
    "sitting": Walk("seen", "sitting", "alike"),
    "peers": Walk("peers", "votes", "peers", (0.5, 1.0)),
    "kin": Walk("kin", "votes", "kin", (2.0, 1.0)),
    "era": Walk("eras", "era", "popular"),
    "likeness": Walk("liked", "likeness", "likeness", (3.0, 0.0)),
    "sequel": Walk("liked", "sequel", "sequel", (1.0, 0.0)),
}
# The walks that name candidates, and how many each.
NOMINEES = {"alike": 70, "peers": 70, "regression": 100, "kin": 60, "likeness": 100, "sequel": 100}
CONTENT_NOMINEES = 80
TRAIT_PRIORS = {
    "popularity": 0.1,
    "trend short": 0.3,
    "trend long": 0.1,
    "regulars short": 0.15,
    "regulars long": 0.15,
    "quality": 1.0,
}


class Terms(NamedTuple):
    # A row of targets for each source, in order of id, padded with -1.
    candidates: Ints
    values: dict[str, Floats]
    starts: dict[str, Rows]


def priors(model: Model) -> dict[str, float]:
    weights = dict(TRAIT_PRIORS)
    for name, walk in WALKS.items():
        weights[name], weights[f"{name} root"] = walk.priors
    if (content := model.catalogue.of_targets) is not None:
        weights |= {f"facet {name}": CONTENT_PRIOR * share for name, share in content.shares.items()}
    return weights


def weighted_sum(values: dict[str, Floats], weights: dict[str, float]) -> Floats:
    """Term by term, and not as a matrix product, whose rounding would depend on the block's shape."""
    total = np.zeros_like(next(iter(values.values())))
    for name, each in values.items():
        if weight := weights.get(name):
            total += np.float32(weight) * each
    return total


def reason_of(term: str) -> str:
    """The kind of reason that a term gives."""
    if term.startswith("facet"):
        return "content"
    walk = WALKS.get(term.removesuffix(" root").removesuffix(" alone"))
    return "popular" if walk is None else walk.reason


def terms_of(model: Model, histories: Histories, k: int) -> Terms:
    """At least k candidates for each source, if there are that many that it may be offered."""
    starts = starts_of(model, histories)
    named = _nominees(model, starts, histories.unwanted(model.catalogue.reflexive), k)
    if "alike" in named:
        starts["onward"] = pruned(named["alike"], ONWARD)
    candidates = _union(list(named.values()))
    values = {name: trait.take(candidates) for name, trait in model.traits.items()}
    for name, walk in _walks(model, starts).items():
        raw = entries(starts[walk.start], model.links[walk.link], candidates)
        raw /= np.maximum(np.abs(raw).max(axis=1, keepdims=True, initial=0), 1e-20)
        values[name], values[f"{name} root"] = raw, np.sqrt(np.maximum(raw, 0))
    # Descriptions count for more where there are no interactions to go by.
    if "kin" in values:
        values["kin alone"] = values["kin root"] * (histories.liked.counts == 0)[:, None]
    if (content := model.catalogue.of_targets) is not None:
        likeness = content.likeness(starts["profile"], candidates)
        values |= {f"facet {name}": each for name, each in likeness.items()}
        overall = sum(share * likeness[name] for name, share in content.shares.items())
        values["facets alone"] = values["untried"] * overall
    return Terms(candidates, values, starts)


def starts_of(model: Model, histories: Histories) -> dict[str, Rows]:
    """The nodes that each source's walks start from, with their weights."""
    liked = histories.liked
    seen = liked.with_values(np.ones_like(liked.values))
    starts = {"liked": liked.scaled(), "seen": seen, "eras": histories.eras}
    if "age" in model.traits:
        starts["recent"] = histories.recent.scaled()
    if model.catalogue.of_targets is not None:
        profile = pruned(liked.with_values(liked.values + 2 * histories.recent.values), PROFILE_ENTRIES)
        starts["profile"] = profile.scaled(rows=1 / np.maximum(profile.row_sums(), 1e-20))
    own = identity(histories.rows, model.histories.liked.height)
    if "audience" in model.links:
        peers = largest(starts["liked"], model.links["audience"], PEERS, own)
        starts["peers"] = peers.with_values(peers.values * np.sqrt(peers.values))
    if (content := model.catalogue.of_sources) is not None and "kin" in model.links:
        kin = largest(_main_features(own, content), model.links["kin"], PEERS, own)
        starts["kin"] = kin.with_values(kin.values**3)
    return starts


def _walks(model: Model, starts: dict[str, Rows]) -> dict[str, Walk]:
    return {name: walk for name, walk in WALKS.items() if walk.link in model.links and walk.start in starts}


def _nominees(model: Model, starts: dict[str, Rows], unwanted: Rows, k: int) -> dict[str, Rows]:
    def best(left: Rows, link: str, count: int) -> Rows:
        return largest(left, model.links[link], max(k, count), unwanted, scale)

    scale = model.allowed.astype(np.float32)
    named = {
        name: best(starts[walk.start], walk.link, NOMINEES[name])
        for name, walk in _walks(model, starts).items()
        if name in NOMINEES
    }
    if (content := model.catalogue.of_targets) is not None:
        named["content"] = best(_main_features(starts["profile"], content), "holders", CONTENT_NOMINEES)
    named["popular"] = most_popular(model.fallback, unwanted, max(k, 60 if "age" in model.traits else 20))
    return named


def _main_features(nodes: Rows, content: Content) -> Rows:
    return largest(nodes, content.features, PROFILE_FEATURES, scale=content.feature_shares)


def most_popular(order: Ints, met: Rows, k: int) -> Rows:
    """For each row, the first k of `order` that it has not met."""
    counts = np.minimum(met.counts + k, len(order))
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    leading = Rows.from_counts(counts, order[places], len(order) - places, met.width)
    return largest(identity(np.arange(met.height), met.height), leading, k, met)


def _union(parts: list[Rows]) -> Ints:
    # As an unsigned number -1 is the largest, so the padding sorts to the end.
    table = np.sort(np.hstack([part.table() for part in parts]).view(np.uint32), axis=1)
    table[:, 1:][table[:, 1:] == table[:, :-1]] = np.iinfo(np.uint32).max
    table = np.sort(table, axis=1).view(np.int32)
    return np.ascontiguousarray(table[:, : (table >= 0).sum(axis=1).max(initial=0)])
