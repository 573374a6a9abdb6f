"""Writer processes for the fault tests. They fork from this one, which has polars imported but unused.

Polars' threads do not survive a fork, so only the children may touch a table.
"""

import os
import random
import resource
import signal
import sys
import time

import filelock  # noqa: F401  Imported here once, and not by every child.
import polars as pl
from simgraph.graph import EdgeKind, StoreError, open_store
from simgraph.graph.stores import local  # noqa: F401

KIND, ROWS = EdgeKind("A", "TO", "B"), 500


def state_of(graph):
    """The number that every table of a whole state holds in each row."""
    if not graph.node_tables:
        return 0
    tables = [graph.nodes("A"), graph.nodes("B"), graph.edges(KIND)]
    assert [table.height for table in tables] == [ROWS] * 3
    [state] = {graph.domain["test"]["state"], *(value for table in tables for value in table["state"])}
    return state


def advance(graph):
    state, ids = state_of(graph) + 1, [str(row) for row in range(ROWS)]
    nodes = pl.DataFrame({"id": ids, "name": ids, "state": state})
    edges = pl.DataFrame({"source": ids, "target": ids, "state": state})
    return type(graph)(domain={"test": {"state": state}}).with_tables({"A": nodes, "B": nodes}, {KIND: edges})


def write(folder, times):
    for _ in range(int(times)):
        open_store(folder).update(advance)


def kill(folder, times):
    """Kills writers at random moments. Each first checks what the one before it left."""
    moments, committed = random.Random(0), 0
    for _ in range(int(times)):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            _write_until_killed(folder, writing)
        os.close(writing)
        with os.fdopen(reading) as states:
            assert int(states.readline()) - committed in (0, 1), "neither the old state nor the new"
            started, committed = time.monotonic(), int(states.readline())
            time.sleep(moments.uniform(0, time.monotonic() - started))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            committed = max([committed, *map(int, states)])
    print(committed)


def _write_until_killed(folder, pipe):
    store = open_store(folder)
    graph = store.read()
    while True:
        os.write(pipe, b"%d\n" % state_of(graph))
        graph = store.update(advance)


def fill(folder, *limits):
    """Writes with room for files of each size, and prints the outcomes."""
    for limit in limits:
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), resource.RLIM_INFINITY))
        try:
            print(state_of(open_store(folder).update(advance)))
        except StoreError as error:
            print(error)


if __name__ == "__main__":
    {"write": write, "kill": kill, "fill": fill}[sys.argv[1]](*sys.argv[2:])
