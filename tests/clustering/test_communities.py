import io
import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from simgraph import graph, loaders
from simgraph.graph.clustering import cohesion, evidence

METHODS = ["leiden", "average", "kmeans", "em"]
GROUPS = [
    [f"{letter}{number}" for number in range(size)] for letter, size in zip("abc", (7, 6, 5), strict=True)
]


def cliques(*groups):
    return [pair for group in groups for pair in combinations(group, 2)]


def load(store, edges, label="P", target=None, replace=True):
    rows = pl.DataFrame(edges, schema=["source", "target"], orient="row")
    loaders.load_edges(store, rows, label, target or label, f"{label}_KNOWS", replace=replace)


def members(store, label="P"):
    return sorted(graph.communities(store, label).group_by("community").agg("id")["id"].to_list())


def community_of(store, node):
    return graph.communities(store, "P").filter(id=node).select("community", "name").row(0)


@pytest.fixture
def people(store):
    load(store, [*cliques(*GROUPS), ("a0", "b0"), ("b1", "c0")])
    loaders.load_nodes(store, pl.DataFrame({"id": ["z"], "name": ["Loner"]}), "P")
    return store


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_groups_and_keeps_a_loner(people, method):
    found = graph.cluster(people, "P", method)
    assert members(people) == [*GROUPS, ["z"]]
    assert found.select("community", "size").rows() == [("P-1", 7), ("P-2", 6), ("P-3", 5), ("P-4", 1)]
    assert found.row(-1) == ("P-4", "Loner", 1, 0.0)
    stored = people.read()
    assert stored.clusterings["P"].communities.read(["of", "method"]).unique().rows() == [("P", method)]
    assert not stored.scorings["P"].outdated


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [1, 2, 4, 19])
def test_k_is_the_number_of_groups(people, method, k):
    assert graph.cluster(people, "P", method, k=k).height == k


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([("a", "x")], [["a"]]),
        ([("a", "x"), ("b", "y")], [["a"], ["b"]]),
        ([("a", "x"), ("b", "x")], [["a", "b"]]),
    ],
)
def test_tiny_graphs(store, method, edges, expected):
    load(store, edges, target="Thing")
    graph.cluster(store, "P", method)
    assert members(store) == expected
    assert graph.evaluate_clusters(store, "P")["clusters"].item() == len(expected)
    assert graph.sweep_clusters(store, "P").filter("chosen")["clusters"].item() == len(expected)


@pytest.mark.parametrize("method", ["leiden", "kmeans"])
def test_k_joins_separate_pieces_by_their_scores(store, method):
    """Each node's ten nearest are its twins, so only other pairs show which pieces are alike."""
    nodes = [
        (f"{kind}{piece}-{twin:02}", kind, piece) for kind in "ab" for piece in range(4) for twin in range(12)
    ]
    load(
        store,
        [(node, thing) for node, kind, piece in nodes for thing in (kind, f"{kind}{piece}")],
        target="Thing",
    )
    graph.cluster(store, "P", method, k=2)
    assert [{node[0] for node in group} for group in members(store)] == [{"a"}, {"b"}]


@pytest.fixture
def sets(store):
    has = np.random.default_rng(0).random((40, 300)) < 0.3
    load(store, [(f"{row:02}", f"t{column}") for row, column in np.argwhere(has)], target="Thing")
    weights = np.where(has, np.random.default_rng(1).random(has.shape), 0)
    rows = pl.DataFrame(
        [(f"{a:02}", f"t{b}", weights[a, b]) for a, b in np.argwhere(has)], ["s", "t", "w"], orient="row"
    )
    loaders.load_edges(store, rows, "P", "Thing", "P_KNOWS", "w")
    units = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    return units @ units.T


def scipy_members(scores, threshold):
    flat = fcluster(linkage(squareform(1 - scores, checks=False), "average"), 1 - threshold, "distance")
    return sorted([f"{row:02}" for row in np.flatnonzero(flat == group)] for group in set(flat))


def test_a_threshold_means_average_linkage_over_all_pairs(store, sets):
    graph.cluster(store, "P", threshold=0.25, metric="cosine")
    assert members(store) == scipy_members(sets, 0.25)
    assert store.read().clusterings["P"].settings.items() >= {"method": "average", "threshold": 0.25}.items()


def test_a_large_label_is_linked_over_its_top_k_graph(store, sets, monkeypatch):
    monkeypatch.setattr(evidence, "ALL_PAIRS_NODES", 39)
    graph.cluster(store, "P", threshold=0.1, metric="cosine", top_k=3)
    kept = sets >= np.sort(sets, axis=1)[:, [-4]]
    assert members(store) == scipy_members(sets * (kept | kept.T), 0.1)
    with pytest.raises(graph.SettingsError, match="up to 39 nodes"):
        graph.cluster(store, "P", distance="logistic")


def test_pairs_below_the_least_score_count_as_zero(store, sets):
    graph.cluster(store, "P", threshold=0.15, metric="cosine", min_score=0.27)
    assert members(store) == scipy_members(sets * (sets >= 0.27), 0.15)


@pytest.mark.parametrize(("budget", "tolerance"), [(10_000, 1e-8), (200, 0.03)])
def test_cohesion_is_the_mean_score_between_members(store, sets, monkeypatch, budget, tolerance):
    monkeypatch.setattr(cohesion, "SCORED_PAIRS", budget)
    found = graph.cluster(store, "P", k=3, metric="cosine")
    for community, value in found.select("community", "cohesion").rows():
        rows = graph.communities(store, "P").filter(community=community)["id"].cast(int)
        assert value == pytest.approx(np.mean([sets[pair] for pair in combinations(rows, 2)]), abs=tolerance)


@pytest.mark.parametrize("distance", ["score", "self", "scaled", "logistic"])
def test_the_sweep_describes_the_cuts_that_cluster_makes(people, distance):
    sweep = graph.sweep_clusters(people, "P", distance)
    assert not people.read().clusterings
    for row in sweep.gather_every(4).iter_rows(named=True):
        graph.cluster(people, "P", threshold=row["threshold"], distance=distance)
        indices = graph.evaluate_clusters(people, "P").drop("method").row(0, named=True)
        assert indices == pytest.approx({name: row[name] for name in indices})
    graph.cluster(people, "P", distance=distance)
    assert members(people) == [*GROUPS, ["z"]]
    assert people.read().clusterings["P"].settings["chosen"] == sweep.filter("chosen")[["threshold"]].row(
        0, named=True
    )


def test_a_ring_of_six_is_repeatable(tmp_path):
    ring = [(str(node), str((node + 1) % 6)) for node in range(6)]
    script = """
import sys
from simgraph import graph
store = graph.open_store(sys.argv[1])
for method in sys.argv[2:]:
    graph.cluster(store, "P", method)
    print(graph.communities(store, "P").write_csv())
"""
    outputs = set()
    for run, edges in (("1", ring), ("2", ring[3:] + ring[2::-1])):
        load(graph.open_store(tmp_path / run), edges)
        env = os.environ | dict.fromkeys(("PYTHONHASHSEED", "SIMGRAPH_THREADS", "OMP_NUM_THREADS"), run)
        outputs.add(
            subprocess.check_output([sys.executable, "-c", script, run, *METHODS], env=env, text=True)
        )
    assert len(outputs) == 1
    assert outputs.pop().count(",P-") == 6 * len(METHODS)


def test_the_default_on_a_small_graph_needs_no_compiled_leiden_and_no_sklearn(people):
    script = """
import sys
from simgraph import graph
from simgraph.graph.clustering.groups import _compiled
graph.cluster(graph.open_store(), "P")
assert "sklearn" not in sys.modules and _compiled.cache_info().currsize == 0
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_id_and_a_given_name_follow_most_members(people):
    graph.cluster(people, "P")
    graph.name_community(people, "P-3", "Third floor")
    newcomers = [f"d{number}" for number in range(9)]
    load(people, cliques(GROUPS[0] + ["c4"], GROUPS[1], [*GROUPS[2][:4], *"stuvwxy"], newcomers))
    graph.cluster(people, "P")
    assert community_of(people, "s") == ("P-3", "Third floor")
    assert [community_of(people, node)[0] for node in ("c4", "b0", "d0")] == ["P-1", "P-2", "P-5"]


def test_a_community_that_splits_evenly_is_gone_and_its_id_is_not_used_again(people, caplog):
    graph.cluster(people, "P")
    graph.name_community(people, "P-2", "Lab")
    load(people, cliques(GROUPS[0], GROUPS[1][:3], GROUPS[1][3:], GROUPS[2]))
    found = graph.cluster(people, "P")
    assert sorted(found["community"]) == ["P-1", "P-3", "P-4", "P-5", "P-6"]
    assert "Lab" not in found["name"]
    assert "these names are gone: Lab." in caplog.text


def test_when_communities_merge_the_larger_keeps_its_id(people):
    graph.cluster(people, "P")
    assert graph.cluster(people, "P", k=1)["community"].to_list() == ["P-1"]


def test_labels_do_not_share_ids(store):
    load(store, [("a", "x"), ("b", "x"), ("a", "y")], target="Thing")
    found = [graph.cluster(store, label)["community"].to_list() for label in ("P", "Thing")]
    assert found == [["P-1"], ["Thing-1"]]
    assert members(store) == [["a", "b"]]


def test_a_community_goes_with_its_only_shared_neighbour(store):
    load(store, [("a", "x"), ("b", "x")], target="Thing")
    graph.cluster(store, "P")
    load(store, [("a", "x"), ("b", "y")], target="Thing")
    graph.cluster(store, "P")
    assert members(store) == [["a"], ["b"]]


def test_naming_from_the_command_line(people, cli):
    assert "no communities yet" in cli("name", "P-1", "Lab", fails=True).stderr
    suggested = graph.cluster(people, "P")["name"][0]
    cli("name", "P-1", "Lab")
    cli("name", "lab", "size")
    assert community_of(people, "a1") == ("P-1", "size")
    assert "P-1 already has the name" in cli("name", "P-2", "size", fails=True).stderr
    assert "Did you mean" in cli("name", "P-11", "Lab", fails=True).stderr
    cli("name", "P-1", "")
    assert community_of(people, "a1") == ("P-1", suggested)


def test_the_sweep_prints_a_table_and_draws_a_plot(people, cli, tmp_path):
    table = pl.read_csv(io.StringIO(cli("cluster", "P", "--sweep", "--format", "csv").stdout))
    assert table.filter("chosen").select("clusters", "largest", "singletons").rows() == [(4, 7, 1)]
    assert (tmp_path / "cluster-sweep.png").read_bytes().startswith(b"\x89PNG")


def test_agreement_with_a_file_or_a_property(people, cli, write):
    rows = [f"{node},{node[0]}" for group in GROUPS for node in group]
    path = write("floors.csv", "\n".join(["id,floor", *rows, "stranger,a"]))
    cli("cluster", "P")
    result = cli("evaluate", "clusters", "P", "--truth", path, "--format", "csv")
    assert pl.read_csv(io.StringIO(result.stdout)).select("compared", "ami", "ari").rows() == [(18, 1.0, 1.0)]
    assert "1 have no known group, and 1 known ids" in result.stderr
    assert "no property 'floor'" in cli("evaluate", "clusters", "P", "--truth", "floor", fails=True).stderr
    loaders.load_nodes(people, path, "P")
    assert graph.evaluate_clusters(people, "P", "floor")["ami"].item() == 1
    with pytest.raises(graph.DataError, match="a0 is in more than one"):
        graph.evaluate_clusters(people, "P", pl.DataFrame({"id": ["a0", "a0"], "floor": [1, 2]}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Q", "There are no Q nodes"),
        ("P --method louvain", "'average', 'leiden', 'kmeans' or 'em'"),
        ("P --distance far", "'score', 'self', 'scaled' or 'logistic'"),
        ("P --threshold 0.5 --k 2", "only one of"),
        ("P --threshold 50", "similarity from 0 to 1"),
        ("P --threshold nan", "finite"),
        ("P --k 0", "greater than or equal to 1"),
        ("P --k 20", "only 19 nodes"),
        ("P --method kmeans --threshold 0.5", "for average, not kmeans"),
        ("P --sweep --k 3", "no other method or cut"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(people, cli, arguments, message):
    assert message in cli("cluster", *arguments.split(), fails=True).stderr
    assert not people.read().scorings
