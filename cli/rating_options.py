"""The options that `predict` and `evaluate ratings` share."""

from __future__ import annotations

from typing import Annotated

import typer

METHODS = "default, user-based, item-based, clustered, baseline, global-mean, user-mean or item-mean."

Neighbours = Annotated[
    int | None,
    typer.Option(min=1, help="Pearson: how many neighbours (default: half of all; 40 with --among-raters)."),
]
Weighted = Annotated[bool, typer.Option("--weighted", help="Pearson: weight the neighbours by similarity.")]
AmongRaters = Annotated[
    bool,
    typer.Option("--among-raters", help="Pearson: pick the neighbours among those with a rating to give."),
]
Grouping = Annotated[
    str | None, typer.Option(metavar="kmeans|em|pearson", help="Clustered: how to group (default kmeans).")
]
ItemGroups = Annotated[
    int | None, typer.Option("--k", min=1, help="Clustered: groups of items (default 10).")
]
UserGroups = Annotated[int | None, typer.Option("--user-k", min=1, help="Clustered: also group the users.")]
Clip = Annotated[bool, typer.Option("--clip/--no-clip", help="Keep predictions within the training scale.")]
RatedLabel = Annotated[str | None, typer.Option(help="The items' label, where several labels have ratings.")]
Via = Annotated[str | None, typer.Option(metavar="TYPE", help="The edge type whose weights are the ratings.")]
