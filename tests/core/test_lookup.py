import pytest
from sample_graph import named, sample_graph
from simgraph.graph import Graph, NotFoundError
from simgraph.graph.lookup import find_node


@pytest.mark.parametrize(
    ("text", "label", "found"),
    [
        ("007", None, ("Subject", "007", "Ciphers")),
        (" s3 ", None, ("Subject", "S3", "Typography")),
        ("codes (2ND ed.)", None, ("Literature", "b1", "Codes (2nd ed.)")),
        (7, "Teacher", ("Teacher", "7", "Teacher Quill")),
        ("7", ["Subject", "Author"], ("Subject", "7", "Protocols")),
    ],
)
def test_finds_by_id_or_name(text, label, found):
    assert find_node(sample_graph(), text, label) == found


def test_an_id_beats_a_name_and_the_exact_case_beats_another():
    graph = Graph().with_tables({"A": named(a="b", b="c", C="d", e="Č")})
    assert [find_node(graph, text).id for text in ("b", "c", "C", "č")] == ["b", "b", "C", "e"]


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("7", None, r"fits 2 nodes: Subject 7 \(Protocols\); Teacher 7 .* --label"),
        ("Typografy", None, r"Did you mean: Subject S3 \(Typography\)\?"),
        ("letter", None, "Did you mean: Literature b2"),
        (".*", "Subject", r"No Subject has the id or name '\.\*'\.$"),
        ("7", "Course", "There are no Course nodes"),
    ],
)
def test_a_miss_says_what_to_try(text, label, message):
    with pytest.raises(NotFoundError, match=message):
        find_node(sample_graph(), text, label)


def test_a_shared_name_asks_for_the_id():
    with pytest.raises(NotFoundError, match="Give the id"):
        find_node(Graph().with_tables({"A": named(a="Seminar", b="Seminar")}), "Seminar")
