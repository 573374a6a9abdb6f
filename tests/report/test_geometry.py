import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from simgraph.cli.report.dendrogram import joins_between, leaf_line
from simgraph.cli.report.layout import disc_radii, place_discs, place_members
from simgraph.graph.clustering.linkage import dense_tree


@pytest.mark.parametrize("sizes", [[1], [5000, 4000, 2, 2], [9000, *[2] * 300], [2] * 1000, range(1, 60)])
def test_discs_never_overlap_and_hold_their_members(sizes):
    generator, radii = np.random.default_rng(0), disc_radii(np.array(sizes))
    ties = generator.random((len(radii),) * 2) < 2 / len(radii)
    centres = place_discs(radii, csr_array(1.0 * (ties | ties.T)))
    left, right = np.triu_indices(len(radii), 1)
    assert (pdist(centres) > radii[left] + radii[right]).all()
    discs = generator.permutation(np.repeat(np.arange(len(radii)), sizes))
    points = place_members(discs, centres)
    assert (np.hypot(*(points - centres[discs]).T) < radii[discs] - 0.5).all()
    assert len(np.unique(points.round(1), axis=0)) == len(points)


def test_related_discs_lie_together():
    family = np.arange(60) % 6
    related = family[:, None] == family
    distances = squareform(pdist(place_discs(np.full(60, 3.0), csr_array(related - np.eye(60)))))
    assert distances[related].mean() < 0.7 * distances[~related].mean()


@pytest.mark.parametrize("step", [1, 3])
def test_the_line_of_leaves_is_scipys_tree(step):
    tree = dense_tree(squareform(np.random.default_rng(0).random(40 * 39 // 2)))
    meeting = 1 - squareform(cophenet(tree.to_scipy()))
    places, joins = leaf_line(tree)
    assert sorted(places) == list(range(40))
    kept = np.argsort(places)[::step]
    between = joins_between(places[kept], joins)
    for left, right in zip(*np.triu_indices(len(kept), 1), strict=True):
        assert between[left:right].min() == pytest.approx(meeting[kept[left], kept[right]])
