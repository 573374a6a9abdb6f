"""A store in a folder: write-once Parquet files, and a manifest that is swapped atomically."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import StoreError
from ..model import Clustering, EdgeKind, Graph, Scoring, Table
from ..reporting import task
from .manifest import (
    CACHE,
    LOCK,
    MANIFEST,
    PENDING,
    TABLES,
    Manifest,
    damaged,
    read_manifest,
    swap_manifest,
    sync_folder,
)
from .parquet import ParquetTable, write_table


class LocalStore:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()

    def read(self) -> Graph:
        return self._open()[0]

    def update(self, plan: Callable[[Graph], Graph]) -> Graph:
        # Refuses a foreign or damaged folder before anything is put in it.
        self.read()
        with self._locked():
            current, tables = self._open()
            for table in tables:
                table.verify()
            try:
                self._save(plan(current))
            finally:
                self._sweep()
            return self.read()

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        from ..cypher.embedded import run_embedded

        return run_embedded(self.read(), cypher, parameters)

    def close(self) -> None:
        pass

    def _open(self) -> tuple[Graph, list[ParquetTable]]:
        """The current state, and every table in it."""
        while (manifest := read_manifest(self.folder)) is not None:
            try:
                return _opened(self.folder, manifest)
            except FileNotFoundError as error:
                # A writer may have replaced the manifest, and swept its files, since we read it.
                if read_manifest(self.folder) == manifest:
                    raise damaged(self.folder, f"{Path(error.filename).name} is missing") from None
            except OSError as error:
                raise StoreError(f"Cannot open the store {self.folder}: {error.strerror}.") from None
        return Graph(), []

    @contextmanager
    def _locked(self) -> Generator[None]:
        """Waits to be the one writer. If that leaves the store blank, it leaves no trace of itself."""
        from filelock import FileLock

        new_folders = [path for path in (self.folder, *self.folder.parents) if not path.exists()]
        with self._writing(), task("Waiting for another writer"):
            self.folder.mkdir(parents=True, exist_ok=True)
            held = FileLock(self.folder / LOCK).acquire()
        with held:
            is_new = read_manifest(self.folder) is None
            try:
                yield
            except BaseException:
                if is_new:
                    self._discard_if_blank(new_folders)
                raise

    @contextmanager
    def _writing(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise StoreError(f"Cannot write the store {self.folder}: {cause}. It is as it was.") from error

    def _save(self, graph: Graph) -> None:
        with self._writing(), task("Writing the store"):
            if (before := read_manifest(self.folder)) is None:
                # The manifest comes before any table, so tables without one always mean damage.
                swap_manifest(self.folder, self._describe(Graph()))
            (self.folder / TABLES).mkdir(exist_ok=True)
            if (manifest := self._describe(graph)) != before:
                sync_folder(self.folder / TABLES)
                swap_manifest(self.folder, manifest)

    def _describe(self, graph: Graph) -> Manifest:
        def result(of: Scoring | Clustering, *names: str) -> dict[str, Any]:
            tables = {name: self._entry(getattr(of, name)) for name in names}
            return {"tables": tables, "settings": of.settings, "run": of.run, "outdated": of.outdated}

        manifest = {
            "nodes": {label: self._entry(table) for label, table in graph.node_tables.items()},
            "edges": [{"kind": kind, **self._entry(table)} for kind, table in graph.edge_tables.items()],
            "domain": graph.domain,
            "scorings": {label: result(each, "pairs") for label, each in graph.scorings.items()},
            "clusterings": {
                label: result(each, "communities", "members") for label, each in graph.clusterings.items()
            },
        }
        return json.loads(json.dumps(manifest))  # As it will be read back: tuples become lists.

    def _entry(self, table: Table) -> dict[str, Any]:
        """Describes the table's file, which it writes if this store does not have it yet."""
        folder = self.folder / TABLES
        if isinstance(table, ParquetTable) and table.path.parent == folder and table.path.exists():
            return table.entry
        return write_table(folder, table)

    def _sweep(self) -> None:
        """Deletes the files of earlier states and of writers that were killed."""
        manifest = json.dumps(read_manifest(self.folder))
        for path in (self.folder / PENDING, *(self.folder / TABLES).glob("*.parquet")):
            if path.name not in manifest:
                with suppress(OSError):  # Windows keeps a file that a reader has open, until the next sweep.
                    path.unlink()

    def _discard_if_blank(self, new_folders: list[Path]) -> None:
        if any((read_manifest(self.folder) or {}).values()):
            return
        with suppress(OSError):
            if (self.folder / TABLES).exists():
                (self.folder / TABLES).rmdir()
            (self.folder / MANIFEST).unlink(missing_ok=True)
            (self.folder / LOCK).unlink()
            for folder in new_folders:
                folder.rmdir()


def _opened(folder: Path, manifest: Manifest) -> tuple[Graph, list[ParquetTable]]:
    opened: list[ParquetTable] = []

    def table(entry: Mapping[str, Any]) -> ParquetTable:
        opened.append(ParquetTable(folder / TABLES, entry))
        return opened[-1]

    def result(entry: Mapping[str, Any]) -> dict[str, Any]:
        tables = {name: table(each) for name, each in entry["tables"].items()}
        return {**tables, **{name: entry[name] for name in ("settings", "run", "outdated")}}

    graph = Graph(
        node_tables={label: table(entry) for label, entry in manifest["nodes"].items()},
        edge_tables={EdgeKind(*entry["kind"]): table(entry) for entry in manifest["edges"]},
        domain=manifest["domain"],
        scorings={label: Scoring(**result(entry)) for label, entry in manifest["scorings"].items()},
        clusterings={label: Clustering(**result(entry)) for label, entry in manifest["clusterings"].items()},
        cache=folder / CACHE,
    )
    return graph, opened
