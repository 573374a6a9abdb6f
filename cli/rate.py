import math
import sys
from typing import Annotated

import typer

from .. import graph
from .options import Format, FormatOption, new_app, store_of
from .output import emit
from .terminal import own_screen, printable, tell

app = new_app()

QUESTIONS = 10
NOT_SEEN = ("", "n", "no", "not seen", "s", "skip", "-", "?")
STOP = ("q", "quit")


@app.command()
def rate(
    ctx: typer.Context,
    label: Annotated[
        str | None, typer.Option(help="What to rate, where several labels have ratings.")
    ] = None,
    top_k: Annotated[int, typer.Option("--top-k", min=1, help="How many to recommend.")] = 5,
    format: FormatOption = Format.table,
) -> None:
    """Rate ten well-known movies, and get five recommendations with reasons. Nothing is stored.

    simgraph rate
    """
    from ..graph.recommendation.ranking.quiz import Quiz

    quiz, ratings = Quiz(store_of(ctx), label), {}
    tell(f"Rate from {quiz.lowest:g} to {quiz.highest:g}. Enter alone means not seen; q stops early.")
    try:
        for node, name in quiz.questions(spare=top_k):
            rating = _ask(f"{len(ratings) + 1}/{QUESTIONS} {name}", quiz.lowest, quiz.highest)
            if rating is not None:
                ratings[node] = rating
            if len(ratings) == QUESTIONS:
                break
    except EOFError:
        tell("")
    if not ratings:
        raise graph.DataError("Nothing was rated, so there is nothing to go by.")
    rows = graph.recommend(quiz.graph, like=ratings, label=quiz.label, via=quiz.via, top_k=top_k)
    emit(rows.drop("source") if format == Format.table else rows, format)


def _ask(question: str, lowest: float, highest: float) -> float | None:
    """A rating, or None for not seen. Prompts go to standard error, as the output is for results."""
    while True:
        with own_screen():
            print(f"{printable(question)}: ", end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline()
        answer = line.strip().lower()
        if not line or answer in STOP:
            raise EOFError
        if not sys.stdin.isatty():
            tell(answer)
        if answer in NOT_SEEN:
            return None
        try:
            rating = float(answer.replace(",", "."))
        except ValueError:
            rating = math.nan
        if lowest <= rating <= highest:
            return rating
        tell(f"Give a number from {lowest:g} to {highest:g}, Enter for not seen, or q to stop.")
