from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, LabelOption, TopKOption, assignments, new_app, store_of
from .output import emit
from .read_options import with_read_options
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

app = new_app()


@app.command()
@with_read_options
@with_score_options
def similar(
    ctx: typer.Context,
    scoring: ScoreOptions,
    options: Any,
    node: Annotated[str | None, typer.Argument(metavar="NODE", help="An id or a name.")] = None,
    draft: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text or a table row to compare. It is not stored.")
    ] = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="ROLE=COLUMN", help="Names a column of a subject's draft."),
    ] = None,
    label: LabelOption = None,
    top_k: TopKOption = None,
    format: FormatOption = Format.table,
) -> None:
    """List the nodes most like one node, or like a draft, and why.

    simgraph similar PV080 --different department
    """
    stored, proposal = store_of(ctx).read(), None
    if draft is not None:
        if label not in (None, "Subject", "Project"):
            raise graph.SettingsError(f"A draft is a Subject or a Project, not a {label}.")
        if label == "Project" or (
            label is None and stored.node_tables.keys() & {"Subject", "Project"} == {"Project"}
        ):
            proposal = loaders.read_project_draft(draft, options)
        else:
            proposal = loaders.read_draft(draft, assignments(mapping, "--map"), options)
    found = graph.similar(stored, node, label, proposal, top_k=top_k, **scoring)
    emit(found, format)
    if found.is_empty():
        tell("Nothing is similar under these settings.")
