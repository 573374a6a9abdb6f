import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_graph import DEPENDENT, TAUGHT_BY, USES, contents, edges, named, sample_batch, sample_graph
from simgraph.graph import DataError, EdgeKind, Graph
from simgraph.graph.merge import Batch, EdgeRows, merge, same_rows

RATED = EdgeKind("User", "RATED", "Movie")


def loaded(*batches, replace_all=False):
    graph = Graph()
    for batch in batches:
        graph = merge(graph, batch, replace_all)
    return graph


def ids(graph, label):
    return sorted(graph.nodes(label)["id"])


def rating(value, at):
    rows = edges("um", rating=[value]).with_columns(at=pl.lit(at, pl.Int64))
    return Batch(edges={RATED: EdgeRows(rows, latest_by="at")})


@pytest.mark.parametrize("replace_all", [False, True])
def test_the_same_batch_again_touches_no_table_and_no_result(replace_all):
    graph = sample_graph()
    assert merge(graph, sample_batch(), replace_all) == graph


def test_an_edge_makes_its_ends_and_a_later_row_names_them():
    graph = loaded(rating(4, 1), Batch(nodes={"Movie": named(m="Made-up Film")}), rating(5, 2))
    assert (graph.nodes("User").rows(), graph.nodes("Movie").rows()) == (
        [("u", "u")],
        [("m", "Made-up Film")],
    )


def test_given_columns_replace_values_and_others_stay():
    graph = loaded(
        Batch(nodes={"A": named(a="Ann", b="Bob").with_columns(age=1, town=pl.lit("X"))}),
        Batch(nodes={"A": pl.DataFrame({"id": ["a"], "age": [None]})}),
    )
    assert graph.nodes("A", ["id", "name", "age", "town"]).rows() == [
        ("a", "Ann", None, "X"),
        ("b", "Bob", 1, "X"),
    ]


def test_a_text_and_a_list_in_one_property_become_lists():
    graph = loaded(
        Batch(nodes={"A": pl.DataFrame({"id": ["a", "b"], "tag": ["x", None]})}),
        Batch(nodes={"A": pl.DataFrame({"id": ["c"], "tag": [["y", "z"]]})}),
    )
    assert graph.nodes("A")["tag"].to_list() == [["x"], None, ["y", "z"]]


@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_rating_wins_in_either_order(order):
    assert loaded(*[rating(1, 100), rating(5, 200)][::order]).edges(RATED).rows() == [("u", "m", 5, 200)]


def test_without_times_the_later_load_wins():
    assert loaded(rating(1, None), rating(5, None)).edges(RATED)["rating"].to_list() == [5]


def test_a_changed_row_replaces_its_edges_and_unused_dependents_go():
    rows = EdgeRows(edges(("S3", "b1")), complete_for=pl.Series(["S3"]))
    graph = merge(sample_graph(), Batch(edges={USES: rows}, dependent=DEPENDENT))
    assert sorted(graph.edges(USES).rows()) == [("007", "b1"), ("7", "b1"), ("S3", "b1")]
    assert (ids(graph, "Literature"), ids(graph, "Author")) == (["b1"], ["a1"])


def test_dependent_labels_are_remembered():
    graph = loaded(Batch(edges={TAUGHT_BY: EdgeRows(edges("st"))}, dependent=frozenset({"Teacher"})))
    assert list(graph.domain["dependent"]) == ["Teacher"]


def test_replace_drops_absent_nodes_with_their_edges_and_results():
    graph = merge(sample_graph(), Batch(nodes={"Subject": named(**{"7": "Protocols", "S3": "Type"})}), True)
    assert ids(graph, "Subject") == ["7", "S3"]
    assert set(graph.edges(TAUGHT_BY)["source"]) == {"7"}
    assert graph.scorings["Subject"].pairs.read(["source", "target"]).rows() == [("7", "S3")]
    sizes = graph.clusterings["Subject"].communities.read(["id", "size"])
    assert sorted(sizes.rows()) == [("Subject-1", 1), ("Subject-2", 1)]


def test_replacing_edges_keeps_described_nodes_only():
    graph = loaded(Batch(nodes={"Movie": named(m="Made-up Film")}), rating(4, 1))
    graph = merge(graph, Batch(edges={RATED: EdgeRows(edges("vn"))}), replace_all=True)
    assert (ids(graph, "User"), ids(graph, "Movie")) == (["v"], ["m", "n"])


def test_a_renamed_node_keeps_its_edges_and_results():
    graph = merge(sample_graph(), Batch(renamed={"Subject": {"7": "FI:7"}}))
    assert ids(graph, "Teacher") == ["7", "t2"]
    assert set(graph.edges(TAUGHT_BY)["source"]) == {"007", "FI:7"}
    assert graph.scorings["Subject"].pairs.read()["source"].to_list() == ["007", "FI:7", "FI:7"]
    assert ("FI:7", "Subject-1") in graph.clusterings["Subject"].members.read().rows()


@pytest.mark.parametrize(
    ("batch", "outdated"),
    [
        (Batch(nodes={"Subject": named(S3="Type")}), True),
        (Batch(edges={EdgeKind("Literature", "WRITTEN_BY", "Author"): EdgeRows(edges(("b1", "a2")))}), True),
        (rating(4, 1), False),
    ],
)
def test_only_a_change_within_reach_outdates_results(batch, outdated):
    graph = merge(sample_graph(), batch)
    assert graph.scorings["Subject"].outdated == graph.clusterings["Subject"].outdated == outdated


@pytest.mark.parametrize(
    "kind", [("Community", "T", "A"), ("A", "SIMILAR_TO", "A"), ("A", "IN_COMMUNITY", "B")]
)
def test_the_names_of_results_are_reserved(kind):
    with pytest.raises(DataError, match="reserved"):
        loaded(Batch(edges={EdgeKind(*kind): EdgeRows(edges("ab"))}))


def test_same_rows_ignores_order_and_nothing_else():
    rows = edges("ab", "ab", "cd", tags=[["x"], ["x"], []])
    assert same_rows(rows, rows.reverse()["tags", "target", "source"])
    assert not same_rows(rows, rows[[0, 2, 2]])
    assert not same_rows(rows, rows.rename({"source": "target", "target": "source"}))


PAIRS = st.tuples(st.sampled_from("uvw"), st.sampled_from("mno"))


@given(st.lists(st.dictionaries(PAIRS, st.integers(0, 5), min_size=1), min_size=1, max_size=4))
def test_loads_add_up_like_updates_of_a_dictionary(loads):
    def batch(values):
        return Batch(edges={RATED: EdgeRows(edges(*values, rating=list(values.values())))})

    expected = {pair: value for values in loads for pair, value in values.items()}
    graph = loaded(*map(batch, loads))
    assert {(user, movie): value for user, movie, value in graph.edges(RATED).rows()} == expected
    assert contents(loaded(*map(batch, loads), replace_all=True)) == contents(loaded(batch(loads[-1])))


def test_a_dated_edge_replaces_an_undated_one_and_spares_parallel_edges_of_other_pairs():
    kind = EdgeKind("User", "RATED", "Movie")
    stored = pl.DataFrame({"source": [*"uvv"], "target": [*"aaa"], "rating": [1, 2, 3], "at": [None, 5, 6]})
    graph = merge(Graph(), Batch(edges={kind: EdgeRows(stored)}))
    new = pl.DataFrame({"source": ["u"], "target": ["a"], "rating": [5], "at": [100]})
    merged = merge(graph, Batch(edges={kind: EdgeRows(new, latest_by="at")}))
    assert sorted(merged.edges(kind)["rating"]) == [2, 3, 5]
