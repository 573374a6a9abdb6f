"""Finds an ISBN in a citation."""

from __future__ import annotations

import re

_GAP = r"[\s\-‐‑–—]{0,3}"
_THIRTEEN = rf"9{_GAP}7{_GAP}[89](?:{_GAP}\d){{10}}"
_TEN = rf"\d(?:{_GAP}\d){{8}}{_GAP}[\dX]"
_LABELLED = re.compile(
    rf"ISBN(?:[- ]?1[03](?![\d-])|[- ]13(?=-97))?[^\d]{{0,12}}?({_THIRTEEN}|{_TEN})(?!\d)", re.I
)
_BARE = re.compile(r"(?<![\w/=.-])(97[89](?:-?\d){10}|\d(?:-?\d){8}-?[\dXx])(?![\w/-])")


def split_isbn(text: str) -> tuple[str | None, str]:
    """The first ISBN, in its 13-digit form, and the text without it.

    A number that fails its check counts only after the word ISBN, and is then kept as written.
    """
    for pattern in (_LABELLED, _BARE):
        for found in pattern.finditer(text):
            digits = re.sub(r"[^\dX]", "", found[1].upper())
            isbn = _checked(digits) or (digits if pattern is _LABELLED else None)
            if isbn and len(set(digits)) > 1:
                return isbn, text[: found.start()] + text[found.end() :]
    return None, text


def _checked(digits: str) -> str | None:
    if len(digits) == 13:
        return digits if _completed(digits[:12]) == digits else None
    total = sum((10 - place) * (10 if digit == "X" else int(digit)) for place, digit in enumerate(digits))
    return _completed("978" + digits[:9]) if total % 11 == 0 else None


def _completed(twelve: str) -> str:
    total = sum(map(int, twelve[::2])) + 3 * sum(map(int, twelve[1::2]))
    return f"{twelve}{-total % 10}"
