from typing import Annotated, Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, TopKOption, store_of
from .output import emit
from .plots import plot_sweep
from .read_options import with_read_options
from .trial_options import Trial, method_names, with_trial_options

METHODS = "default, item-knn, user-knn, raw-cosine, recent-popularity, popularity"
SWEEPS = {"k": [1, 2, 5, 10, 20, 50], "neighbours": [5, 10, 20, 50, 100]}


@with_read_options
@with_trial_options
def evaluate_ranking(
    ctx: typer.Context,
    options: Any,
    trial: Trial,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help=f"Repeatable: {METHODS}.")
    ] = None,
    top_k: TopKOption = None,
    neighbours: Annotated[int, typer.Option(min=1, help="For item-knn and user-knn.")] = 100,
    relevant: Annotated[
        float | None, typer.Option(metavar="X", help="The least rating or amount that counts as a hit.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="Whose lists: Project measures donors for projects.")
    ] = None,
    via: Annotated[str | None, typer.Option(metavar="TYPE", help="The type of edge to learn from.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """NDCG, recall and coverage of recommendations, beside simple baselines.

    simgraph evaluate ranking --test later-donations.csv
    """
    swept = {name: values or SWEEPS[name] for name, values in trial.sweep.items()}
    values: dict[str, Any] = {"k": top_k or 10, "neighbours": neighbours, **swept}
    rows = graph.evaluate_ranking(
        store_of(ctx),
        loaders.read_interactions(trial.test, options) if trial.test else None,
        **trial.splitting,
        methods=method_names(methods),
        top_k=values["k"],
        neighbours=values["neighbours"],
        relevant=relevant,
        label=label,
        via=via,
    )
    emit(rows, format)
    for name in swept:
        overall = rows.filter(items="all")
        plot_sweep(
            overall,
            name,
            ["ndcg", "recall", "coverage"],
            trial.plot,
            f"Ranking against {name}",
            lines="method",
        )
