"""What Neo4j Browser is given: a link to a first picture, a style, and favourite queries."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib import parse

import polars as pl

from ..graph.cypher.tokens import parameter_names, tokenize
from ..graph.model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, Clustering, Graph
from ..graph.stores.neo4j.names import COLOUR_PREFIX, quote
from ..loaders.shipped_queries import NamedQuery, shipped_queries

COMMUNITY_COLOURS = (
    *("#7FB2E5", "#F5A860", "#7FCB94", "#F08A8F", "#BCA0E0"),
    *("#6FD0D6", "#E3CB5E", "#F0A6D0", "#C9A68A", "#B4CC6C"),
)
LABEL_COLOURS = ("#D5E3F0", "#F7E3CC", "#D7EBD9", "#F5D9DB", "#E4DCF0", "#D2ECEE", "#F0EAC5")

# Browser adds every edge between the nodes that it draws, so a picture has to choose few nodes.
_COMMUNITIES = """MATCH (run:SimgraphRun {{label: {name}, kind: 'clustering'}})
MATCH (c:Community {{run: run.run}})
WITH c ORDER BY c.size DESC, c.id LIMIT 8
MATCH (n:{label})-[:IN_COMMUNITY]->(c)
WITH c, n ORDER BY COUNT {{ (n)<-[:SIMILAR_TO]-()-[:IN_COMMUNITY]->(c) }} DESC, n.id
WITH c, collect(n)[..5] AS core
UNWIND core AS n
MATCH (n)-[r:IN_COMMUNITY]->(c)
RETURN n, r, c"""
_SIMILAR = """MATCH (run:SimgraphRun {{label: {name}, kind: 'scoring'}})
MATCH (:{label})-[r:SIMILAR_TO {{run: run.run, rank: 1}}]->(n)
WITH run, n, count(r) AS nearest ORDER BY nearest DESC, n.id LIMIT 6
MATCH (n)-[r:SIMILAR_TO {{run: run.run}}]->(other) WHERE r.rank <= 4
RETURN n, r, other"""
_NEIGHBOURS = """MATCH (n:{label})
WITH n ORDER BY COUNT {{ (n)--() }} DESC, n.id LIMIT 5
OPTIONAL MATCH path = (n)--()
WITH n, collect(path)[..8] AS paths
RETURN n, paths"""


def first_picture(graph: Graph, label: str) -> str:
    return next(_pictures(graph, label))[1]


def _pictures(graph: Graph, label: str) -> Iterator[tuple[str, str]]:
    """Titles and queries, the most telling first."""
    names = {"label": quote(label), "name": _literal(label)}
    if label in graph.clusterings:
        yield "Picture: the cores of the largest communities", _COMMUNITIES.format(**names)
    if label in graph.scorings:
        yield "Picture: typical nodes and those most like them", _SIMILAR.format(**names)
    yield "Picture: the best connected nodes and their neighbours", _NEIGHBOURS.format(**names)


def link(store_url: str, browser_url: str | None, cypher: str) -> str:
    """An address that opens Browser on this server, with the query in its editor."""
    scheme, _, place = store_url.partition("://")
    host = re.sub(r":\d+$", "", place)
    page = browser_url or (
        f"https://{host}:7473/browser/" if "+s" in scheme else f"http://{host}:7474/browser/"
    )
    # Browser cuts the query at & or #, even where they are encoded for a URL.
    cypher = cypher.replace("&", r"\u0026").replace("#", r"\u0023")
    return (
        f"{page}?{parse.urlencode({'dbms': store_url, 'cmd': 'edit', 'arg': cypher}, quote_via=parse.quote)}"
    )


def community_colours(clustering: Clustering | None) -> pl.DataFrame:
    """`id, colour` of each member. The largest communities all differ, and then the colours repeat."""
    if clustering is None:
        return pl.DataFrame(schema={"id": pl.String, "colour": pl.Int64})
    by_size = clustering.communities.read(["id", "size"]).sort("size", "id", descending=[True, False])
    colours = by_size.select(target="id", colour=pl.int_range(pl.len()) % len(COMMUNITY_COLOURS))
    return clustering.members.read().join(colours, on="target").select("colour", id="source")


def write_files(graph: Graph, label: str, loaded: Sequence[str]) -> tuple[Path, Path]:
    """The style and the favourites. They name nodes, so they go in the cache, which `remove` empties."""
    assert graph.cache
    graph.cache.mkdir(parents=True, exist_ok=True)
    style, favourites = graph.cache / "style.grass", graph.cache / "favourites.zip"
    style.write_text(_style(sorted(graph.node_tables), loaded), encoding="utf-8")
    with zipfile.ZipFile(favourites, "w") as archive:
        for number, (title, cypher) in enumerate([*_pictures(graph, label), *_questions(graph, label)]):
            archive.writestr(f"simgraph/{number:02}.cypher", f"// {title}\n{cypher}\n")
    return style, favourites


def _style(labels: Sequence[str], loaded: Sequence[str]) -> str:
    """Of the rules that fit a node, the last wins. For a user's own label, Browser picks the caption."""

    def filled(colour: str, text: str = "#1F2430") -> dict[str, str]:
        return {"color": colour, "border-color": colour, "text-color-internal": text}

    named = {"caption": "'{name}'"}
    node = {"diameter": "80px", "border-width": "2px", "font-size": "10px", **filled("#E3E6EA"), **named}
    edge = {"color": "#C5CAD3", "shaft-width": "1px", "font-size": "8px", "padding": "3px"}
    edge |= {"text-color-external": "#6B7280", "text-color-internal": "#FFFFFF", "caption": "'<type>'"}
    rules = {"node": node, "relationship": edge}
    for label, colour in zip(labels, cycle(LABEL_COLOURS)):
        if re.fullmatch(r"\w+", label):  # A style has no way to quote a name.
            rules[f"node.{label}"] = filled(colour) | (named if label in loaded else {})
    for number, colour in enumerate(COMMUNITY_COLOURS):
        rules[f"node.{COLOUR_PREFIX}{number}"] = filled(colour)
    rules[f"node.{COMMUNITY}"] = {"diameter": "100px", **filled("#2F3747", "#FFFFFF"), **named}
    rules[f"relationship.{SIMILAR_TO}"] = {"color": "#D9480F", "shaft-width": "2px", "caption": "''"}
    rules[f"relationship.{IN_COMMUNITY}"] = {"caption": "''"}
    lines = []
    for selector, rule in rules.items():
        lines += [f"{selector} {{", *(f"  {key}: {value};" for key, value in rule.items()), "}"]
    return "\n".join([*lines, ""])


def _questions(graph: Graph, label: str) -> Iterator[tuple[str, str]]:
    """The shipped queries that this graph can answer, each with an example in place of its parameters."""
    known = {*graph.node_tables, *(kind.type for kind in graph.edge_tables), "SimgraphRun"}
    known |= {SIMILAR_TO} if graph.scorings else set()
    known |= {COMMUNITY, IN_COMMUNITY} if graph.clusterings else set()
    for shipped in shipped_queries().values():
        if not set(re.findall(r"[(\[]\w*:(\w+)", shipped.cypher)) <= known:
            continue
        cypher = shipped.cypher
        values = {name: _example(graph, label, shipped, name) for name in parameter_names(cypher)}
        for token in reversed(tokenize(cypher)):
            if token.kind == "parameter":
                cypher = cypher[: token.start] + _literal(values[token.text]) + cypher[token.end :]
        yield shipped.description, cypher


def _example(graph: Graph, label: str, shipped: NamedQuery, name: str) -> Any:
    if name in shipped.defaults:
        return shipped.defaults[name]
    if name == "community":
        clustering = graph.clusterings.get(label) or next(iter(graph.clusterings.values()))
        return clustering.communities.read(["id"])["id"].min()
    label = shipped.nodes.get(name, label)
    if label in graph.scorings and graph.scorings[label].pairs.height:
        pairs = graph.scorings[label].pairs.read(["score", "source", "target"])
        ids = list(pairs.top_k(1, by=pairs.columns).row(0)[1:])
    else:
        ids = graph.nodes(label, ["id"])["id"].bottom_k(2).sort().to_list()
    return ids if name in shipped.lists else ids[-1 if name == "b" else 0]


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
