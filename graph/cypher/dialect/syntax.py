"""The tree of a query."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...errors import SettingsError


def unsupported(what: str, advice: str = "") -> SettingsError:
    return SettingsError(f"The embedded Cypher engine {what}. {advice or 'This query needs a Neo4j store'}.")


@dataclass(frozen=True)
class Expression:
    operator: str
    operands: tuple[Expression, ...] = ()
    # What is not itself an expression: a name, a constant, the keys of a map, a subquery.
    detail: Any = None

    def walk(self) -> Iterator[Expression]:
        """This and all inner expressions, those of a subquery apart."""
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def variables(self) -> set[str]:
        return {each.detail for each in self.walk() if each.operator == "variable"}


def constant(value: Any) -> Expression:
    return Expression("constant", detail=(type(value), value))  # Without its type, 1 would equal 1.0.


def variable(name: str) -> Expression:
    return Expression("variable", detail=name)


class Element(NamedTuple):
    """A node or an edge in a pattern."""

    name: str | None
    # A tree of "label", "AND", "OR" and "NOT".
    labels: Expression | None
    conditions: tuple[Expression, ...]
    # For an edge: "<", ">" or "", and the bounds of a variable length.
    direction: str = ""
    hops: tuple[int, int | None] | None = None


class Path(NamedTuple):
    name: str | None
    # Nodes and edges in turn.
    elements: tuple[Element, ...]
    shortest: str | None = None


class Match(NamedTuple):
    paths: tuple[Path, ...]
    where: Expression | None = None
    optional: bool = False


class Unwind(NamedTuple):
    items: Expression
    name: str


class Projection(NamedTuple):
    """WITH or RETURN."""

    everything: bool
    items: tuple[tuple[str, Expression], ...]
    distinct: bool
    # Each key, and whether it is descending.
    order: tuple[tuple[Expression, bool], ...]
    skip: Expression | None
    limit: Expression | None
    where: Expression | None


Clause = Match | Unwind | Projection


class Query(NamedTuple):
    """Parts joined by UNION. The last clause of each is its RETURN."""

    parts: tuple[tuple[Clause, ...], ...]
    distinct: bool
