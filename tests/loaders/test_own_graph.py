"""`load nodes` and `load edges`."""

import polars as pl
import pytest
from simgraph.graph import DataError, EdgeKind, SettingsError
from simgraph.loaders import load_edges, load_nodes

LIKES = EdgeKind("Person", "LIKES", "Thing")
ENDS = ("Person", "Thing", "LIKES")


def likes(store, *columns):
    return sorted(store.read().edges(LIKES, ["source", "target", *columns]).rows())


def people(store):
    return store.read().nodes("Person").sort("id").rows(named=True)


def test_ids_and_names_stay_text_and_a_row_without_an_id_is_reported(cli, store, write):
    result = cli("load", "nodes", write("p.csv", "id,name\n007,NA\n7,None\n,Ghost\n"), "--label", "Person")
    assert people(store) == [{"id": "007", "name": "NA"}, {"id": "7", "name": "None"}]
    assert "p.csv, line 4: skipped, 'id' is empty" in result.stderr
    assert "name  -> name" in result.stdout


def test_other_columns_become_typed_properties(store, write):
    load_nodes(store, write("p.csv", "Age;Person ID;age;zip;_x\n30;a;1,5;01234;true\n"), "Person")
    assert people(store) == [{"id": "a", "name": "a", "Age": 30, "age_2": 1.5, "zip": "01234", "x": True}]


def test_the_first_column_is_the_id_unless_mapped(store, write):
    path = write("p.csv", "name,badge\nAnn,b1\n")
    load_nodes(store, path, "Person")
    assert people(store) == [{"id": "Ann", "name": "Ann", "badge": "b1"}]
    load_nodes(store, path, "Person", mapping={"id": "badge"}, replace=True)
    assert people(store) == [{"id": "b1", "name": "Ann"}]


def test_a_changed_row_replaces_its_values_and_others_stay(store, write):
    load_nodes(store, write("p.csv", "id,name,age\na,Ann,1\nb,Bob,2\n"), "Person")
    summary = load_nodes(store, write("p.csv", "id,age\na,3\na,4\n"), "Person")
    assert people(store) == [{"id": "a", "name": "Ann", "age": 4}, {"id": "b", "name": "Bob", "age": 2}]
    assert "line 2: the id comes again" in summary.notes[0]


def test_unweighted_repeats_count_once_and_a_second_load_changes_nothing(cli, store, write):
    command = ("load", "edges", write("e.csv", "S1,b1\nS1,b1\nS1,b2\nS2,b1\n"), "--source", "Person")
    command += ("--target", "Thing", "--type", "LIKES")
    assert "line 1: the pair comes again, and counts once" in cli(*command).stderr
    assert "Nothing changed" in cli(*command).stdout
    assert store.read().edges(LIKES).sort("source", "target").rows() == [
        ("S1", "b1"),
        ("S1", "b2"),
        ("S2", "b1"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_weighted_repeats_add_up_in_any_order_but_not_across_loads(order, store, write):
    rows = ["a,x,0.1,2024-01-02,new", "a,x,0.2,2024-01-01,old", "a,x,0.3,2024-01-01,old", "b,x,,,"][::order]
    path = write("e.csv", "\n".join(["who,what,hours,date,note", *rows]))
    for _ in range(2):
        summary = load_edges(store, path, *ENDS, weight="hours")
    assert likes(store, "weight", "at", "note") == [
        ("a", "x", pytest.approx(0.6), 1704153600, "new"),
        ("b", "x", 1, None, None),
    ]
    assert not summary.changed
    assert "the weight is 1" in summary.notes[0]
    assert "added up" in summary.notes[1]


def test_a_weight_can_be_named_by_position_and_a_frame_is_a_table(store, write):
    load_edges(store, write("e.txt", "1 2 0.5\n"), *ENDS, weight="3")
    load_edges(store, pl.DataFrame({"p": [3], "t": [4], "w": [2]}), *ENDS, weight="w")
    assert likes(store, "weight") == [("1", "2", 0.5), ("3", "4", 2)]


@pytest.mark.parametrize(
    "text", ["thing,person\nx,a\n", "note,target,source\nn,x,a\n", "p,t,person,thing\na,x,1,2\n"]
)
def test_names_overrule_positions_only_where_they_leave_no_doubt(text, store, write):
    load_edges(store, write("e.csv", text), *ENDS)
    assert likes(store) == [("a", "x")]


def test_a_duration_called_time_is_a_property(store, write):
    load_edges(store, write("e.csv", "from,to,time\na,x,12.5\n"), *ENDS)
    assert likes(store, "time") == [("a", "x", 12.5)]


def test_replace_drops_what_the_file_no_longer_has(store, write):
    load_edges(store, write("e.csv", "source,target\na,x\nb,y\n"), *ENDS)
    load_edges(store, write("e.csv", "source,target\na,y\n"), *ENDS, replace=True)
    assert likes(store) == [("a", "y")]
    assert people(store) == [{"id": "a", "name": "a"}]


@pytest.mark.parametrize(
    ("text", "arguments", "error", "message"),
    [
        ("p,t,w\na,x,1\nb,x,NaN\n", {"weight": "w"}, DataError, "e.csv, line 3: 'NaN' in 'w'"),
        ("p,t,w\na,x,1\n", {"weight": "v"}, DataError, "no column 'v'. The columns are: p, t, w"),
        ("w,p,t\n1,a,x\n", {"weight": "w"}, DataError, "both an id and the weight"),
        ("id\na\n", {}, DataError, "has one column"),
        ("p,t\n1,2\n", {"mapping": {"colour": "p"}}, SettingsError, "not one of source, target"),
        ("p,t\n1,2\n", {"type": "X`]->() DELETE"}, SettingsError, "--type"),
        ("p,t\n1,2\n", {"source": "../x"}, SettingsError, "--source"),
        ("p,t\n1,2\n", {"type": "SIMILAR_TO"}, DataError, "reserved"),
    ],
)
def test_a_mistake_leaves_the_store_as_it_was(text, arguments, error, message, store, write):
    load_edges(store, write("e.csv", "source,target\nq,r\n"), *ENDS)
    with pytest.raises(error, match=message):
        load_edges(store, write("e.csv", text), **{**LIKES._asdict(), **arguments})
    assert likes(store) == [("q", "r")]


def test_the_summary_prints_no_control_codes(cli, write):
    result = cli("load", "nodes", write("p.csv", "id,\x1b[31mred\n1,2\n"), "--label", "Person")
    assert "\x1b" not in result.output
    assert r"\x1b[31mred" in result.stdout


def test_a_weight_is_not_taken_for_a_missing_id(store, write):
    with pytest.raises(DataError, match="'weight' would be both an id and the weight"):
        load_edges(store, write("e.csv", "target,weight\nx,1\n"), *ENDS)


def test_ids_written_as_floats_meet_their_nodes(store, write):
    load_nodes(store, write("p.csv", "id,name\n1,Ann\n"), "Person")
    summary = load_edges(store, write("e.csv", "source,target\n1.0,1.0\n1.0,1.5\n"), *ENDS)
    assert likes(store) == [("1", "1.0"), ("1", "1.5")]
    assert people(store) == [{"id": "1", "name": "Ann"}]
    assert "every id in 'source' ends in .0" in summary.notes[0]


def test_ids_that_a_spreadsheet_rounded_are_refused(store, write):
    load_nodes(store, write("p.csv", "id,name\n1E5,Ann\nE+1,Bob\n"), "Person")
    with pytest.raises(DataError, match=r"line 3: '1.23457E\+15' in 'id' is an id that a spreadsheet"):
        load_nodes(store, write("p.csv", "id,name\n1,Ann\n1.23457E+15,Bob\n"), "Person")


@pytest.mark.parametrize("twin", ["ANN", "Ann.", "\uff21nn"])
def test_ids_that_look_alike_stay_apart_and_are_reported(twin, store, write):
    assert load_nodes(store, write("p.csv", "id\nAnn\nBob\n"), "Person").notes == []
    (note,) = load_edges(store, write("e.csv", f"source,target\n{twin},x\n"), *ENDS).notes
    assert note.endswith(f"kept apart: 2 ({' / '.join(sorted(['Ann', twin]))}).")
    assert len(people(store)) == 3


@pytest.mark.parametrize("cell", ["about 3", "#DIV/0!", "inf"])
def test_a_word_that_turns_numbers_into_text_is_reported(cell, store, write):
    summary = load_nodes(store, write("p.csv", f"id,age\na,1\nb,{cell}\nc,2\nd,n/a\n"), "Person")
    assert [each["age"] for each in people(store)] == ["1", cell, "2", "n/a"]
    assert summary.notes[0].endswith("line 3: not a number, so all of 'age' was kept as text.")
