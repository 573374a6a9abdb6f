from pathlib import Path
from typing import Annotated

import typer

from .. import graph
from ..graph.errors import SettingsError
from .options import Format, FormatOption, LabelArgument, TopKOption, new_app, store_of
from .output import emit
from .plots import check_plot_path, plot_sweep
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

LISTED = 100

app = new_app()


@app.command()
@with_score_options
def cluster(
    ctx: typer.Context,
    label: LabelArgument,
    scoring: ScoreOptions,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="leiden (default), average, kmeans or em.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="Average linkage: merge down to this similarity.")
    ] = None,
    k: Annotated[int | None, typer.Option(help="The number of communities (default: found).")] = None,
    max_size: Annotated[
        int | None, typer.Option(help="Average linkage: stop before a community outgrows this.")
    ] = None,
    distance: Annotated[
        str | None, typer.Option(metavar="NAME", help="Average linkage: score, self, scaled or logistic.")
    ] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Compare average linkage's thresholds; stores nothing.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The sweep's picture (default cluster-sweep.png).")
    ] = None,
    top_k: TopKOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Find and store a label's communities, each with a name.

    simgraph cluster Subject
    """
    scoring = {**scoring, "top_k": top_k} if top_k else scoring
    if sweep or plot:
        if method not in (None, "average") or (threshold, k, max_size) != (None, None, None):
            raise SettingsError(
                "--sweep tries average linkage at every threshold: give no other method or cut."
            )
        _sweep(ctx, label, distance, scoring, plot or Path("cluster-sweep.png"), format)
        return
    found = graph.cluster(store_of(ctx), label, method, threshold, k, max_size, distance, **scoring)
    emit(found.head(LISTED) if format == Format.table else found, format)
    shown = f" The {LISTED} largest are listed." if format == Format.table and found.height > LISTED else ""
    noun = "community" if found.height == 1 else "communities"
    tell(
        f"Stored {found.height:,} {noun} of {label}, {(found['size'] == 1).sum():,} of a single node.{shown} "
        f"For the members: simgraph export communities {label}"
    )


def _sweep(
    ctx: typer.Context, label: str, distance: str | None, scoring: ScoreOptions, plot: Path, format: Format
) -> None:
    check_plot_path(plot)
    rows = graph.sweep_clusters(store_of(ctx), label, distance, **scoring)
    # A large graph is cut at thresholds too small for a table's four decimals.
    in_full = rows["threshold"].cast(str) if format == Format.table else rows["threshold"]
    emit(rows.with_columns(in_full), format)
    title = f"Average linkage of {label}; chosen threshold {rows.filter('chosen')['threshold'].item():g}"
    plot_sweep(rows, "threshold", rows.drop("threshold", "chosen").columns, plot, title)
