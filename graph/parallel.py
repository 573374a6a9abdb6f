"""Runs a function over blocks of rows, on this machine's threads or on a Dask cluster."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from .errors import SettingsError
from .reporting import task

Shared = TypeVar("Shared")
Result = TypeVar("Result")


def thread_count(threads: int | None = None) -> int:
    """The number asked for, else SIMGRAPH_THREADS, else the cores that this process may use."""
    asked = os.environ.get("SIMGRAPH_THREADS") if threads is None else threads
    if asked is None or asked == "":
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not str(asked).isdecimal() or int(asked) < 1:
        raise SettingsError(f"The number of threads must be 1 or more, not {asked}.")
    return int(asked)


def meanwhile(work: Callable[[], Result], threads: int | None = None) -> Callable[[], Result]:
    """Starts work beside the caller's, if there is a thread to spare. The returned function waits for it."""
    if thread_count(threads) == 1:
        return cache(work)
    pool = ThreadPoolExecutor(1)
    outcome = pool.submit(work)
    pool.shutdown(wait=False)
    return outcome.result


def split(rows: int, size: int) -> list[range]:
    return [range(start, min(start + size, rows)) for start in range(0, rows, size)]


def map_blocks(
    work: Callable[[Shared, range], Result],
    shared: Shared,
    blocks: Sequence[range],
    description: str | None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """`work(shared, block)` for each block, in order. Threads pay only if `work` releases the GIL.

    With a scheduler, `work` must be a module's function, and each worker receives `shared` once.
    """
    if scheduler is None:
        outcomes = _on_threads(work, shared, blocks, thread_count(threads))
    else:
        from .distributed import on_cluster

        outcomes = on_cluster(work, shared, blocks, scheduler)
    if description is None:
        return list(outcomes)
    results = []
    with task(description, len(blocks)) as progress:
        for outcome in outcomes:
            results.append(outcome)
            progress.advance()
    return results


def _on_threads(
    work: Callable[[Shared, range], Result], shared: Shared, blocks: Sequence[range], threads: int
) -> Iterator[Result]:
    if threads == 1 or len(blocks) == 1:
        yield from (work(shared, block) for block in blocks)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(lambda block: work(shared, block), blocks)
    finally:
        pool.shutdown(cancel_futures=True)
