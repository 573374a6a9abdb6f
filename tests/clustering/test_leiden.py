import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from simgraph.graph.clustering import groups as group_tools
from simgraph.graph.clustering import resolution
from simgraph.graph.clustering.groups import renumbered, undirected
from simgraph.graph.clustering.indices import modularity
from simgraph.graph.clustering.leiden import Network, leiden
from simgraph.graph.clustering.resolution import exactly, natural_groups
from simgraph.graph.clustering.vectors import em, embed, kmeans


def network_of(graph):
    return Network.of(undirected(nx.to_scipy_sparse_array(graph, weight=None)))


def test_the_karate_club_gets_its_best_modularity():
    network = network_of(nx.karate_club_graph())
    assert modularity(network, leiden(network, 1.0, 4)) == pytest.approx(0.41979, abs=1e-5)


def test_groups_are_connected_and_as_good_as_louvain():
    graph = nx.powerlaw_cluster_graph(1500, 3, 0.3, seed=1)
    network = network_of(graph)
    groups = leiden(network, 1.0, 3)
    rows, columns = network.links.nonzero()
    inside = csr_array((groups[rows] == groups[columns], (rows, columns)))
    inside.eliminate_zeros()
    assert connected_components(inside)[0] == groups.max() + 1
    assert modularity(network, groups) >= nx.community.modularity(
        graph, nx.community.louvain_communities(graph, seed=0)
    )


def test_interpreted_and_compiled_loops_agree(monkeypatch):
    links = network_of(nx.gnm_random_graph(150, 600, seed=2)).links
    links.data = np.random.default_rng(0).random(links.nnz)
    network = Network.of(undirected(links))
    interpreted = leiden(network, 1.5, 2)
    monkeypatch.setattr(group_tools, "INTERPRETED_ENTRIES", 0)
    assert np.array_equal(leiden(network, 1.5, 2), interpreted)


@pytest.mark.parametrize("searched_nodes", [200, 10_000])
def test_small_groups_in_a_large_graph_stay_apart(monkeypatch, searched_nodes):
    monkeypatch.setattr(resolution, "SEARCHED_NODES", searched_nodes)
    network = network_of(nx.ring_of_cliques(400, 5))
    assert leiden(network, 1.0, 2).max() < 200
    assert np.array_equal(natural_groups(network)[0], np.arange(2000) // 5)


def test_large_groups_are_not_broken_up():
    network = network_of(nx.planted_partition_graph(3, 400, 0.04, 0.001, seed=0))
    assert np.array_equal(natural_groups(network)[0], np.arange(1200) // 400)


@pytest.mark.parametrize("k", [1, 2, 5, 9, 20, 35])
def test_exactly_k_groups(k):
    graph = nx.ring_of_cliques(8, 4)
    graph.add_nodes_from([32, 33, 34])
    assert exactly(network_of(graph), k).max() + 1 == k


@pytest.mark.parametrize("method", [kmeans, em])
def test_centres_recover_planted_groups(method):
    network = network_of(nx.planted_partition_graph(5, 60, 0.3, 0.01, seed=0))
    assert np.array_equal(method(embed(network.links, 8), 5), np.arange(300) // 60)


def test_groups_are_numbered_by_their_first_rows():
    assert renumbered(np.array([7, 2, 7, 0, 2])).tolist() == [0, 1, 0, 2, 1]
