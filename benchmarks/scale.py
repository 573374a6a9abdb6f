"""Whole jobs on large generated inputs, through the commands, from the file to the stored results."""

import sys
from pathlib import Path

from . import made_up
from .harness import Row, command, process, scratch, total

PEOPLE = ("--source", "Person", "--target", "Person", "--type", "KNOWS")


def whole_job(nodes):
    with scratch() as folder:
        edges, store = Path(folder) / "edges.csv", Path(folder) / "store"
        made_up.social_edges(nodes, 10 * nodes).write_csv(edges)
        costs = command(store, "load", "edges", edges, *PEOPLE), command(store, "cluster", "Person")
        script = process(sys.executable, Path(__file__).with_name("script.py"), edges, folder)
    case = f"{10 * nodes:,} edges over {nodes:,} nodes, to neighbours and communities"
    remark = "load {:.1f} s, cluster {:.1f} s".format(*(cost.seconds for cost in costs))
    return Row(case, total(*costs), "polars, sparse_dot_topn, igraph", script, remark)


def large_catalogue(count):
    with scratch() as folder:
        subjects, store = Path(folder) / "subjects.csv", Path(folder) / "store"
        made_up.catalogue(count).write_csv(subjects)
        yield Row(f"{count:,} subjects, load", command(store, "load", "subjects", subjects))
        for preset in ("content", "classic", "related"):
            cost = command(store, "score", "Subject", "--preset", preset)
            yield Row(f"{count:,} subjects, score --preset {preset}", cost)
        for arguments in (("similar", "S7"), ("explain", "S7", "S8"), ("cluster", "Subject"), ("report",)):
            yield Row(f"{count:,} subjects, {arguments[0]}", command(store, *arguments, cwd=folder))


def run(quick):
    whole_job(30_000)  # Compiles the kernels.
    yield whole_job(100_000 if quick else 1_000_000)
    yield from large_catalogue(10_000 if quick else 100_000)
