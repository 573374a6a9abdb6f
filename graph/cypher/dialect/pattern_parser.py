"""Reads patterns."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ..tokens import Cursor
from .syntax import Element, Expression, Path, unsupported, variable

SHORTEST = {"SHORTESTPATH": "SHORTEST", "ALLSHORTESTPATHS": "ALL SHORTEST"}


class PatternParser(Cursor, ABC):
    @abstractmethod
    def expression(self) -> Expression: ...

    def where(self) -> Expression | None:
        return self.expression() if self.take("WHERE") else None

    def entry(self) -> tuple[str, Expression]:
        key = self.name()
        self.expect(":")
        return key, self.expression()

    def at_pattern(self) -> bool:
        """Whether a bracket here opens a node with an edge, and not some arithmetic."""
        ahead, depth = 1, int(self.at("("))
        while depth and self.peek(ahead).kind != "end":
            depth += {"(": 1, ")": -1}.get(self.peek(ahead).key, 0)
            ahead += 1
        after = "".join(self.peek(ahead + step).key or " " for step in range(3))
        return self.at("(") and after.startswith(("-[", "--(", "-->", "<-[", "<--"))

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

    def labels(self) -> Expression:
        """What follows a colon: `A`, `A:B`, `A|B`, `A&!B`."""
        either = self._label()
        while self.take(":") or self.take("&"):
            either = Expression("AND", (either, self._label()))
        # In `[x IN list WHERE x:A | x.name]` the bar is not ours.
        if self.at("|") and self.peek(2).key not in (".", "("):
            self.next()
            self.take(":")
            return Expression("OR", (either, self.labels()))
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
            raise _quantified()
        return self._filling(")")

    def _edge(self) -> Element:
        backward = self.take("<")
        self.expect("-")
        edge = self._filling("]") if self.take("[") else Element(None, None, ())
        self.expect("-")
        forward = self.take(">")
        if self.peek().key in ("{", "+", "*"):
            raise _quantified()
        return edge._replace(direction="" if forward == backward else ">" if forward else "<")

    def _filling(self, closer: str) -> Element:
        # A name that no user can write stands for an element without one in its own conditions.
        unnamed = f"\0{self.index}"
        name = self.name() if self.peek().is_name and not self.at("WHERE") else None
        labels = self.labels() if self.take(":") else None
        hops = self._hops() if closer == "]" and self.take("*") else None
        entries = self.separated(self.entry, "}") if self.take("{") else ()
        name = name or (unnamed if entries else None)
        own = (variable(name or unnamed),)
        conditions = [Expression("=", (Expression("property", own, key), value)) for key, value in entries]
        if where := self.where():
            conditions.append(where)
        self.expect(closer)
        return Element(name, labels, tuple(conditions), hops=hops)

    def _hops(self) -> tuple[int, int | None]:
        def bound() -> int | None:
            return int(self.next().text) if self.peek().text.isdecimal() else None

        least = bound()
        most = bound() if self.take("..") else least
        return 1 if least is None else least, most


def _quantified() -> Exception:
    return unsupported("has no quantified patterns", "Write a length as in -[:TYPE*1..3]->")
