import pytest
from sample_graph import named, sample_graph
from simgraph.graph import NotFoundError
from simgraph.graph.merge import Batch, merge
from simgraph.graph.results import note_outdated, stored_clustering, stored_scoring


def test_current_results_come_without_a_note(caplog):
    graph = sample_graph()
    assert stored_scoring(graph, "Subject") is graph.scorings["Subject"]
    assert stored_clustering(graph, "Subject") is graph.clusterings["Subject"]
    assert caplog.messages == []


def test_outdated_results_are_noted_with_the_command_to_run(caplog):
    note_outdated(merge(sample_graph(), Batch(nodes={"Subject": named(S5="New")})))
    assert [message.split("Run: ")[1] for message in caplog.messages] == [
        "simgraph score Subject",
        "simgraph cluster Subject",
    ]


@pytest.mark.parametrize(
    ("read", "label", "message"),
    [
        (stored_scoring, "Teacher", "Run: simgraph score Teacher"),
        (stored_clustering, "Teacher", "Run: simgraph cluster Teacher"),
        (stored_scoring, "Course", "The labels are: Author, Literature, Subject, Teacher"),
    ],
)
def test_a_missing_result_says_what_to_do(read, label, message):
    with pytest.raises(NotFoundError, match=message):
        read(sample_graph(), label)
