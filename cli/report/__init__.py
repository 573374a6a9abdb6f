"""The report: one HTML file with a label's communities, neighbours, overlaps and dendrogram."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...graph.errors import SettingsError
from ..files import refuse_other_kind, replacing
from ..options import new_app, store_of
from ..terminal import tell

if TYPE_CHECKING:
    from ...graph.model import Readable

app = new_app()


@app.command()
def report(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The file to write.")] = Path("report.html"),
    label: Annotated[str | None, typer.Option(help="The nodes to show (default: the scored ones).")] = None,
) -> None:
    """Write one HTML file with a map, search, overlaps and the dendrogram. It works offline.

    simgraph report catalogue.html
    """
    write_report(store_of(ctx), file, label)
    tell(f"Wrote {file}. Open it in a browser.")


def write_report(source: Readable, path: str | Path, label: str | None = None) -> None:
    """Shows the label's stored results. Missing ones are computed for the page, and not stored."""
    from .content import page_data
    from .page import render
    from .results import choose_label, with_results

    refuse_other_kind(path, ".html", ".htm")
    graph = source.read()
    if str(path) in graph.node_tables:
        raise SettingsError(f"{path} is a label, not a file. Run: simgraph report --label {path}")
    label = choose_label(graph, label)
    page = render(page_data(with_results(graph, label), label))
    with replacing(path) as file:
        file.write(page)
