"""Sets the terms' weights from the training data: hides some of it, and fits the weights that find it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...parallel import map_blocks, split
from .events import Events
from .model import Catalogue, Model, build
from .products import Floats, Rows, entries, identity
from .terms import priors, reason_of, terms_of, weighted_sum

SAMPLE = 3000
HIDDEN_SHARE = 0.2
NEW_SHARE = 0.05
# Stretches of the history, as shares of its interactions, each predicted from all that came before.
WINDOWS = ((0.9, 1.0), (0.95, 1.0), (0.8, 1.0), (0.7, 0.9), (0.6, 0.8), (0.5, 0.7))
EVENTS_IN_ALL_WINDOWS = 600_000
FEWEST_HIDDEN = 100
RIDGE = 2.0
RIDGE_OF_FASHIONS = 400.0
LEADING = 30

# Which targets could be offered between two times, given the interactions before the first.
Availability = Callable[[Events, float, float], np.ndarray]


class Trial(NamedTuple):
    known: Events
    hidden: Events
    allowed: np.ndarray


class Examples(NamedTuple):
    """Some sources' candidates: the terms' values (terms, sources, candidates), and which were hidden."""

    names: list[str]
    values: Floats
    present: np.ndarray
    found: np.ndarray


def fit(events: Events, catalogue: Catalogue, allowed: np.ndarray, available: Availability) -> Model:
    """The model of all the events. Where they are too few to tell, its weights are the priors."""
    weights = _fitted_weights(events, catalogue, available)
    model = build(events, catalogue, allowed)
    return model._replace(weights=priors(model) | weights)


def _fitted_weights(events: Events, catalogue: Catalogue, available: Availability) -> dict[str, float]:
    # When something was rated says little of when it was seen, so ratings are hidden at random.
    if events.is_timed and not events.opinions:
        blocks, prior = _gathered(_by_time(events, available), catalogue)
        if blocks:
            # Fashions move many sources at once, so these examples tell less than their number suggests.
            steady = [reason_of(name) in ("content", "kin") for name in prior]
            return _newton(blocks, prior, np.where(steady, 2 * RIDGE, RIDGE_OF_FASHIONS))
    blocks, prior = _gathered(_at_random(events, catalogue), catalogue)
    if not blocks:
        return {}
    # A second fit on the leading candidates alone suits the weights to the top of the list.
    first = _newton(blocks, prior, np.full(len(prior), RIDGE))
    return _newton([_leading(block, first) for block in blocks], first, np.full(len(prior), RIDGE))


def _gathered(trials: Iterator[Trial], catalogue: Catalogue) -> tuple[list[Examples], dict[str, float]]:
    """The trials' examples, if they are enough, and the priors of the terms that all of them have."""
    blocks, prior = [], {}
    for known, hidden, allowed in trials:
        if len(hidden.sources) >= FEWEST_HIDDEN:
            model = build(known, catalogue, allowed)
            blocks += [block for block in _examples(model, hidden) if block.found.size]
            prior = priors(model)
    if sum(block.found.sum() for block in blocks) < FEWEST_HIDDEN:
        return [], {}
    names = [name for name in blocks[0].names if all(name in block.names for block in blocks)]
    return [_with_only(block, names) for block in blocks], {name: prior.get(name, 0.0) for name in names}


def _with_only(block: Examples, names: list[str]) -> Examples:
    if block.names == names:
        return block
    return block._replace(names=names, values=block.values[[block.names.index(name) for name in names]])


def _leading(block: Examples, weights: dict[str, float]) -> Examples:
    scores = np.where(
        block.present, weighted_sum(dict(zip(block.names, block.values, strict=True)), weights), -np.inf
    )
    places = np.argsort(-scores, axis=1, kind="stable")[:, :LEADING]
    rows = np.flatnonzero(np.take_along_axis(block.found, places, axis=1).any(axis=1))[:, None]
    kept = (rows, places[rows[:, 0]])
    return Examples(block.names, block.values[:, *kept], block.present[kept], block.found[kept])


def _by_time(events: Events, available: Availability) -> Iterator[Trial]:
    for window in WINDOWS[: max(EVENTS_IN_ALL_WINDOWS // len(events.times), 1)]:
        start, end = np.nanquantile(events.times, window, method="lower")
        known = events.where(~(events.times >= start))
        hidden = events.where((events.times >= start) & (events.times <= end))
        yield Trial(known, hidden.pairs(), available(known, start, end))


def _at_random(events: Events, catalogue: Catalogue) -> Iterator[Trial]:
    """Hides a share of some sources' pairs. A few described nodes lose all of theirs, as if new."""
    pairs, random = events.pairs(), np.random.default_rng(0)
    degrees = np.bincount(pairs.sources, minlength=pairs.shape[0])
    sampled = np.zeros(len(degrees), bool)
    sampled[random.permutation(np.flatnonzero(degrees > 1))[:SAMPLE]] = True
    hide = sampled[pairs.sources] & (random.random(len(pairs.sources)) < HIDDEN_SHARE)
    if catalogue.of_sources is not None:
        hide |= (sampled & (random.random(len(sampled)) < NEW_SHARE))[pairs.sources]
    if catalogue.of_targets is not None and not pairs.opinions:
        hide |= sampled[pairs.sources] & (new := random.random(pairs.shape[1]) < NEW_SHARE)[pairs.targets]
        known = ~hide & ~new[pairs.targets]
    else:
        known = ~hide
    yield Trial(pairs.where(known), pairs.where(hide), np.ones(pairs.shape[1], bool))


def _examples(model: Model, hidden: Events) -> list[Examples]:
    hidden = hidden.where(~(hidden.weights < model.scale.liked_from) & model.allowed[hidden.targets])
    sources = np.unique(hidden.sources)
    if model.catalogue.of_sources is None:
        sources = sources[model.histories.liked.counts[sources] > 0]
    sources = np.sort(np.random.default_rng(0).permutation(sources)[:SAMPLE])
    return map_blocks(
        _block, (model, hidden.matrix(), sources), split(len(sources), 256), "Weighing the terms"
    )


def _block(shared: tuple[Model, Rows, np.ndarray], block: range) -> Examples:
    model, hidden, sources = shared
    rows = sources[block.start : block.stop]
    terms = terms_of(model, model.histories.take(rows), 1)
    found = entries(identity(rows, hidden.height), hidden, terms.candidates) > 0
    useful = found.any(axis=1)
    values = np.array([each[useful] for each in terms.values.values()], np.float32)
    return Examples(list(terms.values), values, terms.candidates[useful] >= 0, found[useful])


def _newton(blocks: list[Examples], priors: dict[str, float], ridge: Floats) -> dict[str, float]:
    """Maximises the likelihood of the hidden targets under a softmax, with a ridge towards the priors."""
    blocks, prior = [block for block in blocks if block.found.size], np.array(list(priors.values()))
    weights, step, best = prior, np.zeros_like(prior), np.inf
    for _ in range(20 if blocks else 0):
        tried = weights + step
        parts = map_blocks(_derivatives, (blocks, tried), split(len(blocks), 1), "Weighing the terms")
        losses, gradients, hessians = zip(*parts, strict=True)
        loss = sum(losses) + ridge @ np.square(tried - prior) / 2
        if not loss < best + 0.5:
            step /= 2
            continue
        weights, best, gradient = tried, loss, np.sum(gradients, axis=0) + ridge * (tried - prior)
        step = -np.linalg.solve(np.sum(hessians, axis=0) + np.diag(ridge), gradient)
        if -gradient @ step < 4:
            weights = weights + step
            break
    # Rounded, so that the last bits of a matrix product cannot change a list.
    return dict(zip(priors, weights.round(2).tolist(), strict=True))


def _derivatives(shared: tuple[list[Examples], Floats], block: range) -> tuple[float, Floats, Floats]:
    blocks, weights = shared
    _, values, present, found = blocks[block.start]
    flat = np.ascontiguousarray(values).reshape(len(values), -1)
    scores = np.where(present, (weights.astype(np.float32) @ flat).reshape(present.shape), -np.inf)
    scores -= scores.max(axis=1, keepdims=True)
    odds = np.exp(scores)
    totals = odds.sum(axis=1, keepdims=True)
    # A source counts by the root of its hidden targets, so that the busiest do not decide alone.
    counts = np.sqrt(found.sum(axis=1, keepdims=True), dtype=np.float32)
    wanted, expected = found / counts, odds * (counts / totals)
    loss = (counts * np.log(totals)).sum(dtype=float) - (scores[found] * wanted[found]).sum(dtype=float)
    means = np.einsum("tsc,sc->ts", values, expected) / np.sqrt(counts.T)
    spread = flat * np.sqrt(expected).ravel()
    hessian = (spread @ spread.T).astype(float) - means @ means.T
    return float(loss), (flat @ (expected - wanted).ravel()).astype(float), hessian
