"""Puts the data, the style and the scripts into one page that needs no other file."""

from __future__ import annotations

import html
import json
from importlib.resources import files
from string import Template
from typing import Any

SCRIPTS = ("common", "labels", "map", "panel", "tables", "dendrogram", "start")


def render(data: dict[str, Any]) -> str:
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return Template(_asset("assets/page.html")).substitute(
        label=html.escape(data["label"]),
        style=_asset("assets/report.css"),
        library=f"/* D3\n{_asset('vendor/d3-LICENSE.txt')}*/\n{_asset('vendor/d3.min.js')}",
        # Without a "<", no name can end the script element or open a comment in it.
        data=text.replace("<", "\\u003c"),
        scripts="\n".join(_asset(f"assets/{name}.js") for name in SCRIPTS),
    )


def _asset(name: str) -> str:
    return files("simgraph.cli.report").joinpath(name).read_text(encoding="utf-8")
