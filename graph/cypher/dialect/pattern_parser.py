"""Reads patterns."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ..tokens import Cursor
from .syntax import UNNAMED, Element, Expression, Path, unsupported, variable

SHORTEST = {"SHORTESTPATH": "SHORTEST", "ALLSHORTESTPATHS": "ALL SHORTEST"}


class PatternParser(Cursor, ABC):
    # True in the WHERE of a comprehension.
    bar_ends_it = False

    @abstractmethod
    def expression(self) -> Expression: ...

    def where(self) -> Expression | None:
        return self.expression() if self.take("WHERE") else None

    def entry(self) -> tuple[str, Expression]:
        key = self.name()
        self.expect(":")
        return key, self.expression()

    def at_pattern(self, skipping: int = 0) -> bool:
        """Whether a bracket here opens a node with an edge, and not some arithmetic."""
        opens = self.peek(skipping).key == "("
        ahead, depth = skipping + 1, int(opens)
        while depth and self.peek(ahead).kind != "end":
            depth += {"(": 1, ")": -1}.get(self.peek(ahead).key, 0)
            ahead += 1
        after = "".join(self.peek(ahead + step).key or " " for step in range(3))
        return opens and after.startswith(("-[", "--(", "-->", "<-[", "<--"))

    def path(self) -> Path:
        name = None
        if self.peek(1).key == "=":
            name = self.name()
            self.next()
        if shortest := SHORTEST.get(self.peek().key):
            self.next()
            self.expect("(")
        elements = [self._node()]
        while self.at("-") or self.at("<", "-"):
            elements += [self._edge(), self._node()]
        if shortest:
            self.expect(")")
        return Path(name, tuple(elements), shortest)

    def labels(self, in_pattern: bool = True) -> Expression:
        """What follows a colon: `A`, `A:B`, `A|B`, `A&!B`."""
        either = self._label()
        while self.take(":") or self.take("&"):
            either = Expression("AND", (either, self._label()))
        if self.at("|") and not (self.bar_ends_it and not in_pattern):
            self.next()
            self.take(":")
            return Expression("OR", (either, self.labels(in_pattern)))
        return either

    def _label(self) -> Expression:
        if self.take("!"):
            return Expression("NOT", (self._label(),))
        if not self.take("("):
            return Expression("label", detail=self.name())
        inner = self.labels()
        self.expect(")")
        return inner

    def _node(self) -> Element:
        self.expect("(")
        if self.at("("):
            raise unsupported("has no patterns in brackets", "Write a length as in -[:TYPE*1..3]->")
        return self._filling(")")

    def _edge(self) -> Element:
        backward = self.take("<")
        self.expect("-")
        edge = self._filling("]") if self.take("[") else Element(self._unnamed(), None, ())
        self.expect("-")
        forward = self.take(">")
        if self.peek().key in ("{", "+", "*") and not edge.hops:
            edge = edge._replace(hops=self._quantifier())
        return edge._replace(direction="" if forward == backward else ">" if forward else "<")

    def _filling(self, closer: str) -> Element:
        name = self.name() if self.peek().is_name and not self.at("WHERE") else self._unnamed()
        labels = self.labels() if self.take(":") else None
        hops = self._bounds("..", 1) if closer == "]" and self.take("*") else None
        entries = self.separated(self.entry, "}") if self.take("{") else ()
        own = (variable(name),)
        conditions = [Expression("=", (Expression("property", own, key), value)) for key, value in entries]
        if where := self.where():
            conditions.append(where)
        self.expect(closer)
        return Element(name, labels, tuple(conditions), hops=hops)

    def _unnamed(self) -> str:
        return f"{UNNAMED}{self.index}"

    def _bounds(self, separator: str, default: int) -> tuple[int, int | None]:
        def bound() -> int | None:
            return int(self.next().text) if self.peek().text.isdecimal() else None

        least = bound()
        most = bound() if self.take(separator) else least
        return default if least is None else least, most

    def _quantifier(self) -> tuple[int, int | None]:
        if not self.take("{"):
            return int(self.next().key == "+"), None
        bounds = self._bounds(",", 0)
        self.expect("}")
        return bounds
