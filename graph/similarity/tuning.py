"""Learns facet weights from pairs that are known to be alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logsumexp

from ..errors import DataError, SettingsError
from ..model import Readable
from ..reporting import task
from .choice import choose_settings
from .evaluation import partners_of, ranking_quality, without_giveaways
from .matrices import per_entry
from .scorer import Scorer
from .settings import ScoreSettings

FOLDS, RIVALS, MOST_NODES = 5, 200, 5000
# The loss is (1 - p^SOFTNESS) / SOFTNESS. Unlike -log p it is bounded, so hopeless pairs cannot steer it.
SOFTNESS = 0.3
# The starting weights are scaled to this sum, and departures from them cost PULL each, squared.
START_SUM, PULL = 35.0, 0.08


@dataclass(frozen=True)
class Tuning:
    """`before` and `after` are NDCG@k; `after` is cross-validated. Without a gain, the weights stay."""

    settings: ScoreSettings
    weights: pl.DataFrame
    before: float
    after: float


class Contests(NamedTuple):
    """Facet values of each node with its rivals, and with each of its partners."""

    rivals: np.ndarray  # nodes x RIVALS x facets
    no_rival: np.ndarray  # -inf in the places that hold none
    partners: np.ndarray  # pairs x facets
    node_of_pair: np.ndarray


def tune(source: Readable, label: str, pairs: pl.DataFrame, **scoring: Any) -> Tuning:
    """Fits the weights of the facets that are switched on, so that each node's partners beat its rivals."""
    graph = source.read()
    settings = choose_settings(graph, label, **scoring)
    scorer = Scorer(graph, label, without_giveaways(graph, settings))
    if len(scorer.facets) < 2:
        raise SettingsError("There is nothing to weigh: fewer than two facets of these settings have data.")
    partners = partners_of(scorer, pairs)
    rows, folds = _folds(partners)
    contests = _contests(scorer, partners, rows)
    start = START_SUM * scorer.weights
    held_out = np.zeros(len(rows))
    with task("Cross-validating", FOLDS) as progress:
        for fold in np.unique(folds):
            fitted = scorer.reweighted(_fit(contests, folds != fold, start))
            held_out[folds == fold] = ranking_quality(fitted, partners, rows[folds == fold])["ndcg"]
            progress.advance()
    before, after = float(ranking_quality(scorer, partners, rows)["ndcg"].to_numpy().mean()), held_out.mean()
    best = scorer.reweighted(_fit(contests, folds >= 0, start)) if after > before else scorer
    names = [facet.name for facet in scorer.facets]
    weights = pl.DataFrame({"facet": names, "before": scorer.weights, "after": best.weights})
    return Tuning(_with_shares(settings, dict(zip(names, best.weights, strict=True))), weights, before, after)


def _folds(partners: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Nodes that have a partner, and their folds. Nodes joined by pairs share a fold, as do their pairs."""
    random = np.random.default_rng(0)
    rows = np.flatnonzero(np.diff(partners.indptr))
    rows = np.sort(random.permutation(rows)[:MOST_NODES])
    _, groups, sizes = np.unique(
        connected_components(partners)[1][rows], return_inverse=True, return_counts=True
    )
    if len(sizes) < 2:
        raise DataError("Cross-validation needs at least two groups of pairs that have no node in common.")
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(FOLDS)
    for group in np.lexsort((random.random(len(sizes)), -sizes)):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return rows, fold_of[groups]


def _contests(scorer: Scorer, partners: csr_array, rows: np.ndarray) -> Contests:
    # Rivals are chosen with penalties ignored, or the fit would never see what a penalty is for.
    near = scorer.reweighted(scorer.weights.clip(1e-9)).top_k(RIVALS, rows)
    nodes = per_entry(near, np.arange(len(rows)))
    places = np.arange(near.nnz) - near.indptr[nodes]
    rivals = np.zeros((len(rows), RIVALS + 1, len(scorer.facets)), np.float32)
    no_rival = np.full(rivals.shape[:2], -np.inf)
    no_rival[:, RIVALS] = 0  # Stands for the nodes that share nothing.
    if near.nnz:
        rivals[nodes, places] = scorer.values(rows[nodes], near.indices)[0].T
        no_rival[nodes, places] = np.where(partners[rows[nodes], near.indices] > 0, -np.inf, 0)
    own = partners[rows]
    node_of_pair = per_entry(own, np.arange(len(rows)))
    return Contests(rivals, no_rival, scorer.values(rows[node_of_pair], own.indices)[0].T, node_of_pair)


def _fit(contests: Contests, training: np.ndarray, start: np.ndarray) -> np.ndarray:
    rivals, no_rival, partners, nodes = contests
    counts_for = training[nodes] / np.bincount(nodes)[nodes]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        strengths = rivals @ weights.astype(np.float32) + no_rival
        field = np.asarray(logsumexp(strengths, axis=1))
        typical = np.einsum("nr,nrf->nf", np.exp(strengths - field[:, None]).astype(np.float32), rivals)
        wins = expit(partners @ weights - field[nodes])
        slope = -(counts_for * wins**SOFTNESS * (1 - wins)) @ (partners - typical[nodes])
        moved = weights - start
        return counts_for @ (1 - wins**SOFTNESS) / SOFTNESS + PULL * moved @ moved, slope + 2 * PULL * moved

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    return fitted if fitted.max() > 0 else start


def _with_shares(settings: ScoreSettings, shares: dict[str, float]) -> ScoreSettings:
    """The settings with new weights, on the old scale, so that facets left out of the fit keep their part."""
    scale = sum(max(settings.facets[name].weight, 0) for name in shares)
    values = settings.model_dump()
    for name, share in shares.items():
        values["facets"][name]["weight"] = float(f"{share * scale:.4g}")
    return ScoreSettings.parse(values)
