"""Notes and progress, for whoever listens: notes go to the `simgraph` logger, progress to `running`."""

from __future__ import annotations

import logging
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass

logger = logging.getLogger("simgraph")


def note(message: str) -> None:
    """Tells the user something that they should know about a result."""
    logger.warning(message)


@dataclass(eq=False)
class Task:
    description: str
    total: int | None = None
    done: int = 0

    def advance(self, steps: int = 1) -> None:
        self.done += steps


running: list[Task] = []


@contextmanager
def task(description: str, total: int | None = None) -> Generator[Task]:
    """Marks a stretch of work that may take a while."""
    current = Task(description, total)
    running.append(current)
    try:
        yield current
    finally:
        running.remove(current)
