"""Write transactions: the lock that writers take turns by, one transaction, or a series of them."""

from __future__ import annotations

import re
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from typing import Any

import neo4j
import polars as pl
from neo4j import exceptions

from ...errors import StoreError
from ...model import new_run
from ...parallel import split
from ...reporting import task
from .connection import Connection, execute
from .names import quote

ROWS_PER_STATEMENT = 20_000
# What the server's heap holds for a written row and for each of its values, until the commit is done.
ROW_BYTES, VALUE_BYTES = 600, 120
# The size of a transaction in a series. Larger ones are no faster.
STEP_BYTES = 64 * 2**20
# Taken as the server's limit where it does not tell.
USUAL_LIMIT = 512 * 2**20


def heap_bytes(rows: int, values: pl.DataFrame | None = None) -> int:
    """An estimate of the server memory that writing these rows takes."""
    if values is None:
        return rows * ROW_BYTES
    return rows * (ROW_BYTES + VALUE_BYTES * values.width) + 4 * int(values.estimated_size())


def transaction_budget(connection: Connection) -> int:
    """The `heap_bytes` that one transaction may take: most of the server's lowest limit."""
    names = [
        "dbms.memory.transaction.total.max",
        "db.memory.transaction.total.max",
        "db.memory.transaction.max",
    ]
    shown = connection.rows("SHOW SETTINGS $names YIELD value", {"names": names})
    sizes = [re.fullmatch(r"([\d.]+)([KMGT])iB", str(value)) for (value,) in shown]
    limits = [float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1) for size in sizes if size]
    return int(0.8 * min(limits, default=USUAL_LIMIT))


def properties(values: pl.DataFrame) -> tuple[list[tuple[str, str]], dict[str, pl.Series]]:
    """Each column's quoted name and its value at row `i`, with the parameters that those refer to."""
    columns = {f"p{n}": column for n, column in enumerate(values)}
    return [(quote(column.name), f"${name}[i]") for name, column in columns.items()], columns


class Writer:
    """Writes in one transaction."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction
        self._statement_bytes = STEP_BYTES

    def run(self, cypher: str, /, **parameters: Any) -> list[list[Any]]:
        return execute(self._transaction, cypher, parameters).values()

    def each(self, cypher: str, columns: Mapping[str, pl.Series], /, **parameters: Any) -> list[Any]:
        """Runs Cypher for every row `i` of the columns, and joins the lists that it returns.

        The columns travel as one list each, since a map per row costs more at both ends.
        """
        frame, returned = pl.DataFrame(dict(columns)), []
        row_bytes = heap_bytes(frame.height, frame) / max(frame.height, 1)
        size = max(1, min(ROWS_PER_STATEMENT, int(self._statement_bytes / max(row_bytes, 1))))
        with task("Writing to Neo4j", frame.height) as progress:
            for block in split(frame.height, size):
                self._make_room(row_bytes * len(block))
                lists = frame[block.start : block.stop].to_dict(as_series=False)
                rows = self.run(
                    f"UNWIND range(0, $last) AS i {cypher}", last=len(block) - 1, **lists, **parameters
                )
                returned.extend(rows[0][0] if rows else ())
                progress.advance(len(block))
        return returned

    def commit(self) -> None:
        self._transaction.commit()

    def _make_room(self, size: float) -> None:
        pass


class SeriesWriter(Writer):
    """Writes in as many transactions as it takes. The caller holds the lock.

    Each transaction first locks the SimgraphPending node and checks that it is still this writer's. So the
    next writer waits for a commit that was under way at a kill, and a writer that lost the lock stops.
    """

    def __init__(self, session: neo4j.Session, budget: int) -> None:
        super().__init__(session.begin_transaction())
        self._session, self._token, self._size = session, new_run(), 0.0
        self._statement_bytes = self.step_bytes = min(STEP_BYTES, budget // 4)
        self.run(
            "MERGE (pending:SimgraphPending) ON CREATE SET pending.runs = '[]' SET pending.token = $token",
            token=self._token,
        )

    def commit(self) -> None:
        super().commit()
        self._transaction, self._size = self._session.begin_transaction(), 0.0
        claim = "MATCH (pending:SimgraphPending) SET pending.held = $token RETURN pending.token"
        if self.run(claim, token=self._token) != [[self._token]]:
            raise StoreError("Another writer took over while this one was cut off. Run the command again.")

    def finish(self) -> None:
        self.run("MATCH (pending:SimgraphPending) DELETE pending")
        super().commit()

    def _make_room(self, size: float) -> None:
        # Committing before a statement keeps a load's last rows together with the note that it is finished.
        if self._size >= self.step_bytes:
            self.commit()
        self._size += size


@contextmanager
def locked(connection: Connection) -> Generator[Writer]:
    """A transaction that no other writer has at the same time. Unless committed, it leaves nothing.

    The lock is the one that a uniqueness constraint takes on a value, so the server frees it the moment
    that its holder's connection ends.
    """
    with connection.session(writing=True) as session:
        with task("Waiting for another writer"):
            _ensure_constraint(session)
            writer = Writer(session.begin_transaction())
            writer.run("MERGE (lock:SimgraphLock {name: 'writer'}) DELETE lock")
        yield writer


def _ensure_constraint(session: neo4j.Session) -> None:
    cypher = (
        "CREATE CONSTRAINT simgraph_lock IF NOT EXISTS FOR (lock:SimgraphLock) REQUIRE lock.name IS UNIQUE"
    )
    try:
        session.execute_write(lambda transaction: transaction.run(cypher).consume())
    except exceptions.Neo4jError:
        # Two first writers may both try to create it. The loser now finds it, and any other cause recurs.
        session.run(cypher).consume()
