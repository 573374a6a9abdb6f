import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from simgraph.graph.clustering.distances import distances
from simgraph.graph.clustering.groups import renumbered
from simgraph.graph.clustering.linkage import dense_tree, sparse_tree


@pytest.fixture(params=["dense", "sparse"])
def tree_of(request):
    return dense_tree if request.param == "dense" else lambda scores: sparse_tree(csr_array(scores))


def scores_of(n, **pairs):
    scores = np.zeros((n, n))
    for (a, b), score in pairs.items():
        scores[ord(a) - 65, ord(b) - 65] = score
    return scores + scores.T


def test_an_absent_pair_counts_as_zero(tree_of):
    assert tree_of(scores_of(3, AB=0.9, BC=0.8)).cut_at(0.5).tolist() == [0, 0, 1]


def test_merge_heights_and_every_cut(tree_of):
    tree = tree_of(scores_of(4, AB=0.9, AC=0.8, BC=0.8, CD=0.6))
    assert tree.similarity.tolist() == [0.9, 0.8, 0.2]
    assert tree.cut_at(0.2).tolist() == [0, 0, 0, 0]
    assert tree.cut_at(0.8).tolist() == tree.cut_into(2).tolist() == [0, 0, 0, 1]
    assert tree.cut_at(0.81).tolist() == tree.cut_within(2).tolist() == [0, 0, 1, 2]


def test_a_node_alone_is_kept(tree_of):
    tree = tree_of(scores_of(5, AB=0.9, CD=0.9))
    assert tree.cut_at(0.5).tolist() == tree.cut_within(5).tolist() == [0, 0, 1, 1, 2]


def test_one_node(tree_of):
    assert tree_of(np.zeros((1, 1))).cut_at(0.5).tolist() == [0]


def random_scores(seed, n, hubs, density):
    random = np.random.default_rng(seed)
    linked = random.random((n, n)) < density / n
    linked[:hubs] = random.random((hubs, n)) < random.uniform(0.2, 1, (hubs, 1))
    scores = np.triu(linked * random.uniform(0.01, 1, (n, n)), 1)
    scores[hubs:] *= random.choice([1, 0.1, 0.01])
    order = random.permutation(n)
    return (scores + scores.T)[order][:, order].round(9)


@pytest.mark.parametrize("hubs", [0, 1, 3, 12])
@pytest.mark.parametrize("density", [0.5, 2, 10])
@pytest.mark.parametrize("seed", range(4))
def test_sparse_linkage_equals_scipy(seed, hubs, density):
    scores = random_scores(seed, 900, hubs, density)
    ours = sparse_tree(csr_array(scores))
    theirs = linkage(squareform(1 - scores, checks=False), "average")
    assert is_valid_linkage(ours.to_scipy())
    assert np.abs(cophenet(ours.to_scipy()) - cophenet(theirs)).max() < 1e-9
    assert np.array_equal(ours.cut_at(0.05), renumbered(fcluster(theirs, 0.95, "distance")))


def test_ties_break_as_in_scipy():
    ring = np.roll(np.eye(16), 1, axis=1) / 2
    assert np.array_equal(sparse_tree(csr_array(ring)).cut_into(4), dense_tree(ring + ring.T).cut_into(4))


def test_a_star_of_many_leaves_merges_one_leaf_at_a_time():
    n = 200_000
    leaves = np.arange(1, n)
    tree = sparse_tree(csr_array((np.ones(n - 1), (leaves, np.zeros_like(leaves))), shape=(n, n)))
    assert np.abs(tree.similarity - 1 / leaves).max() < 1e-9


def test_the_four_distances_follow_their_formulas():
    scores = np.array([[1.0, 0.6, 0.2], [0.6, 0.8, 0.4], [0.2, 0.4, 0.5]])
    assert squareform(distances(scores, "score")) == pytest.approx([0.4, 0.8, 0.6])
    assert squareform(distances(scores, "self")) == pytest.approx([0.3, 0.55, 0.25])
    assert squareform(distances(scores, "scaled")) == pytest.approx([0.5, 1, 2 / 3])
    # The first two rows' gaps are evenly spaced, so A and B lie at each other's mean.
    third = np.array([0.3, 0.1, 0.0])
    far, back = 1 / (1 + np.exp(-np.sqrt(1.5))), 1 / (1 + np.exp(-(third - third.mean()) / third.std()))
    expected = [0.5, (far + back[0]) / 2, (far + back[1]) / 2]
    assert squareform(distances(scores, "logistic")) == pytest.approx(expected)


@pytest.mark.parametrize("distance", ["scaled", "logistic"])
def test_nodes_that_resemble_nothing_are_far_from_each_other(distance):
    assert distances(np.diag([1.0, 0.0, 0.0]), distance)[1, 2] == 1
