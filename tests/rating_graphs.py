"""Made-up ratings, and graphs in memory that hold them."""

import numpy as np
import polars as pl
from simgraph.graph import EdgeKind, Graph

RATED = EdgeKind("Reader", "GAVE", "Book")


def frame(rows):
    columns = ["source", "target", "weight", "at"][: len(rows[0])]
    return pl.DataFrame(rows, columns, orient="row")


def graph_of(rows, readers=None, books=None, edges=None):
    def nodes(end, given):
        return (rows.select(id=pl.col(end).unique()) if given is None else given).with_columns(name="id")

    labels = {"Reader": nodes("source", readers), "Book": nodes("target", books)}
    return Graph().with_tables(labels, {RATED: rows, **(edges or {})})


def planted(users=150, items=60, share=0.5, noise=0.3, seed=0):
    """Offsets and two factors, plus noise. Returns training and test rows."""
    random = np.random.default_rng(seed)
    truth = 3 + random.normal(0, 0.5, (users, 1)) + random.normal(0, 0.5, items)
    truth += random.normal(0, 0.7, (users, 2)) @ random.normal(0, 0.7, (2, items))
    user, item = np.nonzero(random.random((users, items)) < share)
    values = random.normal(truth[user, item], noise)
    rows = pl.DataFrame({"source": user.astype(str), "target": item.astype(str), "weight": values})
    held = random.random(rows.height) < 0.2
    return rows.filter(~held), rows.filter(held)


def rmse(predicted, test):
    return float(np.sqrt(((predicted["rating"] - test["weight"]) ** 2).mean()))
