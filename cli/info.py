import typer

from .. import graph
from .options import Format, FormatOption, new_app, store_of
from .output import emit
from .terminal import tell

app = new_app()


@app.command()
def info(ctx: typer.Context, format: FormatOption = Format.table) -> None:
    """List what the store holds: labels, edges, presets and results.

    simgraph info
    """
    rows = graph.info(store_of(ctx))
    if rows.is_empty():
        tell("The store is empty. Fill it with simgraph load, or try: simgraph demo")
    if rows.height or format != Format.table:
        emit(rows, format)
