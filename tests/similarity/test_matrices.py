import numpy as np
import polars as pl
from simgraph.graph.similarity import matrices


def test_positions_are_exact_where_they_are_first_guessed_from_hashes(monkeypatch):
    monkeypatch.setattr(matrices, "GUESSES_AT_ONCE", 30_000)
    count = matrices.MANY_IDS + 1
    numbers = np.random.default_rng(0).integers(count + 5000, size=2 * count)
    ids, values = (
        "a rather long id, number " + pl.Series(each).cast(pl.String) for each in (np.arange(count), numbers)
    )
    found = matrices.positions(ids, values.extend_constant(None, 1))
    assert np.array_equal(found, [*np.where(numbers < count, numbers, -1), -1])
