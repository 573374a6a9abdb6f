from pathlib import Path
from typing import Annotated, Any

import typer

from .. import graph, loaders
from ..graph.errors import SettingsError
from .files import refuse_other_kind, replacing
from .options import Format, FormatOption, LabelArgument, PairsOption, TopKOption, new_app, store_of
from .output import emit
from .read_options import with_read_options
from .score_options import ScoreOptions, with_score_options
from .terminal import tell

app = new_app()
DEFAULT_OUTPUT = Path("tuned.toml")


@app.command()
@with_read_options
@with_score_options
def tune(
    ctx: typer.Context,
    scoring: ScoreOptions,
    options: Any,
    label: LabelArgument,
    pairs: PairsOption,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The settings file to write (default tuned.toml).")
    ] = None,
    top_k: TopKOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Learn facet weights from pairs that are known to be alike, and write a settings file.

    simgraph tune Subject --pairs pairs.csv --preset content
    """
    if output is None and DEFAULT_OUTPUT.exists():
        raise SettingsError(f"{DEFAULT_OUTPUT} exists. Name the file to write with --output.")
    output = output or DEFAULT_OUTPUT
    refuse_other_kind(output, ".toml")
    tuned = graph.tune(store_of(ctx), label, loaders.read_pairs(pairs, options), top_k=top_k, **scoring)
    with replacing(output) as file:
        file.write(tuned.settings.to_toml())
    emit(tuned.weights, format)
    gain, k = tuned.after - tuned.before, tuned.settings.top_k
    tell(f"NDCG@{k}: {tuned.before:.3f} before, {tuned.after:.3f} cross-validated ({gain:+.3f}).")
    if gain <= 0:
        tell("Learning did not help on these pairs, so the weights are unchanged.")
    tell(f"Wrote {output}. Use it with: simgraph score {label} --config {output}")
