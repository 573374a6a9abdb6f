"""The embedded engine beside a real Neo4j that holds the same graph."""

from pathlib import Path

import pytest
from cypher_graph import ODD, awkward_graph, comparable, demo_graph
from simgraph.graph import SettingsError, SimgraphError, copy, query
from simgraph.graph.cypher.parameters import Untyped
from simgraph.loaders import named_queries, run_query

NAMED = {
    "best-rated-movies": {},
    "communities": {},
    "community-members": {"community": "Subject-1"},
    "department-overlap": {"min_score": "0.05"},
    "prerequisite-chain": {"subject": "Machine Learning"},
    "project-funding": {"limit": "30"},
    "projects-for-donor": {"donor": "d1"},
    "shared-by-subjects": {"a": "CS301", "b": "MA304"},
    "similar-donors": {"donor": "d1"},
    "similar-movies": {"movie": "1"},
    "similar-nodes": {"node": "1"},
    "similar-projects": {"project": "p4"},
    "similar-subjects": {"subject": "Cryptography"},
    "what-to-take-next": {"taken": "CS101,MA101"},
    "what-to-watch-next": {"user": "u1"},
    "why-similar": {"a": "Cryptography", "b": "MA304"},
}
# Neo4j answers these, and the embedded engine says why it will not.
REFUSED = {
    "MATCH (n:Teacher) RETURN id(n)": "other internal ids",
    "RETURN 'a' =~ '\\\\p{L}'": "regular expressions",
    "RETURN date('2024-01-01') + duration({days: 1})": "no function duration",
    "RETURN datetime('2024-01-01T00:00[Europe/Prague]')": "makes a time only of",
    "RETURN round(1.5, 0, 'DOWN')": "this number of arguments",
    "MATCH (:Step) ((a)-->(b)){2} (c) RETURN count(*)": "needs a Neo4j store",
    "CALL db.schema.visualization()": "no procedure",
    "RETURN size(range(1, 20000000))": "more than 10,000,000",
}
MISTAKES = (
    "RETURN 1 / 0",
    "RETURN 9223372036854775807 + 1",
    "MATCH (s:Subject) RETURN t",
    "MATCH (s:Subject) RETURN DISTINCT s.id ORDER BY s.name",
    "MATCH (s:Subject) RETURN s.id LIMIT -1",
    "MATCH (s:Subject) RETURN sum(s.name)",
    "MATCH (s:Subject) RETURN toLower(s.order)",
    "MATCH (s:Subject) WHERE s.name RETURN s",
    "MATCH (s:Subject) WHERE count(*) > 1 RETURN s",
    "MATCH (s:Subject RETURN s",
    "MATCH (s:Subject)",
    "RETURN 1 AS a UNION RETURN 2 AS b",
    "RETURN date('2024-13-01')",
    "RETURN 'open",
)


def lines_of(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("//")]


def differing(queries, one, other):
    def rows(store, cypher):
        return comparable(
            store.query(cypher), "ORDER BY" in cypher.rpartition("RETURN")[2].rpartition("}")[2]
        )

    return [each for each in queries if rows(one, each) != rows(other, each)]


@pytest.fixture
def both(store, neo4j_store):
    store.update(lambda _: awkward_graph())
    copy(store, neo4j_store)
    return store, neo4j_store


def test_awkward_queries_give_the_same_rows(both):
    assert differing(lines_of("agreed.cypher"), *both) == []


def test_ordinary_and_named_queries_give_the_same_rows_and_some(tmp_path, neo4j_store):
    local, ordinary = demo_graph(tmp_path / "demo"), lines_of("ordinary.cypher")
    copy(local, neo4j_store)
    assert differing(ordinary, local, neo4j_store) == []
    assert [each for each in ordinary if neo4j_store.query(each).is_empty()] == []
    assert list(NAMED) == named_queries()["name"].to_list()
    for name, texts in NAMED.items():
        values = {key: Untyped(text) for key, text in texts.items()}
        here, there = (comparable(run_query(each, name, values)) for each in (local, neo4j_store))
        assert here == there and here[1], name


def test_what_would_differ_is_refused_with_the_reason(both):
    local, neo4j = both
    for cypher, reason in REFUSED.items():
        assert neo4j.query(cypher).height, cypher
        with pytest.raises(SettingsError, match=reason):
            local.query(cypher)


def test_a_mistake_is_one_line_on_both(both):
    for store in both:
        for cypher in MISTAKES:
            with pytest.raises(SimgraphError) as raised:
                query(store, cypher)
            assert "\n" not in str(raised.value)


def test_the_known_differences_of_ladybug_are_answered_as_neo4j_does(both):
    expected = {
        "MATCH (s:Subject) WITH s ORDER BY s.order DESC LIMIT 3 RETURN collect(s.id), avg(s.order)": (
            ["S12", "S11", "S10"],
            10.0,
        ),
        "RETURN ['a', 'b'][0], ['a', 'b'][1]": ("a", "b"),
        "MATCH (:Step {id: '0'})--()--(c) RETURN count(*), min(c.id)": (1, "2"),
        "MATCH (n:subject)<-[r]-() RETURN labels(n), type(r), toString(1.0)": (["subject"], "is a", "1.0"),
        "MATCH (s:Subject {id: '007'}) RETURN s.level, s.Level, s.LEVEL": (1, "upper", None),
        "CALL { RETURN [x IN [1, 2] WHERE x > 1 | x * 2] AS doubled } RETURN doubled": ([4],),
    }
    for store in both:
        assert {cypher: store.query(cypher).row(0) for cypher in expected} == expected


def test_a_parameter_stays_text(both):
    texts = [
        ODD,
        "' OR true //",
        "\\",
        "\\' OR true OR '",
        "\\u0027) RETURN 1 //",
        "x'; COPY nodes TO 'out.csv'; //",
    ]
    for store in both:
        for text in texts:
            counted = "MATCH (s:Subject) WHERE s.name = $text OR s.id IN [$text] RETURN count(*)"
            assert query(store, counted, {"text": text}).item() == (text == ODD)
            assert query(store, "RETURN $text", {"text": text}).item() == text


def test_a_parameter_from_the_command_line_takes_the_type_that_the_query_needs(both):
    cases = {
        "MATCH (s:Subject {id: $x}) RETURN s.order": ("7", [1]),
        "MATCH (s:Subject) WHERE s.id = $x RETURN s.order": ("007", [0]),
        "MATCH (s:Subject) WHERE s.order = $x RETURN s.id": ("1", ["7"]),
        "MATCH (s:Subject) WHERE s.id IN $x RETURN s.order ORDER BY s.order": ("7,007", [0, 1]),
        "UNWIND $x AS id MATCH (s:Subject {id: id}) RETURN s.order": ("[7]", [1]),
        "MATCH (s:Subject) RETURN s.order ORDER BY s.order LIMIT $x": ("2", [0, 1]),
    }
    for store in both:
        for cypher, (text, rows) in cases.items():
            assert query(store, cypher, {"x": Untyped(text)}).to_series().to_list() == rows, cypher
