"""Runs statements on Ladybug, in a throwaway copy of the graph that is kept in the store's cache."""

from __future__ import annotations

import hashlib
import pickle
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import StoreError
from ..parallel import thread_count
from ..reporting import task
from ..stores.parquet import ParquetTable
from . import worker
from .layout import RUN_LABEL, STATE_LABEL
from .schema import Schema

# Part of a copy's name: raise it when the schema or Ladybug's version changes.
SCHEMA_VERSION = 2
DATABASE = "graph.lbug"


def answer(schema: Schema, statement: str) -> list[list[Any]]:
    cache, statements = schema.layout.cache, [statement]
    if cache is not None and (state := _state(schema)):
        # The folder may be read-only, or another reader may have swept the copy for a newer one.
        with suppress(OSError):
            return _from_cache(schema, cache.absolute() / "cypher" / f"{state}.lbug", statements)[0]
    with TemporaryDirectory(prefix="simgraph-") as folder:
        return _in_worker(_fill(schema, Path(folder)), statements)[0]


def _state(schema: Schema) -> str | None:
    """A name for the graph's content. Only files have one, since they are written once."""
    parts = [part for part in schema.layout.parts if part.name not in (RUN_LABEL, STATE_LABEL)]
    files = [part.table.path.name for part in parts if isinstance(part.table, ParquetTable)]
    books = [part.table.read().rows() for part in schema.layout.parts if part not in parts]
    content = [SCHEMA_VERSION, files, books, [(part.name, part.first_key) for part in parts]]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16] if len(files) == len(parts) else None


def _from_cache(schema: Schema, database: Path, statements: Sequence[str]) -> list[list[Any]]:
    if not database.exists():
        _replace_cache(schema, database)
    written = database.stat()
    try:
        return _in_worker(database, statements)
    except StoreError:
        if _opens(database) and database.stat().st_ino == written.st_ino:
            raise
    database.unlink()
    raise FileNotFoundError(database)


def _opens(database: Path) -> bool:
    with suppress(StoreError):
        return bool(_in_worker(database, ["MATCH (n) RETURN count(n)"]))
    return False


def _replace_cache(schema: Schema, database: Path) -> None:
    """The copy gets its name only when it is whole, so that a kill leaves no half of one."""
    from filelock import FileLock

    folder = database.parent
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if database.exists():
            return
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=folder) as building:
            _fill(schema, Path(building)).replace(database)


def _fill(schema: Schema, folder: Path) -> Path:
    with task("Copying the graph for Cypher"):
        _in_worker(folder / DATABASE, list(schema.fill_statements(folder)), read_only=False)
    return folder / DATABASE


def _in_worker(database: Path, statements: Sequence[str], read_only: bool = True) -> list[list[Any]]:
    job = worker.Job(database.name, statements, read_only, thread_count())
    command, pipe = [sys.executable, "-P", "-m", worker.__name__], subprocess.PIPE
    with (
        task("Running Cypher"),
        subprocess.Popen(
            command, cwd=database.parent, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as child,
    ):
        assert child.stdin and child.stdout
        try:
            pickle.dump(tuple(job), child.stdin)
            child.stdin.flush()
            reply = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            reply = "it stopped, perhaps for lack of memory"
    if isinstance(reply, str):
        cause = reply.splitlines()[0].rstrip(".")[:200]
        raise StoreError(f"The embedded Cypher engine cannot run this query: {cause}.")
    return reply
