from typing import Annotated

import typer

from .. import graph
from .options import Format, FormatOption, new_app, store_of
from .output import emit

app = new_app()


@app.command()
def name(
    ctx: typer.Context,
    community: Annotated[str, typer.Argument(help="A community's id, or its present name.")],
    name: Annotated[str, typer.Argument(help="The new name; an empty one restores the suggested name.")],
    format: FormatOption = Format.table,
) -> None:
    """Give a community a name of your own, which reruns keep.

    simgraph name Subject-1 "Computer security"
    """
    emit(graph.name_community(store_of(ctx), community, name), format)
