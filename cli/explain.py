from typing import Annotated

import typer

from .. import graph
from .options import Format, FormatOption, LabelOption, new_app, store_of
from .output import emit
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

app = new_app()
NodeArgument = Annotated[str, typer.Argument(metavar="NODE", help="An id or a name.")]


@app.command()
@with_score_options
def explain(
    ctx: typer.Context,
    first: NodeArgument,
    second: NodeArgument,
    scoring: ScoreOptions,
    label: LabelOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Split the score of two nodes into its facets.

    simgraph explain PV080 PV017
    """
    parts = graph.explain(store_of(ctx), first, second, label, **scoring)
    emit(parts, format)
    if format == Format.table:
        tell(f"Score: {abs(parts['part'].sum()):.4f}")
