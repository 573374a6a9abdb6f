from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, new_app, store_of
from .output import emit
from .rating_options import METHODS, with_rating_options
from .read_options import with_read_options

app = new_app()


@app.command()
@with_read_options
@with_rating_options
def predict(
    ctx: typer.Context,
    options: Any,
    settings: dict[str, Any],
    pairs: Annotated[Path, typer.Argument(metavar="PAIRS", help="A file of user, item and perhaps a time.")],
    method: Annotated[str, typer.Option(metavar="NAME", help=METHODS)] = "default",
    format: FormatOption = Format.csv,
) -> None:
    """Predict a rating for each pair in a file, in its order.

    A rating column in the file is never read. The clustered method stores its groups as communities.

    simgraph predict predict.test > predictions.csv
    """
    emit(graph.predict(store_of(ctx), loaders.read_timed_pairs(pairs, options), method, **settings), format)
