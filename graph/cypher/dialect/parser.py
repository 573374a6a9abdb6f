"""Reads the clauses of a query."""

from __future__ import annotations

from .expression_parser import ExpressionParser
from .syntax import Clause, Expression, Match, Projection, Query, Unwind, unsupported


def parse(cypher: str) -> Query:
    parser = ExpressionParser(cypher)
    parts, keeps_repeats = [_part(parser)], set()
    while parser.take("UNION"):
        keeps_repeats.add(parser.take("ALL"))
        parts.append(_part(parser))
    parser.take(";")
    if parser.peek().kind != "end" or len(keeps_repeats) > 1:
        raise parser.unexpected("its end" if len(keeps_repeats) < 2 else "one kind of UNION")
    return Query(tuple(parts), distinct=False in keeps_repeats)


def _part(parser: ExpressionParser) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    while not parser.take("RETURN"):
        optional = parser.take("OPTIONAL")
        if parser.take("MATCH"):
            clauses.append(Match(parser.separated(parser.path), parser.where(), optional))
        elif parser.take("CALL"):
            if parser.peek().is_name:
                raise unsupported("has no procedures", "For the labels and edge types, run: simgraph info")
            raise unsupported("has no CALL subqueries", "Use WITH, OPTIONAL MATCH or COUNT { }")
        elif not optional and parser.take("UNWIND"):
            items = parser.expression()
            parser.expect("AS")
            clauses.append(Unwind(items, parser.name()))
        elif not optional and parser.take("WITH"):
            clauses.append(_projection(parser)._replace(where=parser.where()))
        else:
            raise parser.unexpected("MATCH, WITH, UNWIND or RETURN")
    return (*clauses, _projection(parser))


def _projection(parser: ExpressionParser) -> Projection:
    distinct, everything = parser.take("DISTINCT"), parser.take("*")
    items = parser.separated(lambda: _item(parser)) if not everything or parser.take(",") else ()
    order = parser.separated(lambda: _sort_key(parser)) if parser.take("ORDER", "BY") else ()
    skip = parser.expression() if parser.take("SKIP") or parser.take("OFFSET") else None
    limit = parser.expression() if parser.take("LIMIT") else None
    return Projection(everything, items, distinct, order, skip, limit, None)


def _item(parser: ExpressionParser) -> tuple[str, Expression]:
    """Without AS, a column is named by its own text."""
    start, expression = parser.peek().start, parser.expression()
    if parser.take("AS"):
        return parser.name(), expression
    if expression.operator == "variable":
        return expression.detail, expression
    return parser.cypher[start : parser.peek(-1).end], expression


def _sort_key(parser: ExpressionParser) -> tuple[Expression, bool]:
    key, word = parser.expression(), parser.peek().key
    if word in ("ASC", "ASCENDING", "DESC", "DESCENDING"):
        parser.next()
    return key, word in ("DESC", "DESCENDING")
