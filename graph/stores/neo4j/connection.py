"""The link to a server: signing in, reading in bulk, and its failures as one-line errors."""

from __future__ import annotations

import logging
import os
import re
import socket
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, LiteralString, cast
from urllib.parse import unquote

import neo4j
import polars as pl
from neo4j import exceptions

from ...errors import StoreError
from ...parallel import map_blocks, split

CONNECT_SECONDS = 10
ROWS_PER_READ = 50_000
_ADDRESS = re.compile(
    r"(?P<scheme>(bolt|neo4j)(\+s|\+ssc)?)://((?P<credentials>.*)@)?"
    r"(?P<place>([\w-]{1,63}(\.[\w-]{1,63})*|\[[0-9a-f:]+\])(:(?P<port>\d{1,5}))?)/?",
    re.IGNORECASE | re.ASCII,
)

# Without a handler, the driver would print its own account of each failure.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class OutOfServerMemoryError(StoreError):
    """A transaction outgrew what the server allows."""


def execute(
    runner: neo4j.Session | neo4j.Transaction, cypher: str, parameters: Mapping[str, Any] | None = None
) -> neo4j.Result:
    """Runs Cypher that was put together from constants and quoted names."""
    return runner.run(cast(LiteralString, cypher), dict(parameters or {}))


class Connection:
    def __init__(self, url: str) -> None:
        parts = _ADDRESS.fullmatch(url.strip())
        if parts is None or int(parts["port"] or 0) > 65535:
            # The address is not shown, since there is no telling which part of it is a password.
            raise StoreError("That is not a Neo4j address. Give one like bolt://localhost:7687.")
        self.url = f"{parts['scheme'].lower()}://{parts['place']}"
        self.database = os.environ.get("NEO4J_DATABASE") or None
        user, _, password = map(unquote, (parts["credentials"] or "").partition(":"))
        user = user or os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = password or os.environ.get("NEO4J_PASSWORD")
        self._driver = neo4j.GraphDatabase.driver(
            self.url,
            auth=(user, password) if password else None,
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, writing: bool = False) -> Generator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self.database,
                default_access_mode=neo4j.WRITE_ACCESS if writing else neo4j.READ_ACCESS,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                fetch_size=-1,
            ) as session:
                yield session
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise self._explain(error) from None
        except ValueError as error:
            if not isinstance(error.__cause__, socket.gaierror):
                raise
            raise self._explain(error) from None  # The driver's way to say that it found no such host.

    def rows(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[list[Any]]:
        with self.session() as session:
            return execute(session, cypher, parameters).values()

    def value(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> Any:
        return self.rows(cypher, parameters)[0][0]

    def columns(
        self,
        rows: pl.Series,
        match: str,
        expressions: Sequence[str],
        parameters: Mapping[str, Any] | None = None,
        fan_out: float = 1,
    ) -> list[list[Any]]:
        """A list per expression, over what `match` finds from each internal id `i` in `rows`.

        The driver is slow per record and fast per value, so a block of rows comes as one record of
        lists. `collect` skips nulls, so an expression must yield none.
        """
        collected = ", ".join(f"collect({each}) AS c{n}" for n, each in enumerate(expressions))
        cypher = f"UNWIND $rows AS i {match} RETURN {collected}"

        def read_block(_: None, block: range) -> list[Any]:
            given = {**(parameters or {}), "rows": rows[block.start : block.stop].to_list()}
            return self.rows(cypher, given)[0]

        blocks = split(len(rows), max(1, int(ROWS_PER_READ / max(fan_out, 1))))
        columns: list[list[Any]] = [[] for _ in expressions]
        for record in map_blocks(read_block, None, blocks, "Reading from Neo4j") if blocks else ():
            for column, values in zip(columns, record, strict=True):
                column.extend(values)
        return columns

    def _explain(self, error: Exception) -> StoreError:
        server = f"Neo4j at {self.url}"
        if isinstance(error, exceptions.IncompleteCommit):
            return StoreError(f"Lost {server} while saving. When it is back, run the command again.")
        if not isinstance(error, exceptions.Neo4jError):
            return StoreError(f"Cannot reach {server}. Start it, or check the address and its Bolt port.")
        code = error.code or ""
        if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
            return StoreError(
                f"{server} did not accept the user and password. "
                "Set NEO4J_PASSWORD, and NEO4J_USERNAME if the user is not neo4j."
            )
        if code.endswith("CredentialsExpired"):
            return StoreError(
                f"{server} wants a new password. Change it in Browser, then set NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return StoreError(f"{server} has no database {self.database}. Check NEO4J_DATABASE.")
        if "OutOfMemory" in code or "MemoryLimit" in code:
            return OutOfServerMemoryError(f"{server} ran out of memory. Raise server.memory.heap.max_size.")
        return StoreError(f"{server} answered: {first_line(error)}")


def first_line(error: exceptions.Neo4jError) -> str:
    return (error.message or error.code or "").strip().partition("\n")[0]
