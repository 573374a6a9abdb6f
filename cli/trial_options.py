"""The options that `evaluate ratings` and `evaluate ranking` share: what is held out, and what is swept."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from ..graph.errors import SettingsError
from .option_groups import option_group
from .plots import check_plot_path


class Trial(NamedTuple):
    test: Path | None
    splitting: dict[str, Any]
    # The swept setting with its values, or with None for the usual ones.
    sweep: dict[str, list[int] | None]
    plot: Path


@option_group("trial")
def with_trial_options(
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Test rows that were not loaded.")] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="random|k-fold|time",
            help="Without --test (default random; time for ranking dated gifts).",
        ),
    ] = None,
    test_share: Annotated[float, typer.Option(help="The share that a split holds out.")] = 0.2,
    folds: Annotated[int, typer.Option(min=2, help="For --split k-fold.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="For the random splits.")] = 0,
    sweep: Annotated[
        str | None, typer.Option(metavar="k|neighbours[=N,N,...]", help="Try several values, and plot them.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The sweep's plot (default sweep.png).")
    ] = None,
) -> Trial:
    if plot and not sweep:
        raise SettingsError("--plot needs --sweep.")
    check_plot_path(plot := plot or Path("sweep.png"))
    splitting = {"split": split, "test_share": test_share, "folds": folds, "seed": seed}
    return Trial(test, splitting, _swept(sweep) if sweep else {}, plot)


def method_names(given: list[str] | None) -> list[str]:
    return [name.strip() for each in given or () for name in each.split(",")]


def _swept(text: str) -> dict[str, list[int] | None]:
    name, equals, listed = text.partition("=")
    values = listed.split(",") if equals else []
    if name not in ("k", "neighbours") or not all(value.strip().isdecimal() for value in values):
        raise SettingsError(
            f"--sweep takes k or neighbours, and perhaps whole numbers, as in k=2,4,8, not '{text}'."
        )
    return {name: list(map(int, values)) or None}
