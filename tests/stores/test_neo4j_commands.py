"""Every command prints and writes the same with a Neo4j store as with a local one."""

import shlex
from pathlib import Path

import pytest
from sample_graph import contents
from simgraph.graph import open_store

SUBJECTS = """code,name,department,credits,teachers,prerequisites,literature,syllabus
CS301,Ciphers,Computer Science,5,Teacher Z,CS101 or MA304,Author Z: Keys,Block ciphers and signatures.
007,Spycraft,,,Teacher Z; Teacher A (seminar tutor),CS301,Author Z: Keys,Ciphers in the field.
"""
PAIRS = "a,b\n" + "".join(
    f"{a},{b}\n" for a, b in [("CS101", "CS102"), ("CS301", "MA304"), ("DE101", "DE102"), ("EC102", "EC202")]
)
PEOPLE = "id,name,age,team,active\n1,Ann,31,red,true\n2,Bo,,red,false\n3,Cy,45.5,blue,\n4,Di,28,blue,true\n"
LIKES = "person,thing,hours\n1,tea,2\n1,jazz,0.5\n2,tea,1\n2,jazz,3\n3,golf,1\n3,tea,1\n4,golf,7\n"


@pytest.fixture
def same(cli, empty_neo4j, neo4j_store, store):
    """Runs each line on both stores, and compares what it prints, the file it writes, and the stores."""

    def outcome(location, command, fails, file, input):
        result = cli("--store", location, *shlex.split(command), fails=fails, input=input)
        written = Path(file).read_text() if file else None
        if file:
            Path(file).unlink()
        return result.stdout.replace(location, "STORE"), result.stderr.replace(location, "STORE"), written

    def run(commands, fails=False, file=None, input=None):
        for command in commands.strip().splitlines():
            expected = outcome(".simgraph", command, fails, file, input)
            assert any(expected), command
            assert outcome(empty_neo4j.bolt_url, command, fails, file, input) == expected, command

    yield run
    assert contents(neo4j_store) == contents(store)


def test_subjects(same, write):
    write("more.csv", SUBJECTS)
    write("pairs.csv", PAIRS)
    write("draft.csv", "name,syllabus\nCodes,Block ciphers and hash functions.\n")
    same("demo", file="simgraph-demo.html")
    same("""
        info --format csv
        similar CS301 --format json
        similar 'machine learning' --preset content --different department --format csv
        similar --draft draft.csv --format csv
        explain CS301 MA304 --format csv
        recommend --like DE101 --like DE102 --format csv
        evaluate similarity Subject --pairs pairs.csv --format csv
        cluster Subject --method average --k 5 --format csv
        name Subject-1 'My own name'
        evaluate clusters Subject --truth department --format csv
        load subjects more.csv
        export similar Subject --format csv
        remove 'Teacher Z' DE101
        export communities Subject --format csv
        score Subject --top-k 3
        cluster Subject --format csv
    """)
    same("tune Subject --pairs pairs.csv --output tuned.toml", file="tuned.toml")
    same("export graph all.graphml", file="all.graphml")
    same("report page.html", file="page.html")
    same("similar Cifers\nscore Subjects\nremove CS101 absent", fails=True)
    same("load subjects more.csv --replace\ninfo --format csv")


def test_ratings(same, write):
    write("again.csv", "user,movie,rating,time\nu1,1,2,1800000000\nnew,2,4.5,1800000001\n")
    write("asked.csv", "user,movie\nu1,2\nu2,8\nnew,1\nunknown,1\n")
    same("demo movies", file="simgraph-demo-movies.html")
    same("""
        load ratings again.csv
        predict asked.csv
        recommend u2 --format csv
        recommend --all User --top-k 2 --format csv
        cluster User --format csv
        evaluate ratings --split random --format csv
        evaluate ranking --split time --format csv
    """)
    same("rate", input="5\n1\n" * 10)


def test_donations(same, write):
    write("gifts.csv", "donor,project,amount,time\n" + "d1,p21,10,1720000000\n" * 2)
    same("demo donations", file="simgraph-demo-donations.html")
    same("""
        load donations gifts.csv
        load donations gifts.csv
        recommend d1 --format csv
        recommend p28 --format csv
        explain p4 p6 --format csv
        remove d2
        export similar Project --format csv
    """)


def test_nodes_and_edges(same, write):
    write("people.csv", PEOPLE)
    write("likes.csv", LIKES)
    write("fewer.csv", LIKES.replace("1,tea,2\n", "").replace("golf,7", "golf,8"))
    same("""
        load nodes people.csv --label Person
        load edges likes.csv --source Person --target Thing --type LIKES --weight hours
        score Person --metric cosine
        similar Ann --preset everything --format csv
        load edges fewer.csv --source Person --target Thing --type LIKES --weight hours --replace
        recommend Ann --format csv
        cluster Person --k 2 --format csv
        query 'MATCH (a:Person)-[r:SIMILAR_TO]->(b:Person) RETURN a.id, b.id, r.score ORDER BY a.id, b.id'
        info --format csv
    """)


def test_copy_there_and_back(cli, empty_neo4j):
    cli("--store", "first", "demo")
    there = cli("--store", "first", "copy", empty_neo4j.bolt_url).stdout
    back = cli("--store", empty_neo4j.bolt_url, "copy", "back").stdout
    assert there == back
    assert contents(open_store("back")) == contents(open_store("first"))
