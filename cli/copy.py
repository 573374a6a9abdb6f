from contextlib import closing
from typing import Annotated

import typer

from .. import graph
from .options import new_app, store_of
from .terminal import tell

app = new_app()


@app.command()
def copy(
    ctx: typer.Context,
    target: Annotated[str, typer.Argument(metavar="STORE", help="A folder or a bolt:// address.")],
    replace: Annotated[bool, typer.Option("--replace", help="Drop the graph that STORE holds now.")] = False,
) -> None:
    """Copy the whole graph, with its presets and results, to another store.

    simgraph copy bolt://localhost:7687
    """
    with closing(graph.open_store(target)) as store:
        copied = graph.copy(store_of(ctx), store, replace)
    nodes, edges = (copied.filter(what=what)["count"].sum() for what in ("nodes", "edges"))
    tell(f"Copied {nodes:,} nodes and {edges:,} edges, and the results stored with them.")
