from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import graph
from .options import Format, FormatOption, LabelArgument, store_of
from .output import emit
from .read_options import with_read_options
from .terminal import tell

if TYPE_CHECKING:
    import polars as pl


@with_read_options
def evaluate_clusters(
    ctx: typer.Context,
    label: LabelArgument,
    options: Any,
    truth: Annotated[
        str | None,
        typer.Option(metavar="PROPERTY|FILE", help="Known groups: a property, or a table of id and group."),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Measure the stored communities, and their agreement with known groups.

    simgraph evaluate clusters Subject --truth department
    """
    stored = store_of(ctx).read()
    is_file = (
        truth
        and truth not in stored.node_table(label).schema
        and (Path(truth).suffix or Path(truth).exists())
    )
    emit(
        graph.evaluate_clusters(stored, label, _read(truth, options) if truth and is_file else truth), format
    )


def _read(path: str, options: Any) -> pl.DataFrame:
    from ..loaders.tables import read_table

    table = read_table(path, options, ["id", "code", "node", "group", "community", "label", "department"])
    for message in table.notes:
        tell(message)
    return table.frame
