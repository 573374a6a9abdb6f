from typing import Annotated

import typer

from .. import loaders
from .options import Format, FormatOption, assignments, new_app, store_of
from .output import emit

app = new_app()


@app.command(no_args_is_help=True)
def query(
    ctx: typer.Context,
    cypher: Annotated[
        str | None, typer.Argument(metavar="CYPHER", help="A query, or the name of a shipped one.")
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="The value of $K; a list is a,b or JSON. Repeatable."),
    ] = None,
    list_named: Annotated[bool, typer.Option("--list", help="List the shipped queries.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Run Cypher that only reads, on Neo4j or with no server.

    simgraph query 'MATCH (s:Subject {id: $id})-->(n) RETURN n.name' --param id=PV080
    """
    if list_named or cypher is None:
        listed = loaders.named_queries()
        emit(listed.drop("cypher") if format == Format.table else listed, format)
        return
    from ..graph.cypher.parameters import Untyped

    values = {name.removeprefix("$"): Untyped(text) for name, text in assignments(param, "--param").items()}
    emit(loaders.run_query(store_of(ctx), cypher, values), format)
