from __future__ import annotations

import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from ..graph.errors import NotFoundError, SettingsError, StoreError
from .options import new_app, store_of
from .terminal import tell

if TYPE_CHECKING:
    from ..graph.model import Graph
    from ..graph.stores.neo4j import Neo4jStore

app = new_app()
NO_SERVER = """Neo4j Browser shows a graph that is in Neo4j, and this store is a folder. Copy it to a server:
  export NEO4J_PASSWORD=...
  docker compose up --detach --wait    # with simgraph's docker-compose.yml, if you have no server
  simgraph {store}copy bolt://localhost:7687
  simgraph --store bolt://localhost:7687 browse
For a picture with no server, run: simgraph {store}report"""


@app.command()
def browse(
    ctx: typer.Context,
    label: Annotated[
        str | None, typer.Argument(metavar="LABEL", help="The label to show (default: one with results).")
    ] = None,
    colours: Annotated[
        bool | None,
        typer.Option(
            "--colours/--no-colours",
            help="Add or take off the labels that colour communities (default: on simgraph's nodes only).",
        ),
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="Browser's address (default: port 7474 of the store's host).")
    ] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open the link that it prints.")] = True,
) -> None:
    """Show the graph in Neo4j Browser, with a style and favourite queries.

    simgraph --store bolt://localhost:7687 browse
    """
    import shlex

    from ..graph.results import note_outdated
    from ..graph.stores.neo4j import Neo4jStore
    from . import browse_kit

    store = store_of(ctx)
    if not isinstance(store, Neo4jStore):
        given = f"--store {shlex.quote(ctx.obj.location)} " if ctx.obj.location else ""
        raise StoreError(NO_SERVER.format(store=given))
    if url and not url.startswith(("http://", "https://")):
        raise SettingsError("--url takes an address like http://localhost:7474/browser/.")
    graph = store.read()
    chosen = _shown_label(graph, label)
    note_outdated(graph)
    for each in [label] if label else graph.node_tables:
        _colour(store, graph, each, colours)
    style, favourites = browse_kit.write_files(graph, chosen, list(filter(store.owns, graph.node_tables)))
    link = browse_kit.link(store.url, url, browse_kit.first_picture(graph, chosen))
    print(link)
    tell(
        "Sign in there and run the query in the editor. For the style and the favourites, drag these "
        f"onto the page first:\n  {style}\n  {favourites}"
    )
    if launch:
        webbrowser.open(link)


def _shown_label(graph: Graph, label: str | None) -> str:
    if label:
        graph.node_table(label)
        return label
    if not graph.node_tables:
        raise NotFoundError("The graph is empty: load something first.")
    return max(
        graph.node_tables,
        key=lambda each: (each in graph.clusterings, each in graph.scorings, len(graph.kinds_at(each))),
    )


def _colour(store: Neo4jStore, graph: Graph, label: str, wanted: bool | None) -> None:
    from .browse_kit import community_colours

    if wanted is False:
        store.paint(label, community_colours(None))
    elif label in graph.clusterings and (wanted or store.owns(label)):
        store.paint(label, community_colours(graph.clusterings[label]))
    elif label in graph.clusterings:
        tell(f"The {label} nodes are your own, so they are left as they are. To colour them, add --colours.")
