"""Timing, and the rows that a suite reports."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("SIMGRAPH_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float | None = None


@dataclass(frozen=True)
class Row:
    case: str
    ours: Cost | None = None
    peer_name: str = ""
    peer: Cost | None = None
    remark: str = ""

    @property
    def ratio(self):
        return self.peer.seconds / self.ours.seconds if self.peer and self.ours else None


def timed(action, repeats=1):
    """The least wall time of several calls, and the last call's result."""
    best, result = float("inf"), None
    for _ in range(repeats):
        result = None
        started = time.perf_counter()
        result = action()
        best = min(best, time.perf_counter() - started)
    return Cost(best), result


# A child's peak memory starts from its parent's, so a small process does the spawning.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def process(*command, env=None, cwd=None):
    """Wall time and peak memory of a command, start-up included."""
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, env={**os.environ, **(env or {})}, cwd=cwd)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def command(store, *arguments, **options):
    """`process` for one simgraph command."""
    return process(Path(sys.executable).with_name("simgraph"), "--store", store, *arguments, **options)


def total(*costs):
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak_mb or 0 for cost in costs) or None)


def scratch():
    return tempfile.TemporaryDirectory(prefix="simgraph-benchmark-")
