"""A store in a folder: write-once Parquet files, and a manifest that is swapped atomically."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import StoreError
from ..model import Clustering, EdgeKind, Graph, Match, Scoring, Table, narrow, new_run
from ..reporting import task

FORMAT = 1
MANIFEST, TABLES, CACHE, LOCK = "manifest.json", "tables", "cache", "writer.lock"


class ParquetTable:
    """Holds its file open, so that it stays readable after a later writer has deleted it."""

    def __init__(self, path: Path, height: int) -> None:
        self.path, self.height = path, height
        self._file = path.open("rb")

    def __del__(self) -> None:
        with suppress(AttributeError):
            self._file.close()

    @property
    def schema(self) -> Mapping[str, pl.DataType]:
        return self._guarded(lambda rows: rows.collect_schema())

    def read(self, columns: Sequence[str] | None = None, match: Match | None = None) -> pl.DataFrame:
        return self._guarded(lambda rows: narrow(rows, columns, match))

    def _guarded(self, action: Callable[[pl.LazyFrame], Any]) -> Any:
        try:
            return action(pl.scan_parquet(self._file))
        except (pl.exceptions.ComputeError, pl.exceptions.PanicException, OSError) as error:
            raise _damaged(self.path.parents[1], f"{self.path.name} cannot be read") from error


class LocalStore:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()

    def read(self) -> Graph:
        while True:
            manifest = self._manifest()
            try:
                return self._open(manifest)
            except FileNotFoundError as error:
                # A writer may have replaced the manifest, and swept its files, since we read it.
                if self._manifest() == manifest:
                    raise _damaged(self.folder, f"{Path(error.filename).name} is missing") from None
            except (KeyError, TypeError, AttributeError):
                raise _damaged(self.folder, f"{MANIFEST} is incomplete") from None

    def update(self, plan: Callable[[Graph], Graph]) -> Graph:
        from filelock import FileLock

        self.read()  # Refuses a foreign or damaged folder before anything is put in it.
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with task("Waiting for another writer"):
                held = FileLock(self.folder / LOCK).acquire()
            with held:
                planned = plan(self.read())
                try:
                    self._save(planned)
                finally:
                    self._sweep()
                return self.read()
        except (OSError, pl.exceptions.ComputeError) as error:
            if isinstance(error, pl.exceptions.ComputeError) and "os error" not in str(error):
                raise
            cause = getattr(error, "strerror", None) or error
            raise StoreError(f"Cannot write the store {self.folder}: {cause}. It is as it was.") from error

    def query(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
        from ..cypher.embedded import run_embedded

        return run_embedded(self.read(), cypher, parameters)

    def close(self) -> None:
        pass

    def _manifest(self) -> dict[str, Any] | None:
        try:
            names = set(os.listdir(self.folder))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError(f"Cannot open the store {self.folder}: {error.strerror}.") from None
        if MANIFEST not in names:
            if LOCK in names and TABLES in names:
                raise _damaged(self.folder, f"{MANIFEST} is missing")
            if any(name not in (LOCK, f"{MANIFEST}.new", ".DS_Store") for name in names):
                raise self._foreign()
            return None
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
        except (OSError, ValueError):
            raise _damaged(self.folder, f"{MANIFEST} cannot be read") from None
        if not isinstance(manifest, dict) or not isinstance(manifest.get("simgraph_format"), int):
            raise self._foreign()
        if manifest["simgraph_format"] > FORMAT:
            raise StoreError(
                f"The store {self.folder} has format {manifest['simgraph_format']}, from a newer simgraph; "
                f"this one reads up to format {FORMAT}. Upgrade simgraph."
            )
        return manifest

    def _foreign(self) -> StoreError:
        return StoreError(f"{self.folder} is not a simgraph store. Give --store a new or empty folder.")

    def _open(self, manifest: dict[str, Any] | None) -> Graph:
        if manifest is None:
            return Graph()

        def table(entry: dict[str, Any]) -> ParquetTable:
            path = self.folder / TABLES / Path(entry["file"]).name
            opened = ParquetTable(path, entry["rows"])
            if path.stat().st_size != entry["bytes"]:
                raise _damaged(self.folder, f"{path.name} has the wrong size")
            return opened

        def result(entry: dict[str, Any]) -> dict[str, Any]:
            tables = {name: table(each) for name, each in entry["tables"].items()}
            return {**tables, **{name: entry[name] for name in ("settings", "run", "outdated")}}

        return Graph(
            node_tables={label: table(entry) for label, entry in manifest["nodes"].items()},
            edge_tables={EdgeKind(*entry["kind"]): table(entry) for entry in manifest["edges"]},
            domain=manifest["domain"],
            scorings={label: Scoring(**result(entry)) for label, entry in manifest["scorings"].items()},
            clusterings={
                label: Clustering(**result(each)) for label, each in manifest["clusterings"].items()
            },
            cache=self.folder / CACHE,
        )

    def _save(self, graph: Graph) -> None:
        if self._manifest() is None:
            # The manifest comes before any table, so tables without one always mean damage.
            self._swap_manifest(self._describe(Graph()))
        (self.folder / TABLES).mkdir(exist_ok=True)
        with task("Writing the store"):
            manifest = self._describe(graph)
        if manifest != self._manifest():
            _sync_folder(self.folder / TABLES)
            self._swap_manifest(manifest)

    def _describe(self, graph: Graph) -> dict[str, Any]:
        def result(of: Scoring | Clustering, *names: str) -> dict[str, Any]:
            tables = {name: self._entry(getattr(of, name)) for name in names}
            return {"tables": tables, "settings": of.settings, "run": of.run, "outdated": of.outdated}

        return {
            "simgraph_format": FORMAT,
            "nodes": {label: self._entry(table) for label, table in graph.node_tables.items()},
            "edges": [
                {"kind": list(kind), **self._entry(table)} for kind, table in graph.edge_tables.items()
            ],
            "domain": graph.domain,
            "scorings": {label: result(each, "pairs") for label, each in graph.scorings.items()},
            "clusterings": {
                label: result(each, "communities", "members") for label, each in graph.clusterings.items()
            },
        }

    def _entry(self, table: Table) -> dict[str, Any]:
        """Describes the table's file, which it writes if this store does not have it yet."""
        if (
            isinstance(table, ParquetTable)
            and table.path.parent == self.folder / TABLES
            and table.path.exists()
        ):
            path = table.path
        else:
            path = self.folder / TABLES / f"{new_run()}.parquet"
            with path.open("xb") as file:
                table.read().write_parquet(file, compression="lz4")
                os.fsync(file.fileno())
        return {"file": path.name, "rows": table.height, "bytes": path.stat().st_size}

    def _swap_manifest(self, manifest: dict[str, Any]) -> None:
        pending = self.folder / f"{MANIFEST}.new"
        with pending.open("w", encoding="utf-8") as file:
            json.dump(manifest, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(self.folder / MANIFEST)
        _sync_folder(self.folder)

    def _sweep(self) -> None:
        """Deletes the files of earlier states and of writers that were killed."""
        manifest = json.dumps(self._manifest())
        for path in (self.folder / TABLES).glob("*.parquet"):
            if path.name not in manifest:
                with suppress(OSError):  # Windows keeps a file that a reader has open, until the next sweep.
                    path.unlink()


def _damaged(folder: Path, cause: str) -> StoreError:
    return StoreError(f"The store {folder} is damaged: {cause}. Restore it, or load into a new folder.")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
