"""Lists for many sources at once, in which no target appears more often than a cap."""

from __future__ import annotations

import numpy as np
import polars as pl
from numba import njit

from .events import Histories
from .evidence import NO_KIND, SLOTS
from .model import Model, narrowed
from .offers import offers
from .products import Ints, Rows

# Each round ranks the targets that still have room, for the sources that still have room.
ROUNDS = 6
DEPTH = 3


def capped_offers(
    model: Model, histories: Histories, k: int, cap: int, scheduler: str | None
) -> pl.DataFrame:
    """Like `offers`. Every source's first choice comes before anyone's second; then the higher score wins."""
    wants, room = np.full(len(histories.rows), k), np.where(model.allowed, cap, 0)
    kept = offers(model, histories.take(np.arange(0)), k)
    for _ in range(ROUNDS):
        waiting = np.flatnonzero(wants)
        if not len(waiting) or not room.any():
            break
        asked = _without(histories, kept).take(waiting)
        listed = offers(narrowed(model, room > 0), asked, max(DEPTH * k, 30), scheduler=scheduler)
        listed = listed.with_columns(source=waiting[listed["source"].to_numpy()].astype(np.int32))
        choice = pl.int_range(pl.len()).over("source")
        listed = listed.sort(choice, -pl.col("score"), "source")
        granted = np.zeros(listed.height, bool)
        _grant(listed["source"].to_numpy(), listed["target"].to_numpy(), wants, room, granted)
        kept = pl.concat([kept, listed.filter(granted)])
        if not granted.any():
            break
    filler = _filler(model, _without(histories, kept), wants, room)
    kept = pl.concat([kept, filler], how="diagonal_relaxed")
    # Filler has no score of its own, and takes the lowest.
    kept = kept.with_columns(pl.col("score").fill_null(pl.col("score").min()))
    return kept.sort("source", -pl.col("score"), maintain_order=True)


def _without(histories: Histories, given: pl.DataFrame) -> Histories:
    shape = (histories.liked.height, histories.liked.width)
    rows = Rows.summed(given["source"].to_numpy(), given["target"].to_numpy(), np.ones(given.height), shape)
    return histories._replace(barred=rows if histories.barred is None else histories.barred.beside(rows))


def _filler(model: Model, histories: Histories, wants: Ints, room: Ints) -> pl.DataFrame:
    """Deals the room that is left, in order of popularity, to the lists that are still short."""
    pairs = np.empty((2, min(wants.sum(), room.sum())), np.int32)
    order = model.fallback[room[model.fallback] > 0]
    count = _deal(histories.unwanted(model.catalogue.reflexive), order, wants, room, pairs)
    blank = {"kind": NO_KIND, "via": -1, "phrase": -1, "mild": False}
    return pl.DataFrame({"source": pairs[0, :count], "target": pairs[1, :count]}).with_columns(
        pl.lit(value).alias(f"{slot} {name}") for slot in SLOTS for name, value in blank.items()
    )


@njit(cache=True, nogil=True)
def _grant(sources: Ints, targets: Ints, wants: Ints, room: Ints, granted: np.ndarray) -> None:
    for row in range(len(sources)):
        if wants[sources[row]] > 0 and room[targets[row]] > 0:
            wants[sources[row]] -= 1
            room[targets[row]] -= 1
            granted[row] = True


@njit(cache=True, nogil=True)
def _deal(unwanted: Rows, order: Ints, wants: Ints, room: Ints, pairs: Ints) -> int:
    barred_for = np.full(len(room), -1, np.int32)
    count, first = 0, 0
    for source in range(len(wants)):
        for entry in range(unwanted.starts[source], unwanted.starts[source + 1]):
            barred_for[unwanted.columns[entry]] = source
        while first < len(order) and room[order[first]] == 0:
            first += 1
        for target in order[first:]:
            if wants[source] == 0:
                break
            if room[target] > 0 and barred_for[target] != source:
                wants[source] -= 1
                room[target] -= 1
                pairs[0, count], pairs[1, count] = source, target
                count += 1
    return count
