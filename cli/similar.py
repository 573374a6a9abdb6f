from pathlib import Path
from typing import Annotated

import typer

from .. import graph, loaders
from .options import Format, FormatOption, LabelOption, TopKOption, new_app, store_of
from .output import emit
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

app = new_app()


@app.command()
@with_score_options
def similar(
    ctx: typer.Context,
    scoring: ScoreOptions,
    node: Annotated[str | None, typer.Argument(metavar="NODE", help="An id or a name.")] = None,
    draft: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text or a table row to compare. It is not stored.")
    ] = None,
    label: LabelOption = None,
    top_k: TopKOption = None,
    format: FormatOption = Format.table,
) -> None:
    """List the nodes most like one node, or like a draft, and why.

    simgraph similar PV080 --different department
    """
    proposal = None if draft is None else loaders.read_draft(draft)
    found = graph.similar(store_of(ctx), node, label, proposal, top_k=top_k, **scoring)
    emit(found, format)
    if found.is_empty():
        tell("Nothing is similar under these settings.")
