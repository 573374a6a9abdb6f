"""Compares column names as people do: `Project.ID`, `project id` and `projectId` are one name."""

from __future__ import annotations

import unicodedata


def name_key(name: str) -> str:
    """The name in lower case, without accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
