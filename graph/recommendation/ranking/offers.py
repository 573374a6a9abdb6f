"""Each source's best targets, and what their reasons rest on."""

from __future__ import annotations

import numpy as np
import polars as pl

from ...parallel import map_blocks, split
from .events import Histories
from .evidence import evidence_for
from .model import Model
from .terms import terms_of, weighted_sum

BLOCK = 512
DECIMALS = 6
PLACE_BITS = 24


def offers(
    model: Model, histories: Histories, k: int, explained: bool = True, scheduler: str | None = None
) -> pl.DataFrame:
    """`source` (a row of `histories`), `target` and `score`, best first, with the columns of the evidence."""
    k = max(min(k, len(model.allowed)), 1)
    blocks = split(len(histories.rows), max(BLOCK * 100 // max(k, 100), 1)) or [range(0)]
    shared = (model, histories, k, explained)
    return pl.concat(
        map(pl.DataFrame, map_blocks(_offer, shared, blocks, "Recommending", scheduler=scheduler))
    )


def _offer(shared: tuple[Model, Histories, int, bool], block: range) -> dict[str, np.ndarray]:
    model, histories, k, explained = shared
    terms = terms_of(model, histories.take(np.arange(block.start, block.stop)), k)
    units = np.rint(weighted_sum(terms.values, model.weights).astype(float) * 10**DECIMALS).astype(np.int64)
    # Candidates stand in order of id, so a key that ends in the place breaks ties by id.
    keys = np.where(terms.candidates >= 0, -units, 1 << 38) << PLACE_BITS | np.arange(units.shape[1])
    places = np.sort(keys, axis=1)[:, :k] & (1 << PLACE_BITS) - 1
    targets = np.take_along_axis(terms.candidates, places, axis=1)
    columns = {
        "source": np.broadcast_to(np.arange(block.start, block.stop, dtype=np.int32)[:, None], targets.shape),
        "target": targets,
        "score": np.take_along_axis(units, places, axis=1) / 10**DECIMALS,
    }
    if explained:
        columns |= evidence_for(model, terms, places, histories.rows[block.start : block.stop])
    offered = targets >= 0
    return {name: column[offered] for name, column in columns.items()}
