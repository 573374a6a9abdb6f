"""The Cypher queries that ship in `queries/`, each under its file's name.

A file starts with comments: what it answers, then `$name: Label` for a parameter that is a node,
`$name: [Label]` for a list of nodes, and `$name = JSON` for a default.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import polars as pl

from ..graph.cypher.api import query
from ..graph.cypher.parameters import typed_parameters
from ..graph.cypher.tokens import parameter_names
from ..graph.errors import NotFoundError
from ..graph.lookup import find_node
from ..graph.stores.base import Store


class NamedQuery(NamedTuple):
    description: str
    cypher: str
    defaults: Mapping[str, Any]
    # The label of each parameter that names a node, or a list of them.
    nodes: Mapping[str, str]
    lists: frozenset[str]


def shipped_queries() -> dict[str, NamedQuery]:
    found = {file.name: file for file in (files("simgraph.loaders") / "queries").iterdir()}
    return {name.removesuffix(".cypher"): _parse(found[name].read_text("utf-8")) for name in sorted(found)}


def _parse(text: str) -> NamedQuery:
    defaults = {name: json.loads(value) for name, value in re.findall(r"^// \$(\w+) = (.+)", text, re.M)}
    nodes = dict(re.findall(r"^// \$(\w+): \[?(\w+)", text, re.M))
    lists = frozenset(re.findall(r"^// \$(\w+): \[", text, re.M))
    cypher = re.sub(r"^//.*\n", "", text, flags=re.M).strip()
    return NamedQuery(text.partition("\n")[0].removeprefix("// "), cypher, defaults, nodes, lists)


def named_queries() -> pl.DataFrame:
    """`name, parameters, description, cypher` of each shipped query."""

    def usage(each: NamedQuery) -> str:
        names = sorted(parameter_names(each.cypher), key=lambda name: name in each.defaults)
        return " ".join(
            f"[{name}={each.defaults[name]}]" if name in each.defaults else name for name in names
        )

    rows = [(name, usage(each), each.description, each.cypher) for name, each in shipped_queries().items()]
    return pl.DataFrame(rows, ["name", "parameters", "description", "cypher"], orient="row")


def run_query(store: Store, name_or_cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
    """Runs a shipped query, whose nodes may be given by id or by name, or else any Cypher that only reads."""
    name, shipped = name_or_cypher.strip(), shipped_queries()
    if not re.fullmatch(r"[\w-]+", name):
        return query(store, name_or_cypher, parameters)
    if name not in shipped:
        raise NotFoundError(f"No query has the name {name}. The names are: {', '.join(shipped)}.")
    chosen, graph = shipped[name], store.read()
    values = typed_parameters(store, chosen.cypher, {**chosen.defaults, **(parameters or {})})
    for key in chosen.nodes.keys() & values.keys():
        given = values[key] if isinstance(values[key], list | tuple) else [values[key]]
        ids = [find_node(graph, each, chosen.nodes[key]).id for each in given]
        values[key] = ids if key in chosen.lists else ids[0]
    return query(store, chosen.cypher, values)
