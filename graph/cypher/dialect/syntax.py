"""The tree of a query."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...errors import SettingsError

COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
# Starts the name of a node or an edge that the query leaves without one.
UNNAMED = "\0"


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
        return {each.detail for each in self.walk() if each.is_variable}

    @property
    def is_variable(self) -> bool:
        return self.operator == "variable"

    @property
    def is_internal_id(self) -> bool:
        return self.operator == "call" and len(self.operands) == 1 and self.detail[0] in ("id", "elementid")

    @property
    def is_random(self) -> bool:
        return any(each.operator == "call" and each.detail[0] == "rand" for each in self.walk())


def constant(value: Any) -> Expression:
    return Expression("constant", detail=(type(value), value))  # Without its type, 1 would equal 1.0.


def variable(name: str) -> Expression:
    return Expression("variable", detail=name)


class Element(NamedTuple):
    """A node or an edge in a pattern."""

    name: str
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
    is_with: bool = False


class Procedure(NamedTuple):
    name: str
    # The column after YIELD, and its variable.
    yielded: tuple[str, str] | None = None
    where: Expression | None = None


class Subquery(NamedTuple):
    """CALL { }."""

    query: Query
    # The names in brackets after CALL, if it has brackets.
    imports: tuple[str, ...] | None
    opens_with_with: bool
    optional: bool


Clause = Match | Unwind | Projection | Procedure | Subquery


class Query(NamedTuple):
    """Parts joined by UNION."""

    parts: tuple[tuple[Clause, ...], ...]
    distinct: bool = False


def fits(name: str, labels: Expression | None) -> bool:
    """Whether something with just this label or type satisfies a label expression."""
    if labels is None or labels.operator == "label":
        return labels is None or labels.detail == name
    verdicts = [fits(name, each) for each in labels.operands]
    return {"AND": all(verdicts), "OR": any(verdicts), "NOT": not verdicts[0]}[labels.operator]


def conjuncts(condition: Expression) -> list[Expression]:
    if condition.operator != "AND":
        return [condition]
    return [each for operand in condition.operands for each in conjuncts(operand)]


def mentioned(tree: Any) -> set[str]:
    """Every variable that a part of a query names, in its subqueries too."""
    if isinstance(tree, Expression):
        return {tree.detail} if tree.is_variable else mentioned((tree.operands, tree.detail))
    if not isinstance(tree, tuple):
        return set()
    own = [tree.name] if isinstance(tree, Element) else tree.imports if isinstance(tree, Subquery) else None
    return set(own or ()).union(*map(mentioned, tree))
