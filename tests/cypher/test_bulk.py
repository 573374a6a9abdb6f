"""What Ladybug is handed, it answers as the evaluator does; and its copy of the graph is only a cache."""

import os
import random
import resource
import subprocess
import sys

import polars as pl
import pytest
from cypher_graph import awkward_graph, comparable
from simgraph.graph import query, remove
from simgraph.graph.cypher import bulk

COUNT = "MATCH (t:Teacher)<-[:TAUGHT_BY]-(s) WHERE t.name STARTS WITH 'Teacher' RETURN count(DISTINCT t)"
SUBJECT = {"number": ["{}.level", "{}.share", "{}.order"], "text": ["{}.id", "{}.name", "{}.`two words`"]}
MOVIE = {"number": ["{}.year"], "text": ["{}.id", "{}.name"]}
NAMED = {"number": [], "text": ["{}.id", "{}.name"]}
RATED = {"number": ["{}.rating"], "text": ["type({})"]}
WEIGHED = {"number": ["{}.weight"], "text": []}
PATTERNS = {
    "(a:Subject), (b:Subject)": {"a": SUBJECT, "b": SUBJECT},
    "(a:Subject)-[:REQUIRES]-(b)": {"a": SUBJECT, "b": SUBJECT},
    "(a:Subject)-[r:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(b)": {"a": SUBJECT, "b": SUBJECT, "r": WEIGHED},
    "(a:Subject)-[r:TAUGHT_BY]->(t) MATCH (a)-[:REQUIRES]->(b)": {"a": SUBJECT, "b": SUBJECT, "r": WEIGHED},
    "(a:Subject)-[r:TAUGHT_BY|REQUIRES|SIMILAR_TO]->(b)": {"a": SUBJECT, "b": NAMED, "r": WEIGHED},
    "(a:Subject)-[:REQUIRES]->(b)-[:TAUGHT_BY]->(t)<-[:TAUGHT_BY]-(a)": {"a": SUBJECT, "b": SUBJECT},
    "(a:User)-[r:RATED]->(b)": {"a": NAMED, "b": MOVIE, "r": RATED},
    "(a:Movie)<-[r:RATED]-(u)-[q:RATED]->(b)": {"a": MOVIE, "b": MOVIE, "r": RATED, "q": RATED},
    "(a:User {id: '5'})-[:RATED]->()<-[q:RATED]-()-[r:RATED]->(b)": {"b": MOVIE, "r": RATED, "q": RATED},
}


def random_query(chance):
    pattern = chance.choice(list(PATTERNS))

    def value(kind):
        return chance.choice([x.format(name) for name, has in PATTERNS[pattern].items() for x in has[kind]])

    def number():
        return chance.choice(
            [value("number")] * 3 + [f"{value('number')} {chance.choice('+-*')} {value('number')}"]
        )

    def test():
        sign = chance.choice(["=", "<>", "<", ">="])
        return chance.choice(
            [
                f"{number()} {sign} {chance.choice([1, 1.5, 3, 1994, number()])}",
                f"{value('text')} {sign} {chance.choice([value('text'), repr('S4'), repr('2')])}",
                f"{value('text')} {chance.choice(['STARTS WITH', 'CONTAINS', 'ENDS WITH'])} '1'",
                f"{value('text')} IN ['7', '12', 'S5', 'x']",
                f"{number()} IS NULL",
            ]
        )

    link = "(a)-[:RATED]->(b)" if "User" in pattern else "(a)-[:REQUIRES]->(b)"
    conditions = ["a <> b", test(), f"NOT {test()}", f"({test()} OR NOT {test()})", link, f"NOT {link}"]
    conditions += [f"NOT ({test()} AND {test()})"]
    where = " AND ".join(chance.sample(conditions, chance.randint(0, 2)))
    opening = f"MATCH {pattern} {where and 'WHERE'} {where} RETURN"
    if chance.random() < 0.3:
        order = ", ".join(f"k{i} {chance.choice(['ASC', 'DESC'])}" for i in range(2))
        cut = f"SKIP 2 LIMIT {chance.choice([3, 40, 2500])}"
        return f"{opening} {number()} AS k0, {value('text')} AS k1 ORDER BY {order} {cut}"
    keys = chance.sample(["a", "b", "labels(b)", number(), value("text"), test()], chance.randint(0, 2))
    calls = [f"{name}({chance.choice(['', '', 'DISTINCT '])}{number()})" for name in ("count", "sum", "avg")]
    calls += ["count(*)", "count(b)", "count(DISTINCT a)", f"min({value('text')})", f"max({number()})"]
    items = keys + chance.sample(calls, chance.randint(0 if keys else 1, 4))
    return f"{opening} DISTINCT {', '.join(f'{each} AS c{i}' for i, each in enumerate(items))}"


@pytest.fixture
def loaded(store):
    store.update(lambda _: awkward_graph())
    return store


def test_ladybug_and_the_evaluator_agree_on_random_queries(loaded, monkeypatch):
    chance, asked, answer = random.Random(1), [], bulk.answer
    monkeypatch.setattr(bulk, "answer", lambda *given: asked.append(given) or answer(*given))
    queries = [random_query(chance) for _ in range(int(os.environ.get("SIMGRAPH_TEST_QUERIES", 40)))]
    fast = [comparable(loaded.query(each), "ORDER BY" in each) for each in queries]
    assert len(asked) > len(queries) / 2
    monkeypatch.setattr(bulk, "shortcut", None)
    slow = [comparable(loaded.query(each), "ORDER BY" in each) for each in queries]
    assert [each for each, one, other in zip(queries, fast, slow, strict=True) if one != other] == []


def holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_remove_erases_the_copy(loaded):
    assert query(loaded, COUNT).item() == 4
    assert holding(loaded.read().cache, "Teacher B")
    remove(loaded, "Teacher B")
    assert not holding(loaded.folder, "Teacher B")
    assert query(loaded, COUNT).item() == 3
    assert not holding(loaded.folder, "Teacher B")


def test_the_copy_is_kept_until_the_graph_changes(loaded):
    def copies():
        return {path: path.stat().st_mtime_ns for path in loaded.read().cache.rglob("*.lbug")}

    query(loaded, COUNT)
    first = copies()
    query(loaded, COUNT)
    assert copies() == first
    renamed = loaded.read().nodes("Teacher").with_columns(name=pl.lit("Another name"))
    loaded.update(lambda graph: graph.with_tables({"Teacher": renamed}))
    assert query(loaded, COUNT).item() == 0
    assert len(copies()) == 1


def test_a_damaged_copy_is_replaced(loaded):
    query(loaded, COUNT)
    (copy,) = loaded.read().cache.rglob("*.lbug")
    copy.write_bytes(b"not a database" * 1000)
    assert query(loaded, COUNT).item() == 4


@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_it_works_under_a_memory_cap(loaded, limit):
    done = subprocess.run(
        [sys.executable, "-m", "simgraph.cli", "--threads", "2", "query", COUNT, "--format", "csv"],
        preexec_fn=lambda: resource.setrlimit(limit, (2 * 2**30,) * 2),
        capture_output=True,
        text=True,
    )
    assert (done.stdout.split()[-1:], done.stderr) == (["4"], "")
