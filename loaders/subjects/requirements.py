"""What the kept prerequisites, exclusions and field constraints mean in the catalogue as it now is."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import polars as pl

from ...graph.conditions import ALWAYS, Condition, combined, ids_in, leaves
from ...graph.merge import Batch, EdgeRows
from ...graph.model import EdgeKind, Graph
from .catalogue import Catalogue
from .identity import SUBJECT, stored_subjects
from .links import DEPENDENT
from .prerequisites import FIELD_FUNCTIONS, is_expression, parse_exclusions, parse_prerequisites

REQUIRES = EdgeKind(SUBJECT, "REQUIRES", SUBJECT)
EXCLUDES = EdgeKind(SUBJECT, "EXCLUDES", SUBJECT)
RESTRICTED_TO = EdgeKind(SUBJECT, "RESTRICTED_TO", "Field")

STATED = {"prerequisites": pl.String(), "exclusions": pl.String(), "field_constraints": pl.List(pl.String)}
_FIELD = re.compile(rf"(?:{'|'.join(FIELD_FUNCTIONS)})\((.+)\)")
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_MEANING = pl.Schema(
    {
        "condition": pl.String,
        "wanted": pl.List(pl.String),
        "choice": pl.List(pl.Int64),
        "banned": pl.List(pl.String),
        "named": pl.List(pl.String),
        "fields": pl.List(pl.String),
        "barred_fields": pl.List(pl.String),
    }
)


class Requirements(NamedTuple):
    batch: Batch
    # `source, target`: a subject, and a code that it names and the catalogue lacks.
    unknown: pl.DataFrame


def catalogue_of(graph: Graph) -> pl.DataFrame:
    return stored_subjects(graph, name=pl.String(), condition=pl.String(), **STATED)


def derive_requirements(catalogue: pl.DataFrame, subjects: pl.DataFrame) -> Requirements:
    """The `condition` and the edges of `subjects`, which are rows of `catalogue_of`."""
    subjects = subjects.filter(pl.any_horizontal(pl.col("condition", *STATED).is_not_null()))
    groups = subjects.group_by("faculty", *STATED).agg(source="id")
    known = Catalogue(catalogue)
    conditions = (_condition(known, *row) for row in groups.drop("source").iter_rows())
    meanings = pl.DataFrame(list(map(_meaning, conditions)), schema=_MEANING, orient="row")
    rows = meanings.with_columns(groups["source"]).explode("source", empty_as_null=False)

    def edges(column: str, *others: str) -> pl.DataFrame:
        return rows.select("source", *others, target=column).explode("target", *others, empty_as_null=False)

    exists = pl.col("target").is_in(catalogue["id"].implode())
    another = exists & (pl.col("source") != pl.col("target"))
    # With weight 0, being closed to a field is not mistaken for being meant for it.
    fields = [
        edges(column).with_columns(negated=negated, weight=float(not negated))
        for column, negated in (("fields", False), ("barred_fields", True))
    ]
    frames = {
        REQUIRES: edges("wanted", "choice")
        .filter(another)
        .with_columns(alternative=pl.col("choice").is_not_null()),
        EXCLUDES: edges("banned").filter(another),
        RESTRICTED_TO: pl.concat(fields),
    }
    batch = Batch(
        nodes={SUBJECT: rows.select(id="source", condition="condition")},
        edges={kind: EdgeRows(frame, complete_for=subjects["id"]) for kind, frame in frames.items()},
        dependent=DEPENDENT,
    )
    return Requirements(batch, edges("named").filter(~exists))


def _condition(
    known: Catalogue,
    faculty: str | None,
    prerequisites: str | None,
    exclusions: str | None,
    fields: list[str] | None,
) -> Condition:
    parts = [parse_prerequisites(prerequisites)] if prerequisites else []
    if exclusions:
        parts.append(parse_exclusions(exclusions))
    if fields:
        ways = (
            parse_prerequisites(each) if is_expression(each) else {"other": f"field({each})"}
            for each in fields
        )
        parts.append(combined("any", ways))
    return known.resolve(combined("all", parts), faculty)


def _meaning(condition: Condition) -> tuple[object, ...]:
    named = list(leaves(condition))
    others = [(_FIELD.fullmatch(text), negated) for key, text, negated in named if key == "other"]
    fields = {found[1] for found, negated in others if found and not negated}
    wanted = {**_choices(condition, None, count(1)), **dict.fromkeys(_needed(condition))}
    return (
        None if condition == ALWAYS else _as_json(condition),
        list(wanted),
        list(wanted.values()),
        list(_banned(condition) or ()),
        [id for key, id, _ in named if key == "has"],
        list(fields),
        list({found[1] for found, negated in others if found and negated} - fields),
    )


def _choices(condition: Condition, choice: int | None, numbers: Iterator[int]) -> dict[str, int | None]:
    """Each wanted subject, with the number of the innermost group of alternatives that first names it."""
    ((key, value),) = condition.items()
    if key not in ("all", "any"):
        return {value: choice} if key == "has" else {}
    if key == "any" and ids_in(condition):
        choice = next(numbers)
    parts = [_choices(part, choice, numbers) for part in value]
    return {id: number for part in reversed(parts) for id, number in part.items()}


def _needed(condition: Condition) -> set[str]:
    """The subjects that there is no way round."""
    ((key, value),) = condition.items()
    if key in ("all", "any"):
        return _gathered(key, map(_needed, value))
    return {value} if key == "has" else set()


def _banned(condition: Condition) -> set[str] | None:
    """The subjects that bar someone on their own, short of an exception such as consent.

    None where the condition names no subject.
    """
    ((key, value),) = condition.items()
    if key in ("all", "any"):
        parts = [part for part in map(_banned, value) if part is not None]
        return _gathered(key, parts) if parts else None
    if key == "has":
        return set()
    return {value["has"]} if key == "not" and "has" in value else None


def _gathered(operator: str, parts: Iterable[set[str]]) -> set[str]:
    first, *rest = [*parts] or [set[str]()]
    return first.union(*rest) if operator == "all" else first.intersection(*rest)
