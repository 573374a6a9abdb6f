from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph
from .options import (
    Format,
    FormatOption,
    LabelOption,
    SchedulerOption,
    TopKOption,
    assignments,
    new_app,
    store_of,
)
from .output import emit
from .read_options import with_read_options
from .terminal import tell

app = new_app()


@app.command()
@with_read_options
def recommend(
    ctx: typer.Context,
    options: Any,
    nodes: Annotated[
        list[str] | None, typer.Argument(metavar="NODE", help="Whom or what the list is for.")
    ] = None,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="Something liked or completed. Repeat it for more."),
    ] = None,
    draft: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A project to find donors for: a text or a table row.")
    ] = None,
    everyone: Annotated[
        str | None, typer.Option("--all", metavar="LABEL", help="A list for each node.")
    ] = None,
    label: LabelOption = None,
    via: Annotated[str | None, typer.Option(metavar="TYPE", help="The type of edge to learn from.")] = None,
    top_k: TopKOption = None,
    include_closed: Annotated[
        bool, typer.Option("--include-closed", help="Also offer funded and expired projects.")
    ] = False,
    leave_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ids to leave out, one a line.")
    ] = None,
    only: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --all: lists for these ids only.")
    ] = None,
    cap: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=N", help="With --all: the most rows for a node of LABEL."),
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="NAME", help="How things are compared, such as raw.")
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="The same, from a TOML file.")] = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Recommend, with reasons: things for a person, people for a thing, or a list for everyone.

    simgraph recommend --like PV078 --like PV066
    """
    from ..loaders.id_lists import read_ids
    from ..loaders.project_drafts import read_project_draft

    if like:  # As in `--like A B`.
        like, nodes = [*like, *(nodes or ())], None
    if len(nodes or ()) + bool(like) + (draft is not None) + (everyone is not None) != 1:
        raise graph.SettingsError("Give one of NODE, --like, --draft and --all.")
    scoring = {name: value for name, value in {"preset": preset, "config": config}.items() if value}
    shared: dict[str, Any] = {"via": via, "top_k": top_k or 10, "include_closed": include_closed, **scoring}
    shared["leave_out"] = read_ids(leave_out, options) if leave_out else ()
    if everyone is None:
        if only or cap or scheduler:
            raise graph.SettingsError("--only, --cap and --scheduler go with --all.")
        proposal = None if draft is None else read_project_draft(draft, options)
        rows = graph.recommend(
            store_of(ctx), nodes[0] if nodes else None, like=like, draft=proposal, label=label, **shared
        )
    else:
        wanted = None if only is None else read_ids(only, options)
        rows = graph.recommend_all(
            store_of(ctx), everyone, only=wanted, caps=_caps(cap), scheduler=scheduler, **shared
        )
    emit(rows, format)
    if rows.is_empty():
        tell("There is nothing to offer.")


def _caps(texts: list[str] | None) -> dict[str, int]:
    caps = assignments(texts, "--cap")
    if not all(value.isdecimal() for value in caps.values()):
        raise graph.SettingsError("--cap takes LABEL=NUMBER, as in --cap Project=50.")
    return {label: int(value) for label, value in caps.items()}
