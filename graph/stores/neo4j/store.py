"""A store in a Neo4j database, which may also hold a graph of the user's own."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import polars as pl
from neo4j import exceptions

from ...cypher.guard import check_read_only
from ...cypher.rows import to_frame
from ...errors import SettingsError, StoreError
from ...model import Graph
from ...reporting import note
from .change import Change, sweep
from .colours import add_colours, clear_colours
from .connection import Connection, OutOfServerMemoryError, execute, first_line
from .names import MARK, quote
from .survey import Survey
from .writer import SeriesWriter, locked, transaction_budget

# After the server has run out of memory, transactions are made this much smaller.
RETRY_SHARE = 1 / 16


class Neo4jStore:
    def __init__(self, url: str, key: str | None = None) -> None:
        self._connection, self._key = Connection(url), key or None

    @property
    def url(self) -> str:
        """The address, without any password."""
        return self._connection.url

    def read(self) -> Graph:
        survey = Survey(self._connection, self._key)
        if survey.books.state.unfinished:
            note("A large load is under way or was cut short, so part of it is missing. If so, run it again.")
        return survey.graph()

    def update(self, plan: Callable[[Graph], Graph]) -> Graph:
        budget = transaction_budget(self._connection)
        try:
            self._save(plan, budget)
        except OutOfServerMemoryError:
            self._save(plan, int(budget * RETRY_SHARE))
        return self.read()

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        check_read_only(cypher)
        with self._connection.session() as session, session.begin_transaction() as transaction:
            try:
                result = execute(transaction, cypher, parameters)
                return to_frame(result.keys(), result.values())
            except exceptions.ClientError as error:
                raise SettingsError(f"Neo4j cannot run the query: {first_line(error)}") from None
            except OverflowError:
                raise SettingsError("A parameter is too large: Neo4j's integers have 64 bits.") from None

    def owns(self, label: str) -> bool:
        """Whether simgraph wrote every node of the label."""
        return self._connection.value(f"RETURN NOT EXISTS {{ (n:{quote(label)}) WHERE n.{MARK} IS NULL }}")

    def paint(self, label: str, colours: pl.DataFrame) -> None:
        """Gives the label's nodes exactly these colour labels: a frame of `id` and a number `colour`."""
        with locked(self._connection) as writer:
            survey = Survey(self._connection, self._key)
            clear_colours(writer, survey, label)
            add_colours(writer, survey, label, colours)
            writer.commit()

    def close(self) -> None:
        self._connection.close()

    def _save(self, plan: Callable[[Graph], Graph], budget: int) -> None:
        with locked(self._connection) as writer:
            survey = self._survey_after_sweep(budget)
            change = Change(survey, plan(survey.graph()))
            if change.heap_bytes <= budget:
                change.write_at_once(writer)
            else:
                with self._connection.session(writing=True) as session:
                    series = SeriesWriter(session, budget)
                    writer.run("RETURN 1")  # Fails if the lock was lost while the plan ran.
                    change.write_in_series(series, budget)
        self._index(label for label, difference in change.data.nodes.items() if difference.created.height)

    def _survey_after_sweep(self, budget: int) -> Survey:
        survey = Survey(self._connection, self._key)
        if survey.books.pending is None:
            return survey
        with self._connection.session(writing=True) as session:
            series = SeriesWriter(session, budget)
            series.commit()
            sweep(series, self._connection)
        return Survey(self._connection, self._key)

    def _index(self, labels: Iterable[str]) -> None:
        """Indexes ids for the user's queries. Coming after the write, it fills in the background."""
        for label in labels:
            name = f"simgraph_{hashlib.sha256(label.encode()).hexdigest()[:12]}"
            # The data is saved by now, and a missing index costs only speed.
            with suppress(StoreError), self._connection.session(writing=True) as session:
                execute(
                    session, f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{quote(label)}) ON (n.id)"
                ).consume()
