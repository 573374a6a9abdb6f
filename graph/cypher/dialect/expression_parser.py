"""Reads expressions, from the operator that binds least to the one that binds most."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection

from .pattern_parser import SHORTEST, PatternParser
from .syntax import COMPARISONS, Expression, Match, Projection, Query, constant, variable

QUANTIFIERS = ("ANY", "ALL", "NONE", "SINGLE")
_PREDICATES = (("STARTS", "WITH"), ("ENDS", "WITH"), ("CONTAINS",), ("IN",), ("=~",))
_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}


class ExpressionParser(PatternParser):
    @abstractmethod
    def query(self, needs_return: bool = True) -> Query: ...

    def expression(self) -> Expression:
        return self._chain(["OR"], lambda: self._chain(["XOR"], lambda: self._chain(["AND"], self._negation)))

    def _chain(self, operators: Collection[str], read: Callable[[], Expression]) -> Expression:
        left = read()
        while self.peek().key in operators:
            left = Expression(self.next().key, (left, read()))
        return left

    def _negation(self) -> Expression:
        return Expression("NOT", (self._negation(),)) if self.take("NOT") else self._comparison()

    def _comparison(self) -> Expression:
        """`a < b < c` means `a < b AND b < c`."""
        left, whole = self._predicate(), None
        while self.peek().key in COMPARISONS:
            step = Expression(self.next().key, (left, left := self._predicate()))
            whole = Expression("AND", (whole, step)) if whole else step
        return whole or left

    def _predicate(self) -> Expression:
        left = self._sum()
        for words in _PREDICATES:
            if self.take(*words):
                return Expression(" ".join(words), (left, self._sum()))
        if self.take("IS", "NOT", "NULL"):
            return Expression("NOT", (Expression("IS NULL", (left,)),))
        return Expression("IS NULL", (left,)) if self.take("IS", "NULL") else left

    def _sum(self) -> Expression:
        return self._chain(
            ["+", "-", "||"], lambda: self._chain(["*", "/", "%"], lambda: self._chain(["^"], self._signed))
        )

    def _signed(self) -> Expression:
        if self.at("-") and self.peek(1).kind == "number":
            self.next()
            return constant(-self._number(self.next().text))
        if self.take("-"):
            return Expression("*", (constant(-1), self._signed()))
        self.take("+")
        return self._postfix(self._atom())

    def _postfix(self, subject: Expression) -> Expression:
        if self.take("."):
            return self._postfix(Expression("property", (subject,), self.name()))
        if self.take(":"):
            return Expression("labelled", (subject,), self.labels(in_pattern=False))
        if not self.take("["):
            return subject
        first = constant(0) if self.at("..") else self.expression()
        if self.take(".."):
            last = constant(2**31 - 1) if self.at("]") else self.expression()
            picked = Expression("slice", (subject, first, last))
        else:
            picked = Expression("index", (subject, first))
        self.expect("]")
        return self._postfix(picked)

    def _atom(self) -> Expression:
        token = self.peek()
        if self.at_pattern():
            return Expression("EXISTS", detail=Query(((Match((self.path(),)),),)))
        if token.key in SHORTEST and self.peek(1).key == "(":
            name = self._unnamed() + "path"
            paths = _collected(Match((self.path()._replace(name=name),)), variable(name))
            return Expression("index", (paths, constant(0))) if token.key == "SHORTESTPATH" else paths
        if token.kind not in ("word", "quoted", "string", "number", "parameter") and token.key not in (
            "(",
            "[",
            "{",
        ):
            raise self.unexpected("a value")
        self.next()
        match token.kind, token.key:
            case "string", _:
                return constant(token.text)
            case "number", _:
                return constant(self._number(token.text))
            case "parameter", _:
                return Expression("parameter", detail=token.text)
            case _, "(":
                inner = self.expression()
                self.expect(")")
                return inner
            case _, "[":
                return self._list()
            case _, "{":
                return _map(self.separated(self.entry, "}"))
            case _, "CASE":
                return self._case()
            case _, "TRUE" | "FALSE" | "NULL":
                return constant(_CONSTANTS[token.key])
            case _, "EXISTS" | "COUNT" | "COLLECT" if self.take("{"):
                return self._subquery(token.key)
        self.index -= 1
        start, name = self.index, self.dotted_name()
        if self.take("("):
            return self._call(name)
        self.index = start + 1
        return self._map_projection(variable(token.text)) if self.take("{") else variable(token.text)

    @staticmethod
    def _number(text: str) -> int | float:
        return int(text, 0) if text[:2] in ("0x", "0o") else float(text) if {*text} & {*".eE"} else int(text)

    def _list(self) -> Expression:
        if self.at_pattern(skipping=2 * (self.peek(1).key == "=")):
            return self._pattern_comprehension()
        if not (self.peek().is_name and self.peek(1).key == "IN"):
            return Expression("list", self.separated(self.expression, "]"))
        name, items = self._iteration()
        if where := self._where_before_bar():
            items = Expression("filter", (items, where), (name,))
        if self.take("|"):
            items = Expression("transform", (items, self.expression()), (name,))
        self.expect("]")
        return items

    def _pattern_comprehension(self) -> Expression:
        match = Match((self.path(),), self._where_before_bar())
        self.expect("|")
        collected = _collected(match, self.expression())
        self.expect("]")
        return collected

    def _where_before_bar(self) -> Expression | None:
        """In `[x IN list WHERE x:A | x.name]`, the bar does not join two labels."""
        before, self.bar_ends_it = self.bar_ends_it, True
        where, self.bar_ends_it = self.where(), before
        return where

    def _iteration(self) -> tuple[str, Expression]:
        name = self.name()
        self.expect("IN")
        return name, self.expression()

    def _case(self) -> Expression:
        """Operands: a condition and a result in turn, then the result otherwise."""
        subject, operands = None if self.at("WHEN") else self.expression(), []
        while self.take("WHEN"):
            if subject:
                test = Expression("IN", (subject, Expression("list", self.separated(self.expression))))
            else:
                test = self.expression()
            self.expect("THEN")
            operands += [test, self.expression()]
        if not operands:
            raise self.unexpected("WHEN")
        operands.append(self.expression() if self.take("ELSE") else constant(None))
        self.expect("END")
        return Expression("case", tuple(operands))

    def _subquery(self, kind: str) -> Expression:
        if self.at("(") or self.peek(1).key == "=":
            query = Query(((Match(self.separated(self.path), self.where()),),))
        else:
            query = self.query(needs_return=kind == "COLLECT")
        self.expect("}")
        return Expression(kind, detail=query)

    def _call(self, name: str) -> Expression:
        if name.upper() in QUANTIFIERS:
            item, items = self._iteration()
            self.expect("WHERE")
            call = Expression(name.lower(), (items, self.expression()), (item,))
        elif name.upper() == "REDUCE":
            call = self._reduction()
        elif name.upper() == "COUNT" and self.take("*"):
            call = Expression("call", (constant("*"),), ("count", False))
        else:
            distinct = self.take("DISTINCT")
            return Expression("call", self.separated(self.expression, ")"), (name.lower(), distinct))
        self.expect(")")
        return call

    def _reduction(self) -> Expression:
        total = self.name()
        self.expect("=")
        start = self.expression()
        self.expect(",")
        item, items = self._iteration()
        self.expect("|")
        return Expression("reduce", (items, self.expression(), start), (item, total))

    def _map_projection(self, subject: Expression) -> Expression:
        """Its detail says whether it has `.*`."""

        def entry() -> tuple[str, Expression] | None:
            if self.take(".", "*"):
                return None
            if self.take("."):
                return (key := self.name()), Expression("property", (subject,), key)
            return self.entry() if self.peek(1).key == ":" else (key := self.name(), variable(key))

        entries = self.separated(entry, "}")
        return Expression("projection", (subject, _map(tuple(filter(None, entries)))), None in entries)


def _collected(match: Match, item: Expression) -> Expression:
    returned = Projection(False, (("item", item),), False, (), None, None, None)
    return Expression("COLLECT", detail=Query(((match, returned),)))


def _map(entries: tuple[tuple[str, Expression], ...]) -> Expression:
    fields = dict(entries)
    return Expression("map", tuple(fields.values()), tuple(fields))
