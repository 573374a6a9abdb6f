"""What must be written to turn a stored table into a planned one, without touching what is the user's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ...errors import DataError, StoreError
from .books import Columns
from .names import MARK, ROW
from .tables import ServerTable
from .values import describe, storable
from .writer import heap_bytes


@dataclass(frozen=True)
class Difference:
    created: pl.DataFrame
    # For each column that changes: `ROW` and the new value.
    updated: list[pl.DataFrame]
    deleted: pl.Series
    # The columns that are simgraph's afterwards.
    written: Columns

    @property
    def heap_bytes(self) -> int:
        frames = [self.created, *self.updated]
        return heap_bytes(len(self.deleted)) + sum(heap_bytes(frame.height, frame) for frame in frames)


def users_own(what: str) -> StoreError:
    return StoreError(
        f"That would change or delete {what}, which simgraph did not write. "
        "Nothing was changed; do it in Cypher first if you mean it."
    )


def compare(name: str, table: ServerTable | None, planned: pl.DataFrame) -> Difference:
    """`name` is the label or the kind of edge, for messages."""
    planned = storable(planned)
    if reserved := [column for column in planned.columns if column.startswith(MARK)]:
        raise DataError(f"The property {reserved[0]} is reserved for simgraph. Load it under another name.")
    if table is None:
        return Difference(planned, [], pl.Series(ROW, [], pl.Int64), describe(planned))
    stored = table.with_origin().sort(MARK, ROW)  # Of equal edges, the user's are kept first.
    ours = stored.filter(pl.col(MARK).is_not_null())
    others = [column for column in table.columns if column not in (*table.fixed, *table.written)]
    theirs = [column for column in others if ours[column].count()]
    columns = list(dict.fromkeys([*planned.columns, *table.columns]))
    before, after = _aligned(stored, planned, columns)
    kept, gone, new = _pair_up(before, after, table.identity)
    _refuse_deletion(name, stored[gone], theirs, table.identity)
    old, updated = stored[kept["before"]], []
    for column in columns:
        values, is_ours = after[column][kept["after"]], old[MARK].is_not_null() & (column not in theirs)
        # A file that says nothing of the user's property leaves it alone.
        differs = before[column][kept["before"]].ne_missing(values) & (is_ours | values.is_not_null())
        if (differs & ~is_ours).any() or (column in theirs and after[column][new].count()):
            rows = old.filter(differs & ~is_ours)
            raise users_own(f"the property {column} of {_first(name, rows, table.identity)}")
        if column in stored.columns and stored[column].dtype != values.dtype:
            differs |= is_ours & values.is_not_null()
        if differs.any():
            updated.append(pl.DataFrame([old[ROW], values]).filter(differs))
    created = planned[new]
    changed = {frame.columns[1] for frame in updated} | {each.name for each in created if each.count()}
    written = {
        column: dtype
        for column, dtype in describe(planned).items()
        if column not in theirs and (column in table.written or column in changed or column not in others)
    }
    return Difference(created, updated, stored[ROW][gone], written)


def _aligned(stored: pl.DataFrame, planned: pl.DataFrame, columns: list[str]) -> list[pl.DataFrame]:
    """Both tables with the same columns, of the planned types."""
    dtypes = {**stored.schema, **planned.schema}
    return [
        pl.DataFrame([_as(frame, column, dtypes[column]) for column in columns])
        for frame in (stored, planned)
    ]


def _as(frame: pl.DataFrame, column: str, dtype: pl.DataType) -> pl.Series:
    if column in frame.columns and (dtype == pl.List or frame[column].dtype != pl.List):
        return frame[column].cast(dtype, strict=False)
    return pl.Series(column, [], dtype).clear(frame.height)


def _pair_up(
    before: pl.DataFrame, after: pl.DataFrame, identity: Sequence[str]
) -> tuple[pl.DataFrame, pl.Series, pl.Series]:
    """The positions of rows that stay (`before`, `after`), of those that go, and of those that are new.

    Parallel edges share their identity, so equal rows are paired first, and then what is left.
    """
    left, right = (
        frame[list(identity)].with_columns(content=frame.hash_rows()).with_row_index(side)
        for side, frame in (("before", before), ("after", after))
    )
    kept = []
    for keys in ([*identity, "content"], list(identity)):
        repeat = pl.int_range(pl.len()).over(keys).alias("repeat")
        pairs = left.with_columns(repeat).join(right.with_columns(repeat), on=[*keys, "repeat"])
        kept.append(pairs.select("before", "after"))
        left = left.join(kept[-1], on="before", how="anti", maintain_order="left")
        right = right.join(kept[-1], on="after", how="anti", maintain_order="left")
    return pl.concat(kept), left["before"], right["after"]


def _refuse_deletion(name: str, rows: pl.DataFrame, theirs: list[str], identity: Sequence[str]) -> None:
    if rows[MARK].null_count():
        raise users_own(_first(name, rows.filter(pl.col(MARK).is_null()), identity))
    for column in theirs:
        if rows[column].count():
            noted = rows.filter(rows[column].is_not_null())
            raise users_own(f"the property {column} of {_first(name, noted, identity)}")


def _first(name: str, rows: pl.DataFrame, identity: Sequence[str]) -> str:
    return name if rows.is_empty() else f"{name} {' to '.join(min(rows[list(identity)].rows()))}"
