"""A small made-up graph with every kind of value, a domain and results, and a way to compare graphs."""

import json
from dataclasses import replace

import polars as pl
from simgraph.graph import EdgeKind, Graph
from simgraph.graph.merge import Batch, EdgeRows, merge
from simgraph.graph.model import Clustering, FrameTable, Scoring

TAUGHT_BY = EdgeKind("Subject", "TAUGHT_BY", "Teacher")
USES = EdgeKind("Subject", "USES", "Literature")
WRITTEN_BY = EdgeKind("Literature", "WRITTEN_BY", "Author")
REQUIRES = EdgeKind("Subject", "REQUIRES", "Subject")
DEPENDENT = frozenset({"Teacher", "Literature", "Author"})
AWKWARD = "Žluťoučký `kůň` \"'\\ $x {y} </script><b>\n\ttwo lines"


def edges(*pairs, **properties):
    return pl.DataFrame({"source": [a for a, _ in pairs], "target": [b for _, b in pairs], **properties})


def named(**names):
    return pl.DataFrame({"id": list(names), "name": list(names.values())})


def sample_batch():
    subjects = {
        "id": ["007", "7", "S3", "S4"],
        "name": ["Ciphers", "Protocols", "Typography", AWKWARD],
        "credits": [4, None, 2**53 + 1, -1],
        "share": [0.1, 2.0, None, 1e-300],
        "open": [True, False, None, True],
        "tags": [["a", "b"], [], None, ["c"]],
        "grades": [[1, 2], [3], None, None],
        "two words": ["x", "", None, "NA"],
    }
    return Batch(
        nodes={
            "Subject": pl.DataFrame(subjects),
            "Teacher": named(**{"7": "Teacher Quill", "t2": "Teacher Quillon"}),
            "Literature": named(b1="Codes (2nd ed.)", b2="Letterforms"),
            "Author": named(a1="Author Ampersand", a2="Author Serif"),
        },
        edges={
            TAUGHT_BY: EdgeRows(
                edges(("007", "7"), ("7", "7"), ("7", "t2"), ("007", "t2"), weight=[1.0, 0.5, 0.0, 1.0])
            ),
            USES: EdgeRows(edges(("007", "b1"), ("7", "b1"), ("S3", "b2"))),
            WRITTEN_BY: EdgeRows(edges(("b1", "a1"), ("b2", "a2"), ("b2", "a1"))),
            # Two edges between the same nodes, and a loop.
            REQUIRES: EdgeRows(
                edges(("7", "007"), ("7", "007"), ("S4", "S4"), alternative=[1, 2, None]),
                identity=("source", "target", "alternative"),
            ),
        },
        domain={
            "weights": {"TAUGHT_BY": "weight"},
            "dependent": dict.fromkeys(sorted(DEPENDENT), True),
            "presets": {"Subject": {"plain": {"facets": {"all": {"kind": "neighbours"}}}}},
            "default_preset": {"Subject": "plain"},
        },
        dependent=DEPENDENT,
    )


def with_results(graph, score=0.75):
    why = "teachers: Teacher Quill, Teacher Quillon; literature: Codes (2nd ed.)"
    pairs = edges(
        ("007", "7"),
        ("7", "007"),
        ("7", "S3"),
        score=[score, score, 0.25],
        rank=[1, 1, 2],
        facets=[["teachers", "literature"], ["teachers", "literature"], ["authors"]],
        parts=[[0.5, score - 0.5], [0.5, score - 0.5], [0.25]],
        why=[why, why, "authors: Author Ampersand"],
    )
    communities = {
        "id": ["Subject-1", "Subject-2", "Subject-3"],
        "name": ["Teacher Quill, ciphers", "Design", "other"],
        "size": [2, 1, 1],
        "of": "Subject",
        "method": "average",
        "cohesion": [score, 0.0, 0.0],
        "suggested_name": ["Teacher Quill, ciphers", "Letterforms, typography", "other"],
    }
    members = edges(("007", "Subject-1"), ("7", "Subject-1"), ("S3", "Subject-2"), ("S4", "Subject-3"))
    settings = {"facets": {"all": {"kind": "neighbours"}}, "top_k": 2}
    clustering = Clustering(FrameTable(pl.DataFrame(communities)), FrameTable(members), {"threshold": 0.5})
    return replace(
        graph, scorings={"Subject": Scoring(FrameTable(pairs), settings)}, clusterings={"Subject": clustering}
    )


def sample_graph():
    return with_results(merge(Graph(), sample_batch()))


def contents(source):
    """All that a store holds as plain data, whatever the order of rows and columns."""
    graph = source.read()

    def table(rows):
        frame = rows.read()
        assert (rows.height, dict(rows.schema)) == (frame.height, dict(frame.schema))
        return dict(frame.schema), sorted(json.dumps(row, sort_keys=True) for row in frame.to_dicts())

    return {
        "nodes": {label: table(rows) for label, rows in graph.node_tables.items()},
        "edges": {kind: table(rows) for kind, rows in graph.edge_tables.items()},
        "domain": graph.domain,
        "scorings": {
            label: (table(each.pairs), each.settings, each.outdated) for label, each in graph.scorings.items()
        },
        "clusterings": {
            label: (table(each.communities), table(each.members), each.settings, each.outdated)
            for label, each in graph.clusterings.items()
        },
    }
