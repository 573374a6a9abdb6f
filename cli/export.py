from pathlib import Path
from typing import Annotated

import typer

from .. import graph
from .options import Format, FormatOption, LabelArgument, new_app, store_of
from .output import emit
from .terminal import tell

app = new_app("Print stored results, or write the graph to a file.")


@app.command()
def similar(
    ctx: typer.Context,
    label: LabelArgument,
    strongest: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the N strongest pairs, each once.")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Each pair once, the strongest first.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Print the stored neighbours of every node of a label.

    simgraph export similar Subject --strongest 20 --format csv
    """
    emit(graph.similar_pairs(store_of(ctx), label, strongest=strongest, once=once), format)


@app.command()
def communities(ctx: typer.Context, label: LabelArgument, format: FormatOption = Format.table) -> None:
    """Print the stored community of every node of a label.

    simgraph export communities Subject --format csv
    """
    emit(graph.communities(store_of(ctx), label), format)


@app.command("graph")
def whole_graph(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")]
) -> None:
    """Write the graph and its results as GraphML, for Gephi or networkx.

    simgraph export graph catalogue.graphml
    """
    from .graphml import write_graphml

    write_graphml(store_of(ctx), file)
    tell(f"Wrote {file}.")
