import numpy as np
import polars as pl
import pytest
from simgraph import graph, loaders

TWINS = pl.DataFrame({"a": [f"S{n}" for n in range(0, 80, 2)], "b": [f"S{n}" for n in range(1, 80, 2)]})


@pytest.fixture
def misleading(store):
    """Made-up twins that share a book and ban each other, among names that mislead."""
    random = np.random.default_rng(0)
    words = ["algebra", "biology", "ciphers", "design", "ecology", "finance", "graphs", "history"]
    columns = {
        "code": [f"S{n}" for n in range(80)],
        "name": [" ".join(random.choice(words, 2, replace=False)) for _ in range(80)],
        "literature": [f"Author A: Volume {n // 2}" for n in range(80)],
        "exclusions": [f"S{n ^ 1}" for n in range(80)],
    }
    loaders.load_subjects(store, pl.DataFrame(columns))
    return store


def test_tuning_finds_the_telling_facet_and_its_file_reproduces_it(misleading, cli, write):
    pairs = write("pairs.csv", TWINS.write_csv())
    before = graph.evaluate_similarity(misleading, "Subject", TWINS)["ndcg"].item()
    result = cli("tune", "Subject", "--pairs", pairs)
    after = graph.evaluate_similarity(misleading, "Subject", TWINS, config="tuned.toml")["ndcg"].item()
    assert before < 0.5 < 0.95 < after
    assert f"{before:.3f} before" in result.stderr
    assert "ban" not in result.stdout
    assert "tuned.toml exists" in cli("tune", "Subject", "--pairs", pairs, fails=True).stderr
    assert (
        "not a .toml file" in cli("tune", "Subject", "--pairs", pairs, "--output", pairs, fails=True).stderr
    )


def test_the_ban_gives_nothing_away(misleading):
    weights = {"literature": 0, "authors": 0, "ban": 100}
    assert graph.evaluate_similarity(misleading, "Subject", TWINS, weights=weights)["ndcg"].item() < 0.2


def test_the_measures_match_a_worked_example(store):
    edges = pl.DataFrame({"a": [*"AAABBBCCD"], "b": [*"pqrpqrpqz"]})
    loaders.load_edges(store, edges, "Thing", "Tag", "HAS")
    pairs = pl.DataFrame({"a": ["A", "C", "A"], "b": ["C", "A", "unknown"]})
    # C is second for A, and A is first for C.
    expected = (10, 2, 1, (1 / np.log2(3) + 1) / 2, 1.0, 0.75)
    assert graph.evaluate_similarity(store, "Thing", pairs, metric="jaccard").row(0) == pytest.approx(
        expected
    )


def test_pairs_that_name_no_node_are_refused(misleading, cli, write):
    result = cli("evaluate", "similarity", "Subject", "--pairs", write("p.csv", "a,b\nx,y\n"), fails=True)
    assert "No pair names two Subject ids" in result.stderr
