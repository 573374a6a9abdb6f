from typing import Annotated, Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, store_of
from .output import emit
from .plots import plot_sweep
from .rating_options import METHODS, with_rating_options
from .read_options import with_read_options
from .trial_options import Trial, method_names, with_trial_options


@with_read_options
@with_rating_options
@with_trial_options
def evaluate_ratings(
    ctx: typer.Context,
    options: Any,
    settings: dict[str, Any],
    trial: Trial,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help=f"Repeatable: {METHODS}")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """MSE, RMSE and MAE of rating predictions, beside simple baselines.

    simgraph evaluate ratings --test u1.test --method default --method user-based
    """
    held = loaders.read_interactions(trial.test, options) if trial.test else None
    rows = graph.evaluate_ratings(
        store_of(ctx), held, method_names(methods), sweep=trial.sweep, **trial.splitting, **settings
    )
    emit(rows, format)
    for name in trial.sweep:
        plot_sweep(rows, name, ["rmse", "mae"], trial.plot, f"Rating error against {name}", lines="method")
