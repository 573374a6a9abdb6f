"""Runs blocks of rows on a Dask cluster. Each worker holds the whole shared input."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .errors import SettingsError, SimgraphError

CONNECT_SECONDS, WORKER_SECONDS = 10, 60


def on_cluster(
    work: Callable[[Any, range], Any], shared: Any, blocks: Sequence[range], scheduler: str
) -> Iterator[Any]:
    """`work(shared, block)` for each block, in order. A lost worker's blocks are run again by another."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError:
        raise SettingsError(
            "--scheduler needs Dask: install simgraph with the extra `distributed`."
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingsError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
            # Unlike scattered data, a task's result is made again when its only holder dies.
            held = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
            for future in [client.submit(work, held, block, pure=False) for block in blocks]:
                yield future.result()
        except TimeoutError:
            raise SimgraphError(f"The Dask scheduler at {scheduler} has no workers.") from None
        except KilledWorker:
            raise SimgraphError("Several Dask workers died on one block. They may lack memory.") from None
        except (FutureCancelledError, ConnectionError):
            raise SimgraphError(f"The Dask scheduler at {scheduler} went away.") from None
