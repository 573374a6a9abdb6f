"""What every store does. A store moves whole tables and runs Cypher; it holds no algorithm."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ..errors import StoreError

if TYPE_CHECKING:
    import polars as pl

    from ..model import Graph

DEFAULT_FOLDER = ".simgraph"
NEO4J_SCHEMES = {scheme + tls for scheme in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}


class Store(Protocol):
    def read(self) -> Graph:
        """The current state. It never waits for a writer."""
        ...

    def update(self, plan: Callable[[Graph], Graph]) -> Graph:
        """Saves `plan(current state)` whole or not at all, one writer at a time, and returns it.

        A table that is the same object in both graphs is left as it is, and so is a result with the
        same `run`, apart from its `outdated` flag.
        """
        ...

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Runs read-only Cypher."""
        ...

    def close(self) -> None: ...


def open_store(location: str | Path | None = None, key: str | None = None) -> Store:
    """Opens a folder or a Neo4j URL; by default SIMGRAPH_STORE, else `./.simgraph`.

    `key` names the property that identifies nodes in a Neo4j graph that simgraph did not load.
    """
    location = str(location or os.environ.get("SIMGRAPH_STORE") or DEFAULT_FOLDER)
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        from .local import LocalStore

        return LocalStore(location)
    if scheme.lower() not in NEO4J_SCHEMES:
        raise StoreError(f"A store is a folder, or a bolt:// or neo4j:// address, not {scheme}://.")
    from .neo4j import Neo4jStore

    return Neo4jStore(location, key=key)
