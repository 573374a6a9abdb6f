"""Loads a table of edges of the user's own kind."""

from __future__ import annotations

from collections.abc import Mapping

import polars as pl

from ..graph.errors import DataError
from ..graph.merge import ENDS, Batch, EdgeRows
from ..graph.model import EdgeKind
from ..graph.stores.base import Store
from .columns import Aliases, Columns, expected_names, recognise, recognise_ends, share_mapping
from .interactions import TIME, with_ids
from .properties import check_names, other_columns, read_columns
from .repeats import with_repeats_added, without_repeats
from .summary import Summary
from .tables import InputTable, ReadOptions, Source, read_table
from .tables.times import looks_like_times

END_NAMES = {"source": (), "target": ()}
VALUE_NAMES = {"weight": (), "at": TIME}
READERS = {
    "source": InputTable.ids,
    "target": InputTable.ids,
    "weight": InputTable.numbers,
    "at": InputTable.times,
}


def load_edges(
    store: Store,
    path: Source,
    source: str,
    target: str,
    type: str,
    weight: str | None = None,
    *,
    mapping: Mapping[str, str] | None = None,
    replace: bool = False,
    options: ReadOptions | None = None,
) -> Summary:
    """Loads `(:source)-[:type]->(:target)` for each row, whose first two columns are the ids.

    A pair that comes again is one edge: with `weight`, a column's name or position, its weights add up.
    """
    check_names(source=source, target=target, type=type)
    mapping = {**(mapping or {}), **({"weight": weight} if weight else {})}
    labels = {"source": with_ids(source), "target": with_ids(target)}
    table = read_table(path, options, expected_names(labels | VALUE_NAMES, mapping))
    columns = _recognise(table, mapping, labels)
    summary = Summary()
    rows = _read_edges(table, columns)
    summary.add_table(table, columns)
    edges = {EdgeKind(source, type, target): EdgeRows(rows, latest_by="at")}
    domain = {"weights": {type: "weight"}} if "weight" in columns else {}
    return summary.save(store, Batch(edges=edges, domain=domain), replace)


def _recognise(table: InputTable, mapping: Mapping[str, str], labels: Aliases) -> Columns:
    shares = share_mapping(mapping, {"ends": END_NAMES, "values": VALUE_NAMES})
    values = recognise(table, VALUE_NAMES, shares["values"])
    ends = recognise_ends(table, END_NAMES, shares["ends"])
    if not shares["ends"]:
        # Columns that are named for the labels win where the first two cannot be meant as they stand.
        labelled = recognise_ends(table, labels)
        if {*labelled.values()} == {*ends.values()} or {*values.values()} & {*ends.values()}:
            ends = labelled if labels["source"] != labels["target"] else ends
    is_weight = "weight" in shares["values"] or not shares["ends"]
    if is_weight and values.get("weight") in ends.values():
        raise DataError(
            f"{table.origin}: '{values['weight']}' would be both an id and the weight. "
            "Name the ids with --map source=COLUMN --map target=COLUMN."
        )
    columns = recognise(table, END_NAMES | VALUE_NAMES, ends | shares["values"])
    # A plain `time` may be how long something takes.
    vague = "at" not in shares["values"] and columns.get("at", "").lower() in ("time", "when", "čas")
    if vague and not looks_like_times(table.head(100).text(columns["at"])):
        del columns["at"]
    return columns | other_columns(table, columns, reserved=VALUE_NAMES)


def _read_edges(table: InputTable, columns: Columns) -> pl.DataFrame:
    table = table.require(columns[end] for end in ENDS)
    rows = read_columns(table, columns, READERS)
    if "weight" not in columns:
        return without_repeats(table, rows, ENDS, "the pair comes again, and counts once")
    table.report(rows["weight"].is_null(), f"'{columns['weight']}' is empty, so the weight is 1")
    table.report(rows["weight"] < 0, "the weight is negative")
    return with_repeats_added(table, rows.with_columns(pl.col("weight").fill_null(1.0)), ENDS, "weight")
