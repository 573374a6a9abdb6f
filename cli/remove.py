from typing import Annotated

import typer

from .. import graph
from .options import Format, FormatOption, LabelOption, new_app, store_of
from .output import emit
from .terminal import tell

app = new_app()


@app.command()
def remove(
    ctx: typer.Context,
    nodes: Annotated[list[str], typer.Argument(metavar="NODE...", help="Ids or names.")],
    label: LabelOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Erase nodes from the store, its files and its caches, with their edges and results.

    simgraph remove "Teacher A" --label Teacher
    """
    removed = graph.remove(store_of(ctx), nodes, label)
    tell(f"Removed {removed.height:,} {'node' if removed.height == 1 else 'nodes'}.")
    emit(removed, format)
