from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from simgraph.graph.clustering import agreement
from simgraph.graph.clustering.groups import renumbered
from simgraph.graph.clustering.indices import quality
from simgraph.graph.clustering.leiden import Network
from sklearn.metrics import adjusted_mutual_info_score, silhouette_score


def slow_indices(closeness, groups):
    apart = 1 - closeness - np.eye(len(groups))
    members = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    spread = [np.mean([apart[pair] for pair in permutations(rows, 2)] or 0) for rows in members]
    ratios = np.zeros((len(members), len(members)))
    for a, b in permutations(range(len(members)), 2):
        ratios[a, b] = (spread[a] + spread[b]) / apart[np.ix_(members[a], members[b])].mean()
    same = groups[:, None] == groups
    return {
        "clusters": len(members),
        "largest": max(map(len, members)),
        "singletons": sum(len(rows) == 1 for rows in members),
        "davies_bouldin": ratios.max(axis=1).mean(),
        "dunn": apart[~same].min() / apart[same].max(),
        "silhouette": silhouette_score(apart, groups, metric="precomputed"),
        "modularity": nx.community.modularity(nx.from_numpy_array(closeness), map(set, members)),
    }


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("density", [0.05, 0.4, 1])
@pytest.mark.parametrize("count", [3, 15])
def test_indices_equal_slow_versions(form, density, count):
    random = np.random.default_rng(count)
    upper = np.triu(random.random((40, 40)) * (random.random((40, 40)) < density), 1)
    closeness, groups = upper + upper.T, renumbered(random.integers(count, size=40))
    found = quality(form(closeness), Network.of(csr_array(closeness)), groups)
    assert found == pytest.approx(slow_indices(closeness, groups))


@pytest.mark.parametrize("groups", [[0, 0, 0], [0, 1, 2]])
def test_undefined_indices_are_none(groups):
    closeness = (1 - np.eye(3)) / 2
    found = quality(closeness, Network.of(csr_array(closeness)), np.array(groups))
    assert (found["davies_bouldin"], found["dunn"], found["silhouette"]) == (None, None, None)


def test_shuffled_chance_is_close_to_the_exact_one(monkeypatch):
    random = np.random.default_rng(0)
    truth = random.integers(100, size=5000)
    found = np.where(random.random(5000) < 0.4, random.integers(100, size=5000), truth)
    monkeypatch.setattr(agreement, "EXACT_TERMS", 0)
    exact = adjusted_mutual_info_score(truth, found)
    assert agreement.adjusted_mutual_information(truth, found) == pytest.approx(exact, abs=0.002)
