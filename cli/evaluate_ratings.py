from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph, loaders
from ..graph.errors import SettingsError
from . import rating_options as rating
from .options import Format, FormatOption, store_of
from .output import emit
from .plots import check_plot_path, plot_sweep
from .read_options import with_read_options


@with_read_options
def evaluate_ratings(
    ctx: typer.Context,
    options: Any,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Ratings that were not loaded.")] = None,
    split: Annotated[
        str | None, typer.Option(metavar="random|k-fold|time", help="Without --test (default random).")
    ] = None,
    test_share: Annotated[float, typer.Option(help="The share that a split holds out.")] = 0.2,
    folds: Annotated[int, typer.Option(min=2, help="For --split k-fold.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="For the random splits.")] = 0,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help=f"Repeatable: {rating.METHODS}")
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="k|neighbours[=N,N,...]", help="Try several values, and plot them.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The sweep's plot (default sweep.png).")
    ] = None,
    neighbours: rating.Neighbours = None,
    weighted: rating.Weighted = False,
    among_raters: rating.AmongRaters = False,
    grouping: rating.Grouping = None,
    k: rating.ItemGroups = None,
    user_k: rating.UserGroups = None,
    clip: rating.Clip = True,
    label: rating.RatedLabel = None,
    via: rating.Via = None,
    format: FormatOption = Format.table,
) -> None:
    """MSE, RMSE and MAE of rating predictions, beside simple baselines.

    simgraph evaluate ratings --test u1.test --method default --method user-based
    """
    if plot and not sweep:
        raise SettingsError("--plot needs --sweep.")
    swept, plot = _swept(sweep) if sweep else {}, plot or Path("sweep.png")
    check_plot_path(plot)
    pearson = {"neighbours": neighbours, "weighted": weighted, "among_raters": among_raters}
    settings = {**pearson, "grouping": grouping, "k": k, "user_k": user_k, "clip": clip}
    splitting = {"split": split, "test_share": test_share, "folds": folds, "seed": seed}
    held = loaders.read_interactions(test, options) if test else None
    names = [name.strip() for each in methods or () for name in each.split(",")]
    rows = graph.evaluate_ratings(
        store_of(ctx), held, names, sweep=swept, label=label, via=via, **splitting, **settings
    )
    emit(rows, format)
    for name in swept:
        plot_sweep(rows, name, ["rmse", "mae"], plot, f"Rating error against {name}", lines="method")


def _swept(text: str) -> dict[str, list[int] | None]:
    name, equals, values = text.partition("=")
    try:
        return {name: [int(value) for value in values.split(",")] if equals else None}
    except ValueError:
        raise SettingsError(f"--sweep takes whole numbers, as in k=2,4,8, not '{text}'.") from None
