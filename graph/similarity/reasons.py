"""Says why two nodes are alike, in the score's own terms."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import polars as pl

from .facets.facet import Facet
from .settings import FacetSettings

SHOWN_FACETS, SHOWN_FEATURES = 3, 3
# Parts are shown more finely than scores, so that their sum is still the score.
PART_DECIMALS = 12
SCHEMA = {"facets": pl.List(pl.String), "parts": pl.List(pl.Float64), "why": pl.String}


def parts_of(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Facets x pairs of parts. Penalties are cut where they would take the score below 0."""
    parts = values * weights[:, None]
    if (penalties := weights < 0).any():
        gained, lost = parts[~penalties].sum(axis=0), -parts[penalties].sum(axis=0)
        parts[penalties] *= np.divide(gained, lost, out=np.ones_like(lost), where=lost > gained)
    return parts.round(PART_DECIMALS) + 0.0


def reasons(facets: Sequence[Facet], parts: np.ndarray, shared: np.ndarray) -> pl.DataFrame:
    count, pairs = parts.shape
    if not count or not pairs:
        return pl.DataFrame(schema=SCHEMA).clear(pairs)
    order = np.argsort(-parts, axis=0, kind="stable") if count > 1 else np.zeros((1, pairs), np.int64)
    ordered = np.take_along_axis(parts, order, axis=0)
    phrases = pl.concat([_phrases(facet, columns) for facet, columns in zip(facets, shared, strict=True)])
    penalties = sum(facet.weight < 0 for facet in facets)
    told = _telling_order(facets, parts, order)
    signs = np.sign(np.take_along_axis(parts, told, axis=0))
    shown = [(place, signs[place] > 0) for place in range(min(SHOWN_FACETS, count - penalties))]
    shown += [(place, signs[place] < 0) for place in range(count - penalties, count)]
    texts = [
        _gather(phrases, np.where(counts, told[place] * pairs + np.arange(pairs), -1))
        for place, counts in shown
    ]
    absent = (ordered == 0).T.ravel()
    names = pl.Series([facet.name for facet in facets])
    return pl.DataFrame(
        {
            "facets": _lists(names.gather(order.T.ravel()), absent, count),
            "parts": _lists(pl.Series(ordered.T.ravel()), absent, count),
            "why": _joined(texts, "; "),
        }
    )


def _telling_order(facets: Sequence[Facet], parts: np.ndarray, by_part: np.ndarray) -> np.ndarray:
    """What two nodes share themselves tells a reader more than their setting, or a number, does."""
    background = np.array([_is_background(facet.settings) for facet in facets])
    if not background.any():
        return by_part
    return np.argsort(-parts * np.where(background, 1e-6, 1)[:, None], axis=0, kind="stable")


def _is_background(settings: FacetSettings) -> bool:
    return settings.kind == "number" or (settings.kind == "text" and not settings.is_plain)


def shared_features(facet: Facet, columns: np.ndarray, heading: str = "") -> pl.Series:
    """For each pair, the names of its shared columns."""
    assert facet.names is not None
    first, *others = (_gather(facet.names, each) for each in columns)
    return _joined([heading + first.fill_null(""), *others], facet.separator)


def _phrases(facet: Facet, columns: np.ndarray) -> pl.Series:
    name = facet.name.replace("_", " ")
    if facet.weight < 0:
        phrase = f"less for {name}"
    elif facet.names is None:
        phrase = name if facet.settings.kind == "link" else f"similar {name}"
    else:
        return shared_features(facet, columns, f"{name}: ")
    return pl.repeat(phrase, columns.shape[1], eager=True)


def _gather(texts: pl.Series, places: np.ndarray) -> pl.Series:
    """Null for a place of -1."""
    place = pl.col("place")
    return texts.gather(pl.DataFrame({"place": places}).select(pl.when(place >= 0).then(place)).to_series())


def _joined(texts: list[pl.Series], separator: str) -> pl.Series:
    if len(texts) == 1:
        return texts[0].fill_null("")
    frame = pl.DataFrame({str(place): text for place, text in enumerate(texts)})
    return frame.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True)).to_series()


def _lists(values: pl.Series, absent: np.ndarray, width: int) -> pl.Series:
    if not absent.any():
        return values.reshape((-1, width)).arr.to_list()
    rows = pl.DataFrame({"pair": np.flatnonzero(~absent) // width, "value": values.filter(~absent)})
    lists = rows.set_sorted("pair").group_by("pair", maintain_order=True).agg("value")["value"]
    filled = ~absent.reshape(-1, width).all(axis=1)
    return _gather(lists, np.where(filled, np.cumsum(filled) - 1, -1)).fill_null([])
