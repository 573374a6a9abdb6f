"""How well communities agree with groups that are known."""

from __future__ import annotations

import numpy as np
import polars as pl

from ..errors import DataError, NotFoundError
from ..model import Graph
from ..reporting import note

# The exact chance agreement is a sum of about nodes x groups terms.
EXACT_TERMS = 20_000_000
CHANCE_SHUFFLES = 5


def known_groups(graph: Graph, label: str, truth: str | pl.DataFrame) -> pl.DataFrame:
    """`id, known` from a property of the label, or from a frame's first two columns."""
    if isinstance(truth, str):
        properties = sorted(graph.node_table(label).schema)
        if truth not in properties:
            raise NotFoundError(f"{label} has no property '{truth}'. It has: {', '.join(properties)}.")
        nodes = graph.nodes(label, list(dict.fromkeys(["id", truth])))
        truth = nodes.select("id", known=nodes[truth])
    if truth.width < 2:
        raise DataError("Known groups need two columns: a node's id and its group.")
    ids, known = truth.get_columns()[:2]
    rows = pl.DataFrame({"id": ids.cast(pl.String), "known": known})
    if known.dtype == pl.List:
        rows = rows.explode("known", empty_as_null=False)
    rows = rows.drop_nulls().unique()
    if len(several := rows.filter(pl.col("id").is_duplicated())["id"]):
        raise DataError(f"{label} {several.min()} is in more than one known group. Give each node one.")
    return rows


def agreement(members: pl.DataFrame, known: pl.DataFrame) -> dict[str, float]:
    """AMI and the adjusted Rand index, over the nodes whose group is known."""
    from sklearn.metrics import adjusted_rand_score

    both = members.join(known, left_on="source", right_on="id").sort("source")
    if both.is_empty():
        raise DataError("None of the known groups' ids is a clustered node. The first column holds the ids.")
    if both.height < max(members.height, known.height):
        note(
            f"Compared {both.height:,} nodes: {members.height - both.height:,} have no known group, and "
            f"{known.height - both.height:,} known ids are not clustered nodes."
        )
    found, truth = (both[name].rank("dense").to_numpy().astype(np.int64) for name in ("target", "known"))
    ari = float(adjusted_rand_score(truth, found))
    return {"compared": both.height, "ami": adjusted_mutual_information(truth, found), "ari": ari}


def adjusted_mutual_information(truth: np.ndarray, found: np.ndarray) -> float:
    """scikit-learn's, unless its exact sum is out of reach: then chance is the mean of a few shuffles."""
    from sklearn.metrics import adjusted_mutual_info_score
    from sklearn.metrics import mutual_info_score as shared

    if len(truth) * int(min(truth.max(), found.max())) <= EXACT_TERMS:
        return float(adjusted_mutual_info_score(truth, found))
    random = np.random.RandomState(0)
    chance = np.mean([shared(truth, random.permutation(found)) for _ in range(CHANCE_SHUFFLES)])
    room = (shared(truth, truth) + shared(found, found)) / 2 - chance
    return float((shared(truth, found) - chance) / room) if room > 1e-9 else 1.0
