import typer

from .. import graph
from .options import LabelArgument, SchedulerOption, TopKOption, new_app, store_of
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

app = new_app()


@app.command()
@with_score_options
def score(
    ctx: typer.Context,
    label: LabelArgument,
    scoring: ScoreOptions,
    top_k: TopKOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Store each node's most similar nodes as SIMILAR_TO edges.

    simgraph score Subject --preset content
    """
    pairs = graph.score(store_of(ctx), label, top_k=top_k, scheduler=scheduler, **scoring)
    tell(f"Stored {pairs.height:,} SIMILAR_TO edges from {(pairs['rank'] == 1).sum():,} {label} nodes.")
