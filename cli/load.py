"""`simgraph load`: files into the graph."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from .. import loaders
from .options import assignments, new_app, store_of
from .read_options import with_read_options
from .terminal import own_screen, printable

app = new_app("Read files into the graph: CSV, TSV, JSON, JSON Lines, Parquet or xlsx, compressed or not.")

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]
FolderArgument = Annotated[Path, typer.Argument(metavar="FILE_OR_FOLDER")]
MapOption = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="ROLE=COLUMN", help="Name a column that was not recognised."),
]
ReplaceOption = Annotated[bool, typer.Option("--replace", help="Also drop what the files no longer have.")]


def _shared(mapping: list[str] | None, replace: bool, options: Any) -> dict[str, Any]:
    return {"mapping": assignments(mapping, "--map"), "replace": replace, "options": options}


def _show(summary: object) -> None:
    with own_screen():
        print(printable(str(summary)))


@app.command()
@with_read_options
def subjects(
    ctx: typer.Context,
    sources: Annotated[list[str], typer.Argument(metavar="FILE_OR_URL...")],
    mapping: MapOption = None,
    replace: ReplaceOption = False,
    options: Any = None,
) -> None:
    """Load a catalogue of subjects, from tables or from web pages.

    simgraph load subjects catalogue.csv
    """
    _show(loaders.load_subjects(store_of(ctx), sources, **_shared(mapping, replace, options)))


@app.command()
@with_read_options
def ratings(
    ctx: typer.Context,
    source: FolderArgument,
    movies: Annotated[Path | None, typer.Option(metavar="FILE", help="Titles, genres and the like.")] = None,
    users: Annotated[Path | None, typer.Option(metavar="FILE", help="What is known about users.")] = None,
    tags: Annotated[Path | None, typer.Option(metavar="FILE", help="Tags that users gave.")] = None,
    label: Annotated[str, typer.Option(help="The label of what is rated.")] = "Movie",
    mapping: MapOption = None,
    replace: ReplaceOption = False,
    options: Any = None,
) -> None:
    """Load MovieLens, or your own table of user, item, rating and time.

    simgraph load ratings ratings.csv --movies movies.csv
    """
    shared = _shared(mapping, replace, options)
    _show(loaders.load_ratings(store_of(ctx), source, movies, users, label, tags=tags, **shared))


@app.command()
@with_read_options
def donations(
    ctx: typer.Context,
    source: FolderArgument,
    projects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Titles, categories, costs, texts and dates.")
    ] = None,
    donors: Annotated[Path | None, typer.Option(metavar="FILE", help="What is known about donors.")] = None,
    schools: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the schools are.")] = None,
    mapping: MapOption = None,
    replace: ReplaceOption = False,
    options: Any = None,
) -> None:
    """Load DonorsChoose, or your own table of donor, project, amount and date.

    simgraph load donations gifts.csv --projects projects.csv
    """
    shared = _shared(mapping, replace, options)
    _show(loaders.load_donations(store_of(ctx), source, projects, donors, schools=schools, **shared))


@app.command()
@with_read_options
def nodes(
    ctx: typer.Context,
    file: FileArgument,
    label: Annotated[str, typer.Option(help="The nodes' label, such as Person.")],
    mapping: MapOption = None,
    replace: ReplaceOption = False,
    options: Any = None,
) -> None:
    """Load your own nodes: an id, a name, and any other columns as properties.

    simgraph load nodes people.csv --label Person
    """
    _show(loaders.load_nodes(store_of(ctx), file, label, **_shared(mapping, replace, options)))


@app.command()
@with_read_options
def edges(
    ctx: typer.Context,
    file: FileArgument,
    source: Annotated[str, typer.Option(metavar="LABEL", help="The label of the first column's nodes.")],
    target: Annotated[str, typer.Option(metavar="LABEL", help="The label of the second column's nodes.")],
    type: Annotated[str, typer.Option("--type", metavar="TYPE", help="The edges' type, such as LIKES.")],
    weight: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of weights, by name or position.")
    ] = None,
    mapping: MapOption = None,
    replace: ReplaceOption = False,
    options: Any = None,
) -> None:
    """Load your own edges. The first two columns are the ids.

    simgraph load edges likes.csv --source Person --target Instrument --type LIKES
    """
    _show(
        loaders.load_edges(
            store_of(ctx), file, source, target, type, weight, **_shared(mapping, replace, options)
        )
    )
