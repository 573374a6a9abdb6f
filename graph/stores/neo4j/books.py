"""The bookkeeping nodes: what simgraph loaded, which runs are current, and what a large write left."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ...errors import StoreError
from .connection import Connection
from .writer import Writer

FORMAT = 1
RunKind = Literal["scoring", "clustering"]
Columns = dict[str, str]


@dataclass(frozen=True)
class State:
    """The one SimgraphState node."""

    domain: dict[str, Any] = field(default_factory=dict)
    # The columns that simgraph wrote, by label and by `str(EdgeKind)`. Any other property is the user's.
    tables: dict[str, Columns] = field(default_factory=dict)
    # The labels that simgraph wrote nodes or edges for.
    labels: list[str] = field(default_factory=list)
    # The --key that each label's results were written with.
    keys: dict[str, str] = field(default_factory=dict)
    # True from the first to the last transaction of a load that needs several.
    unfinished: bool = False

    def save(self, writer: Writer) -> None:
        cypher = "MERGE (state:SimgraphState) SET state.format = $format, state.json = $json"
        writer.run(cypher, format=FORMAT, json=json.dumps(asdict(self)))


@dataclass(frozen=True)
class Run:
    """A SimgraphRun node, which names a label's current scoring or clustering."""

    label: str
    kind: RunKind
    run: str
    outdated: bool
    # JSON: the result's settings, and the columns of each of its tables.
    settings: str
    tables: str
    edges: int

    @property
    def slot(self) -> tuple[str, RunKind]:
        return self.label, self.kind

    def columns(self, table: str) -> Columns:
        return json.loads(self.tables)[table]

    def save(self, writer: Writer) -> None:
        cypher = "MERGE (run:SimgraphRun {label: $run.label, kind: $run.kind}) SET run += $run"
        writer.run(cypher, run=asdict(self))

    def forget(self, writer: Writer) -> None:
        writer.run(
            "MATCH (run:SimgraphRun {label: $run.label, kind: $run.kind}) DELETE run", run=asdict(self)
        )


@dataclass(frozen=True)
class Books:
    state: State
    runs: dict[tuple[str, RunKind], Run]
    # The old and new runs of a write in several transactions, or None if there is no such write.
    pending: list[Run] | None


_READ = """
RETURN COLLECT { MATCH (state:SimgraphState) RETURN properties(state) },
       COLLECT { MATCH (run:SimgraphRun) RETURN properties(run) },
       COLLECT { MATCH (pending:SimgraphPending) RETURN pending.runs }
"""


def read_books(connection: Connection) -> Books:
    states, runs, pending = connection.rows(_READ)[0]
    try:
        if states and states[0]["format"] > FORMAT:
            raise StoreError(f"A newer simgraph wrote the graph at {connection.url}. Upgrade simgraph.")
        current = [Run(**{name: run[name] for name in Run.__dataclass_fields__}) for run in runs]
        return Books(
            state=State(**json.loads(states[0]["json"])) if states else State(),
            runs={run.slot: run for run in current},
            pending=[Run(**run) for each in pending for run in json.loads(each)] if pending else None,
        )
    except (KeyError, TypeError, ValueError):
        raise StoreError(
            f"A SimgraphState or SimgraphRun node at {connection.url} was changed by hand. "
            "Restore it, or delete it."
        ) from None


def note_pending(writer: Writer, runs: list[Run]) -> None:
    writer.run(
        "MATCH (pending:SimgraphPending) SET pending.runs = $runs", runs=json.dumps([*map(asdict, runs)])
    )
