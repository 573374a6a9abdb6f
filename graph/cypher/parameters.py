"""Gives a parameter that came as plain text the type that the query uses it as."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from ..errors import SimgraphError
from ..stores.base import Store
from .tokens import Cursor

_COMPARISONS = {"=", "<>", "<", "<=", ">", ">=", "IN"}
_BEFORE_TEXT = {"CONTAINS", "=~", "TOLOWER", "TOUPPER", "TRIM", "SPLIT"}


class Untyped(str):
    """A value from a command line: `1` may be a number or an id, and `a,b` a text or a list."""


def typed_parameters(store: Store, cypher: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _Uses(store, cypher, name).read(str(value)) if isinstance(value, Untyped) else value
        for name, value in parameters.items()
    }


class _Uses:
    """The places where a query uses one parameter."""

    def __init__(self, store: Store, cypher: str, name: str) -> None:
        self.store, self.cursor = store, Cursor(cypher)
        self.places = self._find("parameter", name)
        # What `UNWIND $ids AS id` or `WITH $id AS id` gives a name is the parameter too.
        for place in list(self.places):
            if self._key(place + 1) == "AS":
                self.places += self._find("word", self.cursor.peek(place + 2).text)

    def read(self, text: str) -> Any:
        """JSON if it is that, unless the query compares it with text."""
        wants_list = any(self._key(place - 1) in ("IN", "UNWIND") for place in self.places)
        value = _json(text)
        if wants_list and not isinstance(value, list):
            words = [each.strip() for each in text.strip("[]").split(",") if each.strip()]
            return [self._scalar(word) for word in words]
        if wants_list and any(not isinstance(each, str) for each in value) and self._is_text:
            return json.loads(text, parse_int=str, parse_float=str)
        return value if wants_list else self._scalar(text)

    def _scalar(self, text: str) -> Any:
        value = _json(text)
        return text if not isinstance(value, str) and self._is_text else value

    @cached_property
    def _is_text(self) -> bool:
        return any(self._is_text_at(place) for place in self.places)

    def _is_text_at(self, place: int) -> bool:
        before = self._key(place - 1 - (self._key(place - 1) == "("))
        if before in _BEFORE_TEXT or self._key(place - 2) in ("STARTS", "ENDS"):
            return True
        return any(self._holds_text(owner, key) for owner, key in self._compared_properties(place))

    def _compared_properties(self, place: int) -> Iterator[tuple[int, int]]:
        """The places of the variable and of the key."""
        start = self._opener(place) if self._key(place - 1) in ("[", ",") else place
        if self._key(start - 1) == ":" and self._key(start - 3) in ("{", ","):
            yield self._opener(self._opener(start)) + 1, start - 2
        if self._key(start - 1) in _COMPARISONS:
            yield from self._property_ending_at(start - 2)
        if self._key(place + 1) in _COMPARISONS:
            yield from self._property_ending_at(place + (4 if self._key(place + 3) == "." else 2))

    def _property_ending_at(self, end: int) -> Iterator[tuple[int, int]]:
        aliases = [
            each - 2 for each in self._find("word", self.cursor.peek(end).text) if self._key(each - 1) == "AS"
        ]
        return ((each - 2, each) for each in (end, *aliases) if self._key(each - 1) == ".")

    def _holds_text(self, owner: int, key: int) -> bool:
        """Asks the store for one value of the property."""
        places = [owner - 1] if self._key(owner) == ":" else self._find("word", self.cursor.peek(owner).text)
        declared = [
            each for each in places if self._key(each + 1) == ":" and self.cursor.peek(each + 2).is_name
        ]
        element = f"x:{self._source(declared[0] + 2)}" if declared else "x"
        is_edge = "[" in (self._key(owner - 1), *(self._key(each - 1) for each in places))
        pattern, value = f"()-[{element}]->()" if is_edge else f"({element})", f"x.{self._source(key)}"
        with suppress(SimgraphError):
            found = self.store.query(f"MATCH {pattern} WHERE {value} IS NOT NULL RETURN {value} LIMIT 1")
            return "String" in str(found.dtypes[0])
        return self.cursor.peek(key).text in ("id", "name")

    def _opener(self, place: int) -> int:
        """The place of the bracket that is open here."""
        depth = 0
        while place > 0 and depth >= 0:
            place -= 1
            depth += (self._key(place) in (")", "]", "}")) - (self._key(place) in ("(", "[", "{"))
        return place

    def _find(self, kind: str, text: str) -> list[int]:
        return [i for i, token in enumerate(self.cursor.tokens) if (token.kind, token.text) == (kind, text)]

    def _key(self, place: int) -> str:
        return self.cursor.peek(place).key

    def _source(self, place: int) -> str:
        token = self.cursor.peek(place)
        return self.cursor.cypher[token.start : token.end]


def _json(text: str) -> Any:
    with suppress(ValueError):
        return json.loads(text, parse_constant=str)
    return text
