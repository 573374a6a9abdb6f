from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph
from . import rating_options as rating
from .options import Format, FormatOption, new_app, store_of
from .output import emit
from .read_options import with_read_options

app = new_app()


@app.command()
@with_read_options
def predict(
    ctx: typer.Context,
    options: Any,
    pairs: Annotated[Path, typer.Argument(metavar="PAIRS", help="A file of user, item and perhaps a time.")],
    method: Annotated[str, typer.Option(metavar="NAME", help=rating.METHODS)] = "default",
    neighbours: rating.Neighbours = None,
    weighted: rating.Weighted = False,
    among_raters: rating.AmongRaters = False,
    grouping: rating.Grouping = None,
    k: rating.ItemGroups = None,
    user_k: rating.UserGroups = None,
    clip: rating.Clip = True,
    label: rating.RatedLabel = None,
    via: rating.Via = None,
    format: FormatOption = Format.csv,
) -> None:
    """Predict a rating for each pair in a file, in its order.

    A rating column in the file is never read. The clustered method stores its groups as communities.

    simgraph predict predict.test > predictions.csv
    """
    from ..loaders.pairs import read_timed_pairs

    pearson = {"neighbours": neighbours, "weighted": weighted, "among_raters": among_raters}
    settings = {**pearson, "grouping": grouping, "k": k, "user_k": user_k, "clip": clip}
    asked = read_timed_pairs(pairs, options)
    emit(graph.predict(store_of(ctx), asked, method, label=label, via=via, **settings), format)
