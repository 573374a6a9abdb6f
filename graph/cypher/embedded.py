"""Runs Cypher with no server: on Ladybug, in a throwaway copy of the graph."""

from __future__ import annotations

import hashlib
import pickle
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from ..errors import StoreError
from ..model import Graph
from ..parallel import thread_count
from ..reporting import task
from ..stores.parquet import ParquetTable
from . import worker
from .dialect.clauses import translate
from .dialect.values import Type
from .guard import check_parameters, check_read_only
from .layout import RUN_LABEL, Layout
from .mirror import fill_statements
from .rows import to_frame

# Part of a copy's name: raise it when the layout or Ladybug's version changes.
LAYOUT_VERSION = 1
DATABASE = "graph.lbug"


def run_embedded(graph: Graph, cypher: str, parameters: Mapping[str, Any] | None = None) -> pl.DataFrame:
    check_read_only(cypher)
    check_parameters(cypher, parameters or {})
    layout = Layout(graph)
    plan = translate(cypher, layout, parameters or {})
    answers = _answer(layout, graph.cache, [part.code for part in plan.parts])
    rows = [
        row
        for part, answer in zip(plan.parts, answers, strict=True)
        for row in _decoded(answer, part.types, layout)
    ]
    if plan.distinct:
        rows = list({repr(row): row for row in rows}.values())
    return to_frame(plan.columns, rows)


def _answer(layout: Layout, cache: Path | None, statements: Sequence[str]) -> list[list[Any]]:
    if cache is not None and (state := _state(layout)):
        # The folder may be read-only, or another reader may have swept the copy for a newer one.
        with suppress(OSError):
            return _from_cache(layout, cache.absolute() / "cypher" / f"{state}.lbug", statements)
    with TemporaryDirectory(prefix="simgraph-") as folder:
        return _in_worker(_fill(layout, Path(folder)), statements)


def _state(layout: Layout) -> str | None:
    """A name for the graph's content. Only files have one, since they are written once."""
    tables = [part.table for part in layout.parts if part.name != RUN_LABEL]
    files = [table.path.name for table in tables if isinstance(table, ParquetTable)]
    content = [LAYOUT_VERSION, files, [(part.name, part.run, part.first_key) for part in layout.parts]]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16] if len(files) == len(tables) else None


def _from_cache(layout: Layout, database: Path, statements: Sequence[str]) -> list[list[Any]]:
    if not database.exists():
        _replace_cache(layout, database)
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


def _replace_cache(layout: Layout, database: Path) -> None:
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
            _fill(layout, Path(building)).replace(database)


def _fill(layout: Layout, folder: Path) -> Path:
    with task("Copying the graph for Cypher"):
        _in_worker(folder / DATABASE, list(fill_statements(layout, folder)), read_only=False)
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
            answer = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            answer = "it stopped, perhaps for lack of memory"
    if isinstance(answer, str):
        cause = answer.splitlines()[0].rpartition("SettingsError: ")[2].rstrip(".")[:200]
        raise StoreError(f"The embedded Cypher engine cannot run this query: {cause}.")
    return answer


def _decoded(rows: list[list[Any]], types: Sequence[Type], layout: Layout) -> list[list[Any]]:
    """The rows with the user's names for properties and for the keys of maps."""

    def decode(value: Any, of: Type) -> Any:
        if value is None:
            return None
        if of.is_element:
            cells = {key.lower(): cell for key, cell in value.items() if cell is not None}
            return (
                {each.key: cells[each.code] for each in layout.columns if each.code in cells}
                if "k" in cells
                else None
            )
        if of.fields:
            fields = {key: decode(value[f"f{i}"], each) for i, (key, each) in enumerate(of.fields)}
            return fields["nodes"] if of.kind == "path" else fields
        return [decode(each, of.element) for each in value] if of.item else value

    if all(of.is_scalar for of in types):
        return rows
    return [list(map(decode, row, types)) for row in rows]
