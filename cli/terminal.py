"""Notes and progress on standard error. Users' text never reaches the terminal as control codes."""

from __future__ import annotations

import logging
import re
import sys
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager

from ..graph import reporting

QUIET_SECONDS = 1.0
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_screen = threading.RLock()
_progress_is_shown = threading.Event()


def printable(text: str) -> str:
    """The text with control characters spelled out, as in `\\x1b`."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


@contextmanager
def own_screen() -> Generator[None]:
    """Keeps the progress line away while the caller prints or prompts."""
    with _screen:
        if _progress_is_shown.is_set():
            _progress_is_shown.clear()
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        yield


def tell(message: str) -> None:
    with own_screen():
        print(printable(message), file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def showing_progress() -> Generator[None]:
    """Prints the library's notes, and on a terminal its progress once the work has taken a second."""
    notes, finished = _Notes(), threading.Event()
    reporting.logger.addHandler(notes)
    if sys.stderr.isatty():
        threading.Thread(target=_draw_progress, args=[finished], daemon=True).start()
    try:
        yield
    finally:
        with own_screen():
            finished.set()
        reporting.logger.removeHandler(notes)


def _draw_progress(finished: threading.Event) -> None:
    started = time.monotonic()
    finished.wait(QUIET_SECONDS)
    while not finished.wait(0.1):
        with _screen:
            if finished.is_set():
                return
            current = (reporting.running[-1:] or [reporting.Task("Working")])[0]
            share = f" {current.done / current.total:.0%}" if current.total else ""
            line = f"{printable(current.description)[:60]}{share} ({time.monotonic() - started:.0f} s)"
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
            _progress_is_shown.set()
