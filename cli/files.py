"""Writes an output file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..graph.errors import SettingsError


def refuse_other_kind(path: str | Path, *suffixes: str) -> None:
    """Keeps a slip, such as naming the input file where the output belongs, from destroying that file."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes and path.is_file() and path.stat().st_size:
        raise SettingsError(f"{path} exists and is not a {suffixes[0]} file. Choose another name.")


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
