"""The score's options, declared once for every command that takes them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from ..graph.errors import SettingsError
from .option_groups import option_group
from .options import assignments

ScoreOptions = dict[str, Any]


@option_group("scoring")
def with_score_options(
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="A preset, such as content.")] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="One plain measure: jaccard, overlap, cosine, dice, adamic-adar, pearson."
        ),
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML settings file.")] = None,
    via: Annotated[
        list[str] | None, typer.Option(metavar="TYPE", help="With --metric: only this edge type.")
    ] = None,
    direction: Annotated[
        str | None, typer.Option(metavar="out|in|both", help="With --metric: which edges.")
    ] = None,
    unweighted: Annotated[bool, typer.Option("--unweighted", help="With --metric: ignore weights.")] = False,
    weights: Annotated[
        list[str] | None, typer.Option("--weight", metavar="FACET=X", help="A facet's weight; 0 is off.")
    ] = None,
    text_measure: Annotated[
        str | None, typer.Option(metavar="cosine|jaccard", help="How texts are compared.")
    ] = None,
    tokens: Annotated[
        str | None, typer.Option(metavar="auto|cut|prefix|stem|words", help="How words are cut.")
    ] = None,
    embeddings: Annotated[
        bool, typer.Option("--embeddings", help="Also compare texts with a sentence model.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="That model: english, multilingual, a name or a folder."),
    ] = None,
    min_score: Annotated[float | None, typer.Option(min=0, help="Leave out lower scores.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Only neighbours with, say, level=200.")
    ] = None,
    same: Annotated[
        list[str] | None, typer.Option(metavar="PROPERTY", help="Only pairs that agree in it.")
    ] = None,
    different: Annotated[
        list[str] | None, typer.Option(metavar="PROPERTY", help="Only pairs that differ in it.")
    ] = None,
) -> ScoreOptions:
    """The options that the user set."""
    values = {**locals(), "weights": _weights(weights)}
    return {name: value for name, value in values.items() if value or isinstance(value, float)}


def _weights(texts: list[str] | None) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in assignments(texts, "--weight").items()}
    except ValueError:
        raise SettingsError("--weight takes FACET=NUMBER, as in --weight teachers=0.5.") from None
