"""Writes an output file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


@contextmanager
def replacing(path: str | Path) -> Generator[TextIO]:
    """A text file that takes the place of `path` once the block has ended without an error."""
    path = Path(path).expanduser()
    if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
        with path.open("w", encoding="utf-8") as file:
            yield file
        return
    target = path.resolve()
    pending = target.with_name(f".simgraph-{os.urandom(4).hex()}.tmp")
    try:
        with pending.open("x", encoding="utf-8", newline="\n") as file:
            if target.exists():
                shutil.copymode(target, pending)
            yield file
        pending.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        pending.unlink(missing_ok=True)
