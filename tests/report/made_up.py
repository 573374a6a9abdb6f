"""Made-up graphs for the report, and the data inside a written page."""

import json
import re
from pathlib import Path

import numpy as np
import polars as pl
from simgraph.cli.report import write_report
from simgraph.graph import EdgeKind, Graph

HOSTILE = "</script><b>bold</b><img src=x onerror=alert(1)><!-- $data ${x} &amp;"
ABOUT = EdgeKind("Paper", "ABOUT", "Topic")


def papers(count=30, groups=3):
    """Paper i shares topics only with those equal to it modulo `groups`. One more paper has none."""
    generator = np.random.default_rng(0)
    ids = [f"p{number:02}" for number in range(count + 1)]
    links = [
        (ids[number], f"{HOSTILE if topic == 0 else 'Topic'} {number % groups}-{topic}")
        for number in range(count)
        for topic in (0, *generator.choice(np.arange(1, 7), 3, replace=False))
    ]
    edges = pl.DataFrame(links, schema=["source", "target"], orient="row")
    names = [HOSTILE, "Šifrování", *(f"Paper {number}" for number in range(2, count + 1))]
    venues = [("North", HOSTILE)[number % 2] for number in range(count + 1)]
    nodes = {
        "Paper": pl.DataFrame({"id": ids, "name": names, "venue": venues, "note": ids}),
        "Topic": edges.select(id="target", name="target").unique(),
    }
    return Graph().with_tables(nodes, {ABOUT: edges})


def data_in(path):
    return json.loads(re.search('id="data">(.*?)</script>', Path(path).read_text(encoding="utf-8"))[1])


def reported(source, label=None):
    write_report(source, "report.html", label)
    return data_in("report.html")
