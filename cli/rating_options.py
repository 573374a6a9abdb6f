"""The options that `predict` and `evaluate ratings` share."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from .option_groups import option_group

METHODS = "default, user-based, item-based, clustered, baseline, global-mean, user-mean or item-mean."


@option_group("settings")
def with_rating_options(
    neighbours: Annotated[
        int | None,
        typer.Option(
            min=1, help="Pearson: how many neighbours (default: half of all; 40 with --among-raters)."
        ),
    ] = None,
    weighted: Annotated[
        bool, typer.Option("--weighted", help="Pearson: weight the neighbours by similarity.")
    ] = False,
    among_raters: Annotated[
        bool,
        typer.Option(
            "--among-raters", help="Pearson: pick the neighbours among those with a rating to give."
        ),
    ] = False,
    grouping: Annotated[
        str | None,
        typer.Option(metavar="kmeans|em|pearson", help="Clustered: how to group (default kmeans)."),
    ] = None,
    k: Annotated[
        int | None, typer.Option("--k", min=1, help="Clustered: groups of items (default 10).")
    ] = None,
    user_k: Annotated[
        int | None, typer.Option("--user-k", min=1, help="Clustered: also group the users.")
    ] = None,
    clip: Annotated[
        bool, typer.Option("--clip/--no-clip", help="Keep predictions within the training scale.")
    ] = True,
    label: Annotated[
        str | None, typer.Option(help="The items' label, where several labels have ratings.")
    ] = None,
    via: Annotated[
        str | None, typer.Option(metavar="TYPE", help="The edge type whose weights are the ratings.")
    ] = None,
) -> dict[str, Any]:
    return dict(locals())
