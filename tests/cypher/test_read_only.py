"""A query changes no store and touches no file, on either engine."""

import pytest
from sample_graph import contents, sample_graph
from simgraph.graph import SettingsError, query

FORBIDDEN = (
    "CREATE (:Subject {id: 'new'})",
    "MATCH (n) DETACH DELETE n",
    "MATCH (n) SET n.name = 'x' RETURN n",
    "MATCH (order) SET order.name = 'x' RETURN order",
    "MATCH (n) REMOVE n:Subject RETURN n",
    "MATCH (n) WITH n MERGE (:Copy) RETURN n",
    "MATCH (n) FOREACH (x IN [1] | CREATE ())",
    "MATCH (n) CALL (n) { INSERT (:Copy) } RETURN n",
    "RETURN 1; CREATE (:Copy)",
    "COMMIT; CREATE (:Copy)",
    "RETURN 1; COMMIT; CREATE (:Copy)",
    "COPY (MATCH (n) RETURN n) TO 'FOLDER/kept.csv'",
    "EXPORT DATABASE 'FOLDER/out'",
    "ATTACH 'FOLDER/other' AS other (dbtype lbug)",
    "LOAD FROM 'FOLDER/kept.csv' RETURN *",
    "WITH 1 AS x LOAD FROM 'FOLDER/kept.csv' RETURN *",
    "LOAD CSV FROM 'file://FOLDER/kept.csv' AS row RETURN row",
    "WITH 1 AS x load /* hidden */ csv FROM 'file://FOLDER/kept.csv' AS row RETURN row",
    "CALL { LOAD CSV FROM 'file://FOLDER/kept.csv' AS row RETURN row } RETURN row",
    "WITH 1 AS x \\u004COAD CSV FROM 'file://FOLDER/kept.csv' AS row RETURN row",
    "WITH 'a\\u0027 AS x LOAD CSV FROM \"file://FOLDER/kept.csv\" AS row RETURN row //'",
    "WITH 1 AS x // \\u000A LOAD CSV FROM 'file://FOLDER/kept.csv' AS row\nRETURN x",
    "LOAD EXTENSION 'FOLDER/kept.csv'",
    "CALL read_csv_serial('FOLDER/kept.csv') RETURN *",
    "CALL threads=1",
    "CALL db.createLabel('Copy')",
    "CALL `dbms`.listConfig()",
    "RETURN gds.version()",
    "SHOW SETTINGS",
    "USE system RETURN 1",
    "",
)


@pytest.fixture(params=["store", "neo4j_store"])
def loaded(request):
    store = request.getfixturevalue(request.param)
    store.update(lambda _: sample_graph())
    return store


def test_whatever_writes_or_touches_a_file_is_refused(loaded, write):
    kept, before = write("kept.csv", "a\nb\n"), contents(loaded)
    files = set(kept.parent.rglob("*"))
    for cypher in FORBIDDEN:
        with pytest.raises(SettingsError, match=r"only reads|cannot be read|character itself"):
            loaded.query(cypher.replace("FOLDER", str(kept.parent)))
    assert (set(kept.parent.rglob("*")), kept.read_text(), contents(loaded)) == (files, "a\nb\n", before)


def test_the_words_of_writes_are_fine_as_names_and_text(loaded):
    cypher = (
        "MATCH (set:Subject {id: '7'}) WHERE set.name <> 'CREATE; LOAD CSV' RETURN set.name AS delete // SET"
    )
    assert query(loaded, cypher).to_dicts() == [{"delete": "Protocols"}]


def test_labels_can_be_listed(loaded):
    assert {"Subject", "Teacher", "Community"} <= set(query(loaded, "CALL db.labels()")["label"])
