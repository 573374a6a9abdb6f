"""A made-up graph with gaps, ties, loops, parallel edges and odd names, and a way to compare answers."""

import json
import random

import polars as pl
from sample_graph import with_results
from simgraph.graph import EdgeKind, Graph, cluster, open_store, score
from simgraph.loaders.demo.sets import load_demo, noted

ODD = "Žluťoučký `kůň` \"'\\ $x {y} LOAD FROM x\n\tß👍🏽"


def awkward_graph(users=300):
    """It has more ratings than Ladybug handles in one batch."""
    chance = random.Random(7)

    def maybe(value):
        return value if chance.random() < 0.8 else None

    def edges(pairs, **properties):
        return pl.DataFrame({"source": [a for a, _ in pairs], "target": [b for _, b in pairs], **properties})

    ids = ["007", "7", "S3", "S4", *(f"S{i}" for i in range(5, 13))]
    words = ["Introduction to algebra", "Introduction to Algorithms", "Ökonomie", "create table", " x ", ""]
    subjects = {
        "id": ids,
        "name": [ODD, *(f"{chance.choice(words)}{i % 3 or ''}" for i in range(11))],
        "level": [1, None, 2, *(maybe(chance.randint(-1, 3)) for _ in ids[3:])],
        "Level": ["upper"] * 12,
        "share": [maybe(chance.randint(-8, 20) / 8) for _ in ids],
        "open": [maybe(chance.random() < 0.5) for _ in ids],
        "tags": [
            ["a", "b"],
            [],
            None,
            *(maybe(chance.sample("abcd", chance.randint(1, 3))) for _ in ids[3:]),
        ],
        "two words": [maybe("x") for _ in ids],
        "order": list(range(12)),
    }
    teachers = [f"t{i}" for i in range(5)]
    taught = sorted({(chance.choice(ids[:10]), chance.choice(teachers[:4])) for _ in range(16)})
    required = [
        ("7", "007"),
        ("7", "007"),
        ("S3", "7"),
        ("S5", "S3"),
        ("S5", "7"),
        ("S6", "S5"),
        ("S7", "S8"),
        ("S8", "S7"),
    ]
    movies = [f"{i}" for i in range(1, 41)]
    rated = [
        (f"{user}", movie)
        for user in range(users)
        for movie in chance.sample(movies[:38], chance.randint(4, 16))
    ]
    nodes = {
        "Subject": subjects,
        "Teacher": {
            "id": teachers,
            "name": [f"Teacher {each}" for each in "ABCDE"],
            "share": [1, 2, None, 4, 5],
        },
        "Movie": {
            "id": movies,
            "name": [f"The long title {i % 7}" for i in range(40)],
            "year": [maybe(1990 + i % 9) for i in range(40)],
        },
        "User": {"id": [f"{i}" for i in range(users)], "name": [f"{i}" for i in range(users)]},
        "Step": {"id": [f"{i}" for i in range(45)], "name": [f"{i}" for i in range(45)]},
        "order by": {"id": ["x"], "name": ["spaced"], "level": ["high"]},
        "subject": {"id": ["x"], "name": ["lower case"]},
    }
    links = {
        EdgeKind("Subject", "TAUGHT_BY", "Teacher"): edges(
            taught, weight=[maybe(chance.choice([0.5, 1.0])) for _ in taught]
        ),
        EdgeKind("Subject", "REQUIRES", "Subject"): edges(
            required, alternative=[1, 2, None, 1, 1, None, 3, 3]
        ),
        EdgeKind("Subject", "EXCLUDES", "Subject"): edges([("S4", "S4"), ("S4", "7")]),
        EdgeKind("User", "RATED", "Movie"): edges(rated, rating=[float(chance.randint(1, 5)) for _ in rated]),
        EdgeKind("Step", "NEXT", "Step"): edges([(f"{i}", f"{i + 1}") for i in range(44)]),
        EdgeKind("order by", "is a", "subject"): edges([("x", "x")]),
    }
    return with_results(
        Graph().with_tables({label: pl.DataFrame(each) for label, each in nodes.items()}, links)
    )


def comparable(rows, ordered=True):
    """A frame's columns and rows. Floats are rounded, since their sum depends on their order."""

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return [plain(each) for each in value]
        if isinstance(value, float):
            return float(f"{value:.11g}")
        return value

    lines = [json.dumps(plain(list(row)), ensure_ascii=False) for row in rows.iter_rows()]
    return rows.columns, lines if ordered else sorted(lines)


def demo_graph(folder):
    """A local store with all three demos, scored and clustered."""
    store = open_store(folder)
    for name, label in (("subjects", "Subject"), ("movies", "Movie"), ("donations", "Project")):
        store.update(lambda current, name=name: noted(current, name=name))
        load_demo(store, name)
        score(store, label)
    cluster(store, "Subject")
    return store
