from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, TopKOption, store_of
from .output import emit
from .plots import check_plot_path, plot_sweep
from .read_options import with_read_options

METHODS = "default, item-knn, user-knn, raw-cosine, recent-popularity, popularity"
SWEEPS = {"k": "1,2,5,10,20,50", "neighbours": "5,10,20,50,100"}


@with_read_options
def evaluate_ranking(
    ctx: typer.Context,
    options: Any,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Rows that were not loaded.")] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="random|k-fold|time", help="Without --test (default: time for dated gifts)."),
    ] = None,
    test_share: Annotated[float, typer.Option(help="The share that a split holds out.")] = 0.2,
    folds: Annotated[int, typer.Option(min=2, help="For --split k-fold.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="For the random splits.")] = 0,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help=f"Repeatable: {METHODS}.")
    ] = None,
    top_k: TopKOption = None,
    neighbours: Annotated[int, typer.Option(min=1, help="For item-knn and user-knn.")] = 100,
    relevant: Annotated[
        float | None, typer.Option(metavar="X", help="The least rating or amount that counts as a hit.")
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="k|neighbours[=N,N,...]", help="Try several values, and plot them.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The sweep's plot (default sweep.png).")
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
    if plot and not sweep:
        raise graph.SettingsError("--plot needs --sweep.")
    check_plot_path(plot := plot or Path("sweep.png"))
    values: dict[str, Any] = {"k": top_k or 10, "neighbours": neighbours, **(swept := _swept(sweep))}
    rows = graph.evaluate_ranking(
        store_of(ctx),
        loaders.read_interactions(test, options) if test else None,
        split=split,
        test_share=test_share,
        folds=folds,
        seed=seed,
        methods=[name.strip() for each in methods or () for name in each.split(",")],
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
            overall, name, ["ndcg", "recall", "coverage"], plot, f"Ranking against {name}", lines="method"
        )


def _swept(text: str | None) -> dict[str, list[int]]:
    if text is None:
        return {}
    name, _, listed = text.partition("=")
    values = (listed or SWEEPS.get(name, "")).split(",")
    if name not in SWEEPS or not all(value.strip().isdecimal() for value in values):
        raise graph.SettingsError(f"--sweep takes k or neighbours, as in k or k=5,10,20, not '{text}'.")
    return {name: list(map(int, values))}
