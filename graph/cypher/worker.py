"""The process in which Ladybug runs, so that a crash or a lack of memory there is only an error here.

It reads one pickled `Job` and writes one pickled answer: the rows of each statement, or what went wrong.
"""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Job(NamedTuple):
    database: str
    statements: Sequence[str]
    read_only: bool
    threads: int


def _memory_settings() -> dict[str, Any]:
    """Ladybug reserves 8 TB of addresses and most of the machine's memory, whatever the caps on it."""
    if os.name != "posix":
        return {}
    import resource

    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):
        memory = min(memory, int(CGROUP_LIMIT.read_text()))
    caps = [resource.getrlimit(each)[0] for each in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    addresses = min([2**39, *(cap for cap in caps if cap > 0)]) // 4
    return {"buffer_pool_size": min(memory // 2, addresses), "max_db_size": 2 ** (addresses.bit_length() - 1)}


def _run(job: Job) -> list[list[Any]]:
    import ladybug

    with (
        ladybug.Database(job.database, read_only=job.read_only, **_memory_settings()) as database,
        ladybug.Connection(database, num_threads=job.threads) as connection,
    ):
        if job.read_only:
            # With zone maps, `integer < 1.5` skips rows that pass.
            connection.execute("CALL enable_zone_map=false")
        results = [connection.execute(statement) for statement in job.statements]
        return [each.get_all() for each in results if isinstance(each, ladybug.QueryResult)]


def _end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    job = Job(*pickle.load(sys.stdin.buffer))
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    try:
        answer: list[list[Any]] | str = _run(job)
    except (RuntimeError, MemoryError) as error:
        answer = str(error) or "there is not enough memory"
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.flush()


if __name__ == "__main__":
    main()
