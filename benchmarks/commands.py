"""Every feature as a command and as a warm Python call, on both stores, on a small and a large input."""

import logging
import shlex
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl
from simgraph import graph, loaders
from simgraph.cli.report import write_report

from tests.neo4j_server import missing_tools

from . import made_up
from .harness import Row, command, scratch, timed
from .neo4j_store import server_and_store
from .ratings import made_up_ratings

COUNTING = "MATCH (:Subject)-[:TAUGHT_BY]->(t) RETURN t.name, count(*) AS n ORDER BY n DESC LIMIT 5"


def features(store, folder):
    """Command lines, in an order that works, and the same jobs in Python."""
    pairs, asked = (loaders.read_pairs(folder / name) for name in ("pairs.csv", "asked.csv"))
    return {
        "load subjects subjects.csv": lambda: loaders.load_subjects(store, folder / "subjects.csv"),
        "info": lambda: graph.info(store),
        "similar S7 --preset content": lambda: graph.similar(store, "S7", preset="content"),
        "score Subject": lambda: graph.score(store, "Subject"),
        "similar S7": lambda: graph.similar(store, "S7"),
        "similar --draft draft.txt": lambda: graph.similar(
            store, draft=loaders.read_draft(folder / "draft.txt")
        ),
        "explain S7 S8": lambda: graph.explain(store, "S7", "S8"),
        "evaluate similarity Subject --pairs pairs.csv": lambda: graph.evaluate_similarity(
            store, "Subject", pairs
        ),
        "tune Subject --pairs pairs.csv --output tuned.toml": lambda: graph.tune(store, "Subject", pairs),
        "cluster Subject --method average": lambda: graph.cluster(store, "Subject", "average"),
        "cluster Subject --method kmeans": lambda: graph.cluster(store, "Subject", "kmeans"),
        "cluster Subject": lambda: graph.cluster(store, "Subject"),
        "recommend --like S7 --like S8": lambda: graph.recommend(store, like=["S7", "S8"]),
        f"query '{COUNTING}'": lambda: graph.query(store, COUNTING),
        "export similar Subject --format csv": lambda: graph.similar_pairs(store, "Subject"),
        "export graph graph.graphml": None,
        "report report.html": lambda: write_report(store, folder / "report.html", "Subject"),
        "copy copied": lambda: graph.copy(store, graph.open_store(folder / "copied again")),
        "remove S9": lambda: graph.remove(store, ["S10"]),
        "load ratings ratings.csv": lambda: loaders.load_ratings(store, folder / "ratings.csv"),
        "score Movie": lambda: graph.score(store, "Movie"),
        "predict asked.csv": lambda: graph.predict(store, asked),
        "recommend 7 --label User": lambda: graph.recommend(store, "7", label="User"),
        "recommend --all User --format csv": lambda: graph.recommend_all(store, "User"),
    }


def write_inputs(folder, subjects, ratings):
    catalogue = made_up.catalogue(subjects)
    catalogue.write_csv(folder / "subjects.csv")
    catalogue.select("code", "prerequisites").filter(pl.col("prerequisites") != "").head(300).write_csv(
        folder / "pairs.csv"
    )
    (folder / "draft.txt").write_text(catalogue["syllabus"][3])
    rows = made_up_ratings(ratings + 1000)
    rows.head(ratings).write_csv(folder / "ratings.csv")
    rows.slice(ratings).select("user", "item").write_csv(folder / "asked.csv")


@contextmanager
def new_store(kind, folder):
    if kind == "local":
        with closing(graph.open_store(folder / "store")) as store:
            yield folder / "store", store
    else:
        with server_and_store() as (server, store):
            yield server.bolt_url, store


def start_up():
    with scratch() as folder:
        uncompiled = {"env": {"NUMBA_CACHE_DIR": f"{folder}/compiled"}, "cwd": folder}
        yield Row("--help", min((command("none", "--help") for _ in range(5)), key=lambda cost: cost.seconds))
        for name in ("subjects", "movies", "donations"):
            yield Row(f"demo {name}, the first, with compilation", command(name, "demo", name, **uncompiled))
            yield Row(f"demo {name}, the second", command(name, "demo", name, **uncompiled))


def every_feature(kind, subjects, ratings):
    with scratch() as name, new_store(kind, folder := Path(name)) as (location, store):
        write_inputs(folder, subjects, ratings)
        for line, call in features(store, folder).items():
            cost = command(location, *shlex.split(line), cwd=folder)
            remark = f"Python: {timed(call)[0].seconds:.3g} s" if call else ""
            yield Row(
                f"{kind}, {subjects:,} subjects and {ratings:,} ratings: {line.split(' ' + chr(39))[0]}",
                cost,
                remark=remark,
            )


def run(quick):
    logging.getLogger("simgraph").setLevel(logging.ERROR)
    yield from start_up()
    list(every_feature("local", 500, 20_000))  # Loads the libraries and compiles the kernels.
    for kind in ("local", "Neo4j")[: 1 if quick or missing_tools() else 2]:
        for sizes in ((500, 20_000), (20_000, 1_000_000))[: 1 if quick else 2]:
            yield from every_feature(kind, *sizes)
