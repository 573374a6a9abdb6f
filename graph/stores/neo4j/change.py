"""Saves a planned graph: in one transaction where that fits, else in a series that ends in a switch."""

from __future__ import annotations

from dataclasses import replace

from ...model import Clustering, Graph, Scoring
from .books import Run, RunKind, State, note_pending, read_books
from .colours import clear_colours
from .connection import Connection
from .data_change import DataChange
from .result_change import NewResult, clear
from .survey import Survey
from .writer import STEP_BYTES, SeriesWriter, Writer, heap_bytes


class Change:
    def __init__(self, survey: Survey, planned: Graph) -> None:
        self._survey, self._stored = survey, survey.books.runs
        self.data = DataChange(survey, planned)
        results: dict[tuple[str, RunKind], Scoring | Clustering] = {
            **{(label, "scoring"): result for label, result in planned.scorings.items()},
            **{(label, "clustering"): result for label, result in planned.clusterings.items()},
        }
        self._kept = {
            slot: replace(run, outdated=results[slot].outdated)
            for slot, run in self._stored.items()
            if slot in results and results[slot].run == run.run
        }
        self._new = {
            slot: NewResult(slot[0], each) for slot, each in results.items() if slot not in self._kept
        }
        self._old = {slot: run for slot, run in self._stored.items() if slot not in self._kept}
        self._state = self._next_state(planned)

    @property
    def heap_bytes(self) -> int:
        cleared = heap_bytes(sum(run.edges for run in self._old.values()))
        return self.data.heap_bytes + cleared + sum(new.heap_bytes for new in self._new.values())

    def write_at_once(self, writer: Writer) -> None:
        connection = self._survey.connection
        self.data.write(writer)
        for slot, new in self._new.items():
            if slot in self._old:
                new.replace(writer, self.data.locate, connection, self._old[slot])
            else:
                new.write(writer, self.data.locate)
        for slot in self._old.keys() - self._new.keys():
            clear(writer, connection, self._old[slot], heir=None)
        self._clear_colours(writer)
        self._switch(writer)
        writer.commit()

    def write_in_series(self, writer: SeriesWriter, budget: int) -> None:
        note_pending(writer, [*self._old.values(), *(new.run for new in self._new.values())])
        writer.commit()
        if self.data.heap_bytes:
            self._write_data(writer, fits=self.data.heap_bytes <= budget)
        for new in self._new.values():
            new.write(writer, self.data.locate)
        self._switch(writer)
        writer.commit()
        self._clear_colours(writer)
        sweep(writer, self._survey.connection)

    def _write_data(self, writer: SeriesWriter, fits: bool) -> None:
        """The books go first, so that a load that is cut short is known for one, and can be run again."""
        stored = self._survey.books.state.tables
        tables = {name: {**stored.get(name, {}), **columns} for name, columns in self._state.tables.items()}
        replace(self._state, tables={**stored, **tables}, unfinished=True).save(writer)
        for slot, run in self._stored.items():
            self._kept.get(slot, replace(run, outdated=True)).save(writer)
        step = writer.step_bytes
        if fits:
            writer.step_bytes = 2 * self.data.heap_bytes + STEP_BYTES
        self.data.write(writer)
        self._state.save(writer)
        writer.commit()
        writer.step_bytes = step

    def _switch(self, writer: Writer) -> None:
        if self._state != self._survey.books.state:
            self._state.save(writer)
        for slot in self._old.keys() - self._new.keys():
            self._old[slot].forget(writer)
        for run in (*self._kept.values(), *(new.run for new in self._new.values())):
            if run != self._stored.get(run.slot):
                run.save(writer)

    def _clear_colours(self, writer: Writer) -> None:
        for run in self._old.values():
            if run.kind == "clustering":
                clear_colours(writer, self._survey, run.label)

    def _next_state(self, planned: Graph) -> State:
        state, key = self._survey.books.state, self._survey.key
        present = {*planned.node_tables, *map(str, planned.edge_tables)}
        tables = {**state.tables, **self.data.written}
        domain = self._survey.without_usual_weights(planned.domain, {kind.type for kind in self.data.edges})
        return State(
            domain={section: dict(values) for section, values in domain.items()},
            tables={
                name: each
                for name, each in tables.items()
                if name in present or name not in self.data.written
            },
            labels=sorted({*state.labels, *self.data.labels} & present),
            keys={**state.keys, **({label: key for label, _ in self._new} if key else {})},
            unfinished=state.unfinished and not self.data.heap_bytes,
        )


def sweep(writer: SeriesWriter, connection: Connection) -> None:
    """Ends a series, this writer's or a killed one's: clears those of its runs that are not current."""
    books = read_books(connection)
    for run in books.pending or ():
        current: Run | None = books.runs.get(run.slot)
        if current is None or current.run != run.run:
            clear(writer, connection, run, heir=current)
    writer.finish()
