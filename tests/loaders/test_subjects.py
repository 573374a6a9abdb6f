import json

import polars as pl
import pytest
from simgraph.graph import DataError, Graph, open_store
from simgraph.graph.conditions import barred, missing
from simgraph.graph.merge import merge, same_rows
from simgraph.loaders import load_subjects, read_draft


def edges(source, type, *columns):
    graph = source.read()
    kinds = [kind for kind in graph.edge_tables if kind.type == type]
    return {row for kind in kinds for row in graph.edges(kind, ["source", "target", *columns]).iter_rows()}


def nodes(source, label="Subject"):
    graph = source.read()
    return {row["id"]: row for row in graph.nodes(label).to_dicts()} if label in graph.node_tables else {}


def assert_same(left, right):
    left, right = ({**graph.node_tables, **graph.edge_tables} for graph in (left.read(), right.read()))
    assert left.keys() == right.keys()
    assert [key for key in left if not same_rows(left[key].read(), right[key].read())] == []


def table(header, *rows):
    return pl.DataFrame(rows, schema=dict.fromkeys(header.split(), pl.String), orient="row")


def test_czech_columns_roles_and_fillers(store, write):
    path = write(
        "predmety.csv",
        "Kód;Název;Vyučující;Garant;Obory;Osnova;Cíle předmětu;Kredity;Známka A;Katedra;Semestr\n"
        'S1;Sítě;"T1 (přednášející), T2 (cvičící), T3 (pomocník), T4, T2 (zástupce)";'
        "T1;X, Y;Směrování; Xn ;4;7;-;jaro\n"
        "S2;Grafy;TBA;;Y;-;Cesty;5;0;K1;podzim\n",
    )
    summary = load_subjects(store, path)
    assert edges(store, "TAUGHT_BY", "role", "weight") == {
        ("S1", "T1", "lecturer", 1),
        ("S1", "T2", "deputy", 1),
        ("S1", "T3", "assistant", 0),
        ("S1", "T4", None, 1),
    }
    assert edges(store, "SUPERVISED_BY") == {("S1", "T1")}
    assert edges(store, "IN_FIELD") == {("S1", "X"), ("S1", "Y"), ("S2", "Y")}
    assert nodes(store)["S1"] == {
        "id": "S1",
        "code": "S1",
        "name": "Sítě",
        "syllabus": "Směrování",
        "objectives": None,
        "credits": 4,
        "grade_a": 7,
        "department": None,
        "Semestr": "jaro",
    }
    assert summary.files[0].columns["Vyučující"] == "teachers"
    assert not load_subjects(store, path).changed


def test_json_lists_and_objects(store, write):
    rows = [
        {
            "code": "S1",
            "teachers": [{"name": "Elm, Ann", "role": "tutor"}, {"name": "T2"}],
            "prerequisites": [],
        },
        {"code": "S2", "literature": ["Elm: One; or Two", "Ash: Three"], "prerequisites": ["S1", "S3"]},
        {"code": "S3", "fields": ["Arts, Crafts"]},
    ]
    load_subjects(store, write("subjects.json", json.dumps(rows)))
    assert edges(store, "TAUGHT_BY", "weight") == {("S1", "Elm, Ann", 0.5), ("S1", "T2", 1)}
    assert {book["name"] for book in nodes(store, "Literature").values()} == {"One; or Two", "Three"}
    assert edges(store, "REQUIRES") == {("S2", "S1"), ("S2", "S3")}
    assert edges(store, "IN_FIELD") == {("S3", "Arts, Crafts")}


def test_ids_are_text_and_a_row_without_one_is_reported(store, write):
    summary = load_subjects(store, write("s.csv", "code,name\n007,NA\n7,None\n,Ghost\n"))
    assert {id: row["name"] for id, row in nodes(store).items()} == {"007": "NA", "7": "None"}
    assert "s.csv, line 4" in summary.notes[0]


def test_mapping_names_unusual_columns(store):
    load_subjects(store, table("ref who", ("S1", "T1")), {"code": "ref", "teachers": "who"})
    assert edges(store, "TAUGHT_BY") == {("S1", "T1")}


def test_a_changed_row_replaces_its_edges_and_an_absent_column_leaves_them(store):
    header = "code teachers literature prerequisites"
    load_subjects(store, table(header, ("S1", "T1", "Elm: Old", "S2 && obor(X)"), ("S2", "T2", None, None)))
    load_subjects(store, table("code name", ("S1", "Renamed")))
    assert (edges(store, "REQUIRES"), len(edges(store, "USES"))) == ({("S1", "S2")}, 1)
    load_subjects(store, table(header, ("S1", "T3", None, None)))
    assert edges(store, "TAUGHT_BY") == {("S1", "T3"), ("S2", "T2")}
    assert set(nodes(store, "Teacher")) == {"T2", "T3"}
    assert set(store.read().node_tables) == {"Subject", "Teacher"}
    assert not edges(store, "REQUIRES") and "condition" not in nodes(store)["S1"]


def test_replace_drops_what_the_files_lack(store):
    load_subjects(store, table("code teachers prerequisites", ("S1", "T1", "S2"), ("S2", "T2", None)))
    summary = load_subjects(store, [table("code", ("S1",)), table("code", ("S3",))], replace=True)
    assert (set(nodes(store)), set(nodes(store, "Teacher"))) == ({"S1", "S3"}, {"T1"})
    assert "1 code in prerequisites or exclusions (S2)" in summary.notes[0]


def test_repeated_rows_combine_in_any_order(store, tmp_path):
    rows = table("code name teachers credits", ("S1", "Nets", "T1", "4"), ("S1", "Networks", "T2", None))
    summary = load_subjects(store, rows)
    load_subjects(other := open_store(tmp_path / "other"), rows.reverse())
    assert_same(store, other)
    assert (nodes(store)["S1"]["name"], len(edges(store, "TAUGHT_BY"))) == ("Networks", 2)
    assert "rows 1, 2" in summary.notes[0]


def test_requirements_become_edges(store):
    rows = [
        ("S1", "A, B/C, D/XY99", None, None),
        ("S2", "!A && !NOW(A) && !S2 && (!B || !C)", "D", None),
        ("S3", "(obor(F1) && !A) || SOUHLAS", None, None),
        ("S4", "!program(N - F2) && (A && B || A && C)", None, "F3, F4"),
        *((code, None, None, None) for code in "ABCD"),
    ]
    summary = load_subjects(store, table("code prerequisites exclusions restricted_to", *rows))
    assert edges(store, "REQUIRES", "alternative", "choice") == {
        *[("S1", "A", False, None), ("S1", "B", True, 1), ("S1", "C", True, 1), ("S1", "D", True, 2)],
        *[("S4", "A", False, None), ("S4", "B", True, 1), ("S4", "C", True, 1)],
    }
    assert edges(store, "EXCLUDES") == {("S2", "A"), ("S2", "D"), ("S3", "A")}
    assert edges(store, "RESTRICTED_TO", "negated", "weight") == {
        *[("S3", "F1", False, 1), ("S4", "N-F2", True, 0), ("S4", "F3", False, 1), ("S4", "F4", False, 1)]
    }
    assert "XY99" not in nodes(store) and "(XY99)" in summary.notes[0]
    assert nodes(store)["S1"]["prerequisites"] == "A, B/C, D/XY99"


FIRST = table(
    "code faculty prerequisites literature",
    ("PV110", "FI", None, "Ann Elm: Tidy Graphs"),
    ("PV200", "FI", "PV110 && PřF:M0170", None),
)
SECOND = table(
    "code faculty prerequisites literature",
    ("PV110", "PřF", None, "ELM, A. Tidy graphs. Town: Press, 2001. ISBN 0306406152"),
    ("M0170", "PřF", "PV110 || FI:PV110", None),
)


@pytest.mark.parametrize(
    "loads", [[FIRST, SECOND], [SECOND, FIRST], [[FIRST, SECOND]], [FIRST, SECOND, FIRST]]
)
def test_two_faculties_give_one_graph_in_any_order(store, tmp_path, loads):
    for sources in loads:
        load_subjects(store, sources)
    assert edges(store, "REQUIRES") == {
        *[("PV200", "FI:PV110"), ("PV200", "M0170"), ("M0170", "PřF:PV110"), ("M0170", "FI:PV110")]
    }
    assert edges(store, "USES") == {("FI:PV110", "9780306406157"), ("PřF:PV110", "9780306406157")}
    load_subjects(together := open_store(tmp_path / "together"), pl.concat([FIRST, SECOND]))
    assert_same(store, together)


@pytest.mark.parametrize("before", [[FIRST], [FIRST, SECOND]])
def test_replacing_one_faculty_by_another_leaves_no_trace(store, tmp_path, before):
    load_subjects(store, before)
    load_subjects(store, SECOND, replace=True)
    load_subjects(fresh := open_store(tmp_path / "fresh"), SECOND)
    assert_same(store, fresh)


def test_a_shared_code_needs_its_faculty(store):
    load_subjects(store, [FIRST, SECOND])
    with pytest.raises(DataError, match="row 1: several faculties have the code PV110"):
        load_subjects(store, table("code name", ("PV110", "Which?")))
    load_subjects(store, table("code name", ("FI:PV110", "Film"), ("M0170", "Ciphers")))
    assert [(row["name"], row["faculty"]) for row in map(nodes(store).get, ("FI:PV110", "M0170"))] == [
        ("Film", "FI"),
        ("Ciphers", "PřF"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code,prerequisites\nS1,\nS2,(S1 && S3\n", "bad.csv, line 3: .*never closed"),
        ("code,grade_a\nS1,3\nS2,many\n", "bad.csv, line 3: 'many'"),
        ("code,grade_a\nS1,-3\n", "bad.csv, line 2: .*not a count"),
        ("name,teachers\nNets,T1\n", "no column for code"),
    ],
)
def test_bad_input_leaves_the_store_as_it_was(store, write, content, message):
    with pytest.raises(DataError, match=message):
        load_subjects(store, [FIRST, write("bad.csv", content)])
    assert not store.read().node_tables


def drafted(graph, path):
    return merge(graph.read(), read_draft(path)(graph.read()))


@pytest.mark.parametrize(
    ("text", "name", "description"),
    [
        ("# Graph Mining\n\nPaths and cliques.", "Graph Mining", "Paths and cliques."),
        ("Paths and cliques.\nAlso, trees.", "(draft)", "Paths and cliques.\nAlso, trees."),
        ("A course on paths and\ncliques.", "(draft)", "A course on paths and\ncliques."),
    ],
)
def test_a_text_draft(write, text, name, description):
    draft = nodes(drafted(Graph(), write("draft.txt", text)))["(draft)"]
    assert (draft["name"], draft["description"]) == (name, description)


def test_a_draft_row_is_linked_as_a_load_would_link_it(store, write):
    load_subjects(store, FIRST)
    path = write(
        "draft.csv",
        "name,teachers,literature,prerequisites\nNew,T1,Elm: Tidy Graphs. ISBN 0306406152,PV110 && !PV200\n",
    )
    graph = drafted(store, path)
    assert edges(graph, "USES") == {("(draft)", "9780306406157"), ("PV110", "9780306406157")}
    assert edges(graph, "REQUIRES") == {("(draft)", "PV110"), ("PV200", "PV110")}
    assert (edges(graph, "EXCLUDES"), edges(graph, "TAUGHT_BY")) == (
        {("(draft)", "PV200")},
        {("(draft)", "T1")},
    )
    assert "(draft)" not in nodes(store)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.txt", " \n", "is empty"),
        ("d.pdf", "%PDF-1.7", "plain text"),
        ("d.csv", "code,name\nS1,One\nS2,Two\n", "2 rows"),
        ("d.csv", "code,colour\nS1,red\n", "no column that describes"),
    ],
)
def test_bad_drafts(write, name, content, message):
    with pytest.raises(DataError, match=message):
        read_draft(write(name, content))


def test_the_masaryk_exports(store, data):
    paths = [data / "muni" / f"{name}.json" for name in ("fi-export", "cst-export", "esf-english")]
    load_subjects(store, paths)
    subjects, requires, bans = nodes(store), edges(store, "REQUIRES", "alternative"), edges(store, "EXCLUDES")
    assert len(subjects) == 380 + 181 + 688
    assert ("IB111", "IB113") in bans and not any(source == "IB111" for source, *_ in requires)
    both = subjects["IB110"]["condition"]
    assert (barred(both, {"IB005"}), barred(both, {"IB005", "IB107"})) == (False, True)
    choosy = next(row for row in subjects.values() if "IB015 || IB111" in (row["prerequisites"] or ""))
    assert {(choosy["id"], "IB015", True), (choosy["id"], "IB111", True)} <= requires
    assert "IB015 or IB111" in missing(choosy["condition"], ())
    assert sum(source == "IB111" for source, _ in edges(store, "TAUGHT_BY")) > 100
    assert "N-UIZD" in {field for _, field in edges(store, "RESTRICTED_TO")}
    assert not any(value == "Xn" for row in subjects.values() for value in row.values())
    assert not load_subjects(store, paths).changed


def test_toronto(store, data):
    rows = pl.read_csv(data / "toronto" / "subjects.csv")
    load_subjects(store, data / "toronto" / "subjects.csv")
    codes = set(rows["code"])
    listed = {
        (code, each)
        for code, cell in rows["code", "prerequisites"].drop_nulls().rows()
        for each in cell.split("; ")
    }
    assert edges(store, "REQUIRES") == {
        (code, each) for code, each in listed if each in codes and each != code
    }
    assert "FACULTY" not in nodes(store, "Teacher")
