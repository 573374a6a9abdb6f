"""Runs the main job on made-up data, in a store of its own."""

from __future__ import annotations

import hashlib
import shlex
from contextlib import closing
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import graph
from .options import new_app
from .output import emit
from .terminal import own_screen, printable

if TYPE_CHECKING:
    import polars as pl

    from ..graph.stores.base import Store

app = new_app()
SHOWN = 5


class Data(StrEnum):
    subjects = "subjects"
    movies = "movies"
    donations = "donations"


NEXT = {
    Data.subjects: {
        "Why are two subjects alike?": "explain CS301 MA304",
        "Does another department teach the same?": (
            "similar 'Machine Learning' --preset content --different department --top-k 3"
        ),
        "What to take after two design subjects?": "recommend --like DE101 --like DE102 --top-k 5",
        "Which pairs are closest?": "export similar Subject --strongest 5 --format csv",
        "Ask in Cypher:": "query 'MATCH (a)-[:EXCLUDES]->(b) RETURN a.name, b.name LIMIT 5'",
    },
    Data.movies: {
        "What goes with a movie that you liked?": "recommend --like 'Almost Lisbon (2020)' --top-k 5",
        "Why are two movies alike?": "explain 1 8",
        "Whose taste is like user u1's?": "similar u1 --top-k 5",
        "Which tastes are there?": "cluster User --preset profile",
    },
    Data.donations: {
        "Which projects are like this one?": "similar 'Ukuleles for the school band' --top-k 5",
        "Why are two projects alike?": "explain p4 p6",
        "Plan a campaign that asks one donor for each open project:": (
            "recommend --all Donor --cap Donor=1 --cap Project=1 --format csv"
        ),
        "Which kinds of donor are there?": "cluster Donor",
    },
}


@app.command()
def demo(
    ctx: typer.Context,
    data: Annotated[Data, typer.Argument(help="The made-up data set.")] = Data.subjects,
) -> None:
    """Try simgraph on made-up subjects, movies or donations.

    The store is ./simgraph-demo (or -movies, -donations), whatever SIMGRAPH_STORE says.

    simgraph demo
    """
    from ..loaders.demo.sets import load_demo

    name = "simgraph-demo" if data == Data.subjects else f"simgraph-demo-{data}"
    chosen = ctx.find_root().get_parameter_source("store")
    location = ctx.obj.location if chosen and chosen.name == "COMMANDLINE" and ctx.obj.location else name
    with closing(graph.open_store(location)) as store:
        location = getattr(store, "url", location)  # Without its password.
        counts = ", ".join(f"{size} {label}" for label, size in load_demo(store, data).nodes.items())
        _say(f"Loaded made-up {data} into {location}. Nodes: {counts}.")
        label = {Data.subjects: _subjects, Data.movies: _movies, Data.donations: _donations}[data](store)
        _say(f"\nWrote the report {_write_report(store, label, name)}. Open it in a browser.")
    _say("\nTry next:")
    for question, command in NEXT[data].items():
        _say(f"  {question}\n    simgraph --store {shlex.quote(location)} {command}")


# Each of these shows its data set's main job, and returns the label that the report is about.
def _subjects(store: Store) -> str:
    graph.score(store, "Subject")
    _show("Most like CS301, Cryptography:", graph.similar(store, "CS301", "Subject", top_k=SHOWN))
    _show("The catalogue's communities:", graph.cluster(store, "Subject"))
    return "Subject"


def _movies(store: Store) -> str:
    graph.score(store, "Movie")
    graph.cluster(store, "Movie")
    _show("Most like The Last Relay Station:", graph.similar(store, "1", "Movie", top_k=SHOWN))
    _show("What to offer user u1:", _offers(store, "u1"))
    return "Movie"


def _donations(store: Store) -> str:
    graph.score(store, "Project")
    graph.cluster(store, "Project")
    _show("Open projects for donor d1:", _offers(store, "d1"))
    _show("Donors for p21, a telescope that has no gifts yet:", _offers(store, "p21").drop("name"))
    return "Project"


def _offers(store: Store, node: str) -> pl.DataFrame:
    return graph.recommend(store, node, top_k=SHOWN).select("target", "name", "score", "why")


def _write_report(store: Store, label: str, name: str) -> Path:
    """Takes the first name that is free, or that holds the very report that this store's demo last wrote."""
    from ..loaders.demo.sets import noted
    from .report import write_report

    ours = store.read().domain["demo"].get("report")
    paths = (Path(f"{name}.html" if number == 1 else f"{name}-{number}.html") for number in count(1))
    path = next(
        each for each in paths if not each.is_symlink() and (not each.exists() or _digest(each) == ours)
    )
    write_report(store, path, label)
    store.update(lambda current: noted(current, report=_digest(path)))
    return path


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _show(heading: str, rows: pl.DataFrame) -> None:
    _say(f"\n{heading}")
    emit(rows)


def _say(line: str) -> None:
    with own_screen():
        print(printable(line))
