import numpy as np
import pytest
from brute_force import all_scores, best, listed
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array, csr_array, csr_matrix
from simgraph.graph import DataError, SettingsError
from simgraph.graph.similarity import top_k
from simgraph.graph.similarity.kernel import bounds, facet_search, single
from simgraph.graph.similarity.kernel.keys import as_matrix, coding_for
from simgraph.graph.similarity.kernel.measures import METRICS, measured
from simgraph.graph.similarity.kernel.pair_values import stack_of

VALUES = {
    "ones": lambda random, count: np.ones(count),
    "ratings": lambda random, count: random.integers(1, 6, count).astype(float),
    "real": lambda random, count: random.lognormal(0, 2, count),
    "signed": lambda random, count: random.choice([-2.0, -1.0, 1.0, 2.0], count),
}


def random_matrix(random, rows, values):
    """Skewed columns, so that there are hubs, empty rows and many ties."""
    columns = int(random.integers(1, 60))
    present = (
        random.random((rows, columns)) < random.uniform(0.05, 1) / (1 + np.arange(columns)) ** random.random()
    )
    matrix = csr_array(present.astype(float))
    matrix.data = VALUES[values](random, matrix.nnz)
    return matrix


def values_for(metric, values):
    return "ratings" if values == "signed" and metric in ("jaccard", "overlap", "dice") else values


@pytest.mark.parametrize("density", [0.0, np.inf], ids=["pair sweep", "row search"])
@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 2**32),
    rows=st.integers(1, 170),
    values=st.sampled_from(list(VALUES)),
    k=st.sampled_from([1, 3, 10, 200]),
    min_score=st.sampled_from([0.0, 0.0, 0.5]),
    threads=st.sampled_from([1, 3]),
)
def test_top_k_equals_brute_force(density, metric, seed, rows, values, k, min_score, threads):
    matrix = random_matrix(np.random.default_rng(seed), rows, values_for(metric, values))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(single, "SWEEP_DENSITY", density)
        found = top_k(matrix, k, metric, threads, min_score)
    assert listed(found) == best(all_scores(matrix, metric), k, min_score)


@settings(max_examples=120)
@given(
    seed=st.integers(0, 2**32), rows=st.integers(2, 90), k=st.sampled_from([1, 3, 10]), listing=st.booleans()
)
def test_a_sum_of_facets_equals_brute_force(seed, rows, k, listing):
    random = np.random.default_rng(seed)
    facets, weights, expected = [], [], np.zeros((rows, rows))
    kinds = ["cosine", "jaccard", "overlap", "dice", "pearson", "link", "number", "dense", "category"]
    for number, kind in enumerate(random.choice(kinds, random.integers(1, 6))):
        metric = {"number": "jaccard", "dense": "cosine", "category": "cosine"}.get(kind, kind)
        if kind == "link":
            links = np.triu(random.random((rows, rows)) < 0.05, 1)
            matrix = csr_array((links | links.T).astype(float))
        elif kind == "number":
            matrix = csr_array(random.integers(0, 9, (rows, 1)).astype(float))
        elif kind == "category":
            matrix = csr_array(np.eye(4)[random.choice(4, rows, p=[0.6, 0.2, 0.1, 0.1])])
        elif kind == "dense":
            matrix = csr_array(random.normal(size=(rows, 6)))
        else:
            matrix = random_matrix(random, rows, values_for(kind, random.choice(list(VALUES))))
        if matrix.nnz:
            weights.append(random.uniform(0.02, 0.2) * (-1 if number and random.random() < 0.25 else 1))
            facets.append(measured(matrix, metric))
            expected += weights[-1] * (matrix.toarray() if kind == "link" else all_scores(matrix, metric))
    if not facets:
        return
    ruled = int(random.integers(0, 3))
    rules = facet_search.Rules(
        random.random(rows) < 0.9, random.integers(-1, 3, (ruled, rows), np.int32), random.random(ruled) < 0.5
    )
    coding = coding_for(rows, k, 0.0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bounds, "FEWEST_IN_HUB", rows // 3)
        patch.setattr(facet_search, "COST_TO_SCORE_A_PAIR", 0 if listing else 10**6)
        patch.setattr(facet_search, "COST_TO_SCORE_AN_ENTRY", 0)
        patch.setattr(facet_search, "COST_TO_LIST", 0 if listing else 10**6)
        search = facet_search.FacetSearch(
            stack_of(facets, weights), bounds.bounds_of(facets, weights), rules, coding
        )
        found = as_matrix([facet_search.search_facets(search, np.arange(rows))], coding, rows, ranked=True)
    assert listed(found) == best(expected * rules.allow(np.arange(rows)), k)


def test_both_searches_agree_on_rows_past_one_chunk(monkeypatch):
    matrix = random_matrix(np.random.default_rng(5), 5000, "ratings")
    results = []
    for density, threads in [(0.0, 1), (0.0, 2), (np.inf, 2)]:
        monkeypatch.setattr(single, "SWEEP_DENSITY", density)
        results.append(listed(top_k(matrix, 7, "jaccard", threads)))
    assert results[0] == results[1] == results[2]


def test_counts_do_not_overflow():
    assert top_k(csr_array(np.ones((2, 70_000))), metric="jaccard")[0, 1] == 1


def test_a_cutoff_is_inclusive():
    assert top_k(csr_array([[1, 1, 0], [1, 0, 1]]), min_score=0.5)[0, 1] == 0.5


def test_constant_ratings_have_no_correlation():
    assert top_k(csr_array([[0.7] * 5, [1, 2, 3, 4, 5]]), metric="pearson").nnz == 0


def test_a_stored_zero_is_no_neighbour():
    matrix = coo_array(([0.0, 4.0, 2.0], ([0, 1, 1], [0, 0, 1]))).tocsr()
    assert top_k(matrix).nnz == 0
    assert matrix.nnz == 3


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize(("metric", "expected"), [("cosine", 0.96), ("jaccard", 0.75)])
def test_the_unit_of_weights_changes_nothing(scale, metric, expected):
    assert top_k(csr_array(np.array([[3.0, 4.0], [4.0, 3.0]]) * scale), metric=metric)[0, 1] == expected


def test_repeated_and_unsorted_entries_add_up_and_stay_as_given():
    matrix = csr_matrix(([1, 2, 2, 4, 3], [1, 0, 1, 0, 1], [0, 3, 5]), shape=(2, 2))
    found = top_k(matrix, metric="jaccard")
    assert isinstance(found, csr_matrix)
    assert found[0, 1] == pytest.approx(5 / 7)
    assert matrix.indices.tolist() == [1, 0, 1, 0, 1]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 3), (3, 3)])
def test_an_empty_matrix_has_no_pairs(shape):
    found = top_k(csr_array(shape))
    assert (found.shape, found.nnz) == ((shape[0], shape[0]), 0)


@pytest.mark.parametrize(
    ("matrix", "options", "error", "message"),
    [
        ([[1.0, np.nan]], {}, DataError, "NaN"),
        ([[1.0, -1.0]], {"metric": "jaccard"}, DataError, "negative"),
        ([[1.0]], {"metric": "euclid"}, SettingsError, "no metric 'euclid'"),
        ([[1.0]], {"k": 0}, SettingsError, "k must"),
        ([[1.0]], {"threads": 0}, SettingsError, "threads"),
    ],
)
def test_bad_input_is_named(matrix, options, error, message):
    with pytest.raises(error, match=message):
        top_k(csr_array(matrix), **options)
