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
    Data.subjects: (
        "similar 'Machine Learning' --preset content",
        "explain CS301 MA304",
        "similar EC301 --preset content --different department",
        "recommend --like DE101 --like DE102",
        "export communities Subject --format csv",
        "query 'MATCH (a:Subject)-[:REQUIRES]->(b:Subject) RETURN a.name, b.name LIMIT 5'",
    ),
    Data.movies: (
        "recommend u2",
        "recommend --like 'The Bakery Upstairs (2017)' --like 'Almost Lisbon (2020)'",
        "explain 1 8",
        "cluster User",
    ),
    Data.donations: ("recommend d2", "explain p4 p6", "recommend --all Donor --format csv", "cluster Donor"),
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
        counts = ", ".join(f"{size} {label}" for label, size in load_demo(store, data).nodes.items())
        _say(f"Loaded made-up {data} into {location}. Nodes: {counts}.")
        {Data.subjects: _subjects, Data.movies: _movies, Data.donations: _donations}[data](store)
    _say("\nTry next:")
    for command in NEXT[data]:
        _say(f"  simgraph --store {shlex.quote(location)} {command}")


def _subjects(store: Store) -> None:
    graph.score(store, "Subject")
    _show("Most like CS301, Cryptography:", graph.similar(store, "CS301", "Subject", top_k=SHOWN))
    _show("The catalogue's communities:", graph.cluster(store, "Subject"))
    _say(f"\nWrote the report {_write_report(store)}. Open it in a browser.")


def _movies(store: Store) -> None:
    graph.score(store, "Movie")
    _show("Most like The Last Relay Station:", graph.similar(store, "1", "Movie", top_k=SHOWN))
    _show("What to offer user u1:", _offers(store, "u1"))


def _donations(store: Store) -> None:
    graph.score(store, "Project")
    _show("Open projects for donor d1:", _offers(store, "d1"))
    _show("Donors for p21, a telescope that has no gifts yet:", _offers(store, "p21"))


def _offers(store: Store, node: str) -> pl.DataFrame:
    return graph.recommend(store, node, top_k=SHOWN).select("target", "name", "score", "why")


def _write_report(store: Store) -> Path:
    """Takes the first name that is free, or that holds the very report that this store's demo last wrote."""
    from ..loaders.demo.sets import noted
    from .report import write_report

    ours = store.read().domain["demo"].get("report")
    paths = (
        Path("simgraph-demo.html" if number == 1 else f"simgraph-demo-{number}.html") for number in count(1)
    )
    path = next(
        each for each in paths if not each.is_symlink() and (not each.exists() or _digest(each) == ours)
    )
    write_report(store, path, "Subject")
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
