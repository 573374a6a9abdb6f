"""Keeps fitted models in the store's cache, as arrays that open without being read whole."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...model import EdgeKind, Graph
from .content import Content
from .events import Histories, Scale
from .model import Catalogue, Model
from .products import Rows

# Fewer edges are fitted about as quickly as they would be read.
FEWEST_EDGES = 20_000
RECORDS = {each.__name__: each for each in (Model, Catalogue, Content, Histories, Scale, Rows)}
INDEX = "index.json"


def cached(graph: Graph, kind: EdgeKind, question: list[Any], compute: Callable[[], Model]) -> Model:
    """The model kept for this state of the data and this question, else a new one."""
    # A store never rewrites a file, so the files' names stand for their content.
    files = [
        getattr(table, "path", None) for table in (*graph.node_tables.values(), *graph.edge_tables.values())
    ]
    if graph.cache is None or None in files or graph.edge_tables[kind].height < FEWEST_EDGES:
        return compute()
    state = _digest([sorted(Path(str(file)).name for file in files), graph.domain, _code()])
    folder = graph.cache / "ranking" / f"{state}-{_digest([kind, question])}"
    with suppress(OSError, ValueError, KeyError, TypeError, EOFError, pl.exceptions.PolarsError):
        return _read(json.loads((folder / INDEX).read_bytes()), folder)
    model = compute()
    pending = folder.with_name(f"{folder.name}-{os.urandom(4).hex()}")
    # A full disk or a read-only store costs time, and nothing else.
    with suppress(OSError, pl.exceptions.PolarsError):
        for old in folder.parent.glob("*"):
            if old == folder or not old.name.startswith(state):
                shutil.rmtree(old, ignore_errors=True)
        pending.mkdir(parents=True)
        (pending / INDEX).write_text(json.dumps(_write(model, pending / "model")), encoding="utf-8")
        # If a node was removed meanwhile, this model must not bring it back.
        if all(Path(str(file)).exists() for file in files):
            pending.rename(folder)
    shutil.rmtree(pending, ignore_errors=True)
    return model


def _digest(values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:20]


def _code() -> list[tuple[str, int]]:
    """Changes whenever simgraph is edited or installed anew."""
    return sorted((path.name, path.stat().st_mtime_ns) for path in Path(__file__).parent.glob("*.py"))


def _write(value: Any, path: Path) -> list[Any]:
    if isinstance(value, np.ndarray):
        np.save(path.with_suffix(".npy"), value)
        return ["array", path.name]
    if isinstance(value, pl.Series):
        value.to_frame().write_parquet(path.with_suffix(".parquet"))
        return ["series", path.name]
    if not isinstance(value, dict | tuple):
        return ["value", value]
    fields = (
        value if isinstance(value, dict) else dict(zip(getattr(value, "_fields", ()), value, strict=True))
    )
    parts = {name: _write(each, Path(f"{path}-{place}")) for place, (name, each) in enumerate(fields.items())}
    return [type(value).__name__, parts]


def _read(entry: list[Any], folder: Path) -> Any:
    form, value = entry
    if form == "array":
        return np.asarray(np.load(folder / f"{Path(value).name}.npy", mmap_mode="c"))
    if form == "series":
        return pl.read_parquet(folder / f"{Path(value).name}.parquet").to_series()
    if form == "value":
        return value
    fields = {name: _read(each, folder) for name, each in value.items()}
    return fields if form == "dict" else RECORDS[form](**fields)
