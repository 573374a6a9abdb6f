from typing import Annotated

import typer

from .options import new_app, store_of
from .terminal import tell

app = new_app()


@app.command()
def browse(ctx: typer.Context) -> None:
    """Show the graph in Neo4j Browser.

    simgraph --store bolt://localhost:7687 browse
    """
