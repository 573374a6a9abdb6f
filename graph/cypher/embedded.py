"""Runs Cypher with no server."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import polars as pl

from ..model import Graph
from ..reporting import task
from . import bulk
from .dialect.clauses import plan_query
from .dialect.expressions import Scope
from .dialect.parser import parse
from .dialect.projections import held
from .dialect.syntax import unsupported
from .dialect.values import from_python, to_python
from .guard import check_parameters, check_read_only
from .layout import Layout
from .rows import to_frame


def run_embedded(graph: Graph, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
    check_read_only(cypher)
    check_parameters(cypher, parameters or {})
    scope = Scope(Layout(graph), from_python(parameters or {}), datetime.now(UTC), plan_query)
    rows = []
    try:
        with task("Running Cypher"):
            columns, run = plan_query(parse(cypher), scope, bulk.shortcut)
            for row in run({}):
                rows.append([to_python(row[name]) for name in columns])
                held(len(rows))
    except RecursionError:
        raise unsupported("cannot read a query that is nested this deep", "Use a list and IN") from None
    return to_frame(columns, rows)
