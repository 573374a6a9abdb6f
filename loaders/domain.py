"""What simgraph knows about subjects, movies and donations, as data that is stored with the graph."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def read_domain(name: str, labels: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The sections of `domains/<name>.toml`. `labels` swaps labels wherever they stand: {old: new}."""
    text = (Path(__file__).parent / "domains" / f"{name}.toml").read_text(encoding="utf-8")
    return _relabelled(tomllib.loads(text), labels or {})


def _relabelled(value: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {_relabelled(key, labels): _relabelled(each, labels) for key, each in value.items()}
    if isinstance(value, list):
        return [_relabelled(each, labels) for each in value]
    return labels.get(value, value) if isinstance(value, str) else value
