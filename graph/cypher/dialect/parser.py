"""Reads the clauses of a query."""

from __future__ import annotations

from .expression_parser import ExpressionParser
from .syntax import Clause, Expression, Match, Procedure, Projection, Query, Subquery, Unwind

_DIRECTIONS = {"ASC": False, "ASCENDING": False, "DESC": True, "DESCENDING": True}


def parse(cypher: str) -> Query:
    parser = _Parser(cypher)
    query = parser.query()
    parser.take(";")
    if parser.peek().kind != "end":
        raise parser.unexpected("its end")
    return query


class _Parser(ExpressionParser):
    def query(self, needs_return: bool = True) -> Query:
        parts, keeps_repeats = [self._part(needs_return)], set()
        while self.take("UNION"):
            keeps_repeats.add(self.take("ALL"))
            self.take("DISTINCT")
            parts.append(self._part(needs_return))
        if len(keeps_repeats) > 1:
            raise self.unexpected("one kind of UNION")
        return Query(tuple(parts), distinct=False in keeps_repeats)

    def _part(self, needs_return: bool) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        while not self.take("RETURN"):
            is_lone_call = len(clauses) == 1 and isinstance(clauses[0], Procedure) and not self.peek().is_name
            if is_lone_call or (clauses and not needs_return and self.at("}")):
                return tuple(clauses)
            clauses.append(self._clause())
        return (*clauses, self._projection())

    def _clause(self) -> Clause:
        optional = self.take("OPTIONAL")
        if self.take("MATCH"):
            return Match(self.separated(self.path), self.where(), optional)
        if self.take("CALL"):
            return self._procedure() if self.peek().is_name and not optional else self._call_block(optional)
        if not optional and self.take("UNWIND"):
            items = self.expression()
            self.expect("AS")
            return Unwind(items, self.name())
        if not optional and self.take("WITH"):
            return self._projection()._replace(where=self.where(), is_with=True)
        raise self.unexpected("MATCH, WITH, UNWIND, CALL or RETURN")

    def _procedure(self) -> Procedure:
        name = self.dotted_name()
        if self.take("("):
            self.expect(")")
        if not self.take("YIELD") or self.take("*"):
            return Procedure(name)
        column = self.name()
        alias = self.name() if self.take("AS") else column
        while self.take(","):  # No procedure here has two columns, which planning will say.
            column += f", {self.name()}"
        return Procedure(name, (column, alias), self.where())

    def _call_block(self, optional: bool) -> Subquery:
        imports = None
        if self.take("("):
            imports = self.separated(lambda: "*" if self.take("*") else self.name(), ")")
        self.expect("{")
        opens_with_with, query = self.at("WITH"), self.query()
        self.expect("}")
        return Subquery(query, imports, opens_with_with, optional)

    def _projection(self) -> Projection:
        distinct, everything = self.take("DISTINCT"), self.take("*")
        items = self.separated(self._item) if not everything or self.take(",") else ()
        order = self.separated(self._sort_key) if self.take("ORDER", "BY") else ()
        skip = self.expression() if self.take("SKIP") or self.take("OFFSET") else None
        limit = self.expression() if self.take("LIMIT") else None
        return Projection(everything, items, distinct, order, skip, limit, None)

    def _item(self) -> tuple[str, Expression]:
        """Without AS, a column is named by its own text."""
        start, expression = self.peek().start, self.expression()
        if self.take("AS"):
            return self.name(), expression
        if (
            subject := expression.operands[0] if expression.operator == "projection" else expression
        ).is_variable:
            return subject.detail, expression
        return self.cypher[start : self.peek(-1).end], expression

    def _sort_key(self) -> tuple[Expression, bool]:
        key = self.expression()
        return key, self.peek().key in _DIRECTIONS and _DIRECTIONS[self.next().key]
