from typing import Any

import typer

from .. import graph, loaders
from .options import Format, FormatOption, LabelArgument, PairsOption, TopKOption, store_of
from .output import emit
from .read_options import with_read_options
from .score_options import ScoreOptions, with_score_options


@with_read_options
@with_score_options
def evaluate_similarity(
    ctx: typer.Context,
    scoring: ScoreOptions,
    options: Any,
    label: LabelArgument,
    pairs: PairsOption,
    top_k: TopKOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Measure how well a score finds pairs that are known to be alike.

    simgraph evaluate similarity Subject --pairs pairs.csv --preset content
    """
    known = loaders.read_pairs(pairs, options)
    emit(graph.evaluate_similarity(store_of(ctx), label, known, top_k=top_k, **scoring), format)
