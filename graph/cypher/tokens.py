"""Splits Cypher into tokens where Neo4j would, and refuses text that could be split in two ways."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ..errors import SettingsError

Item = TypeVar("Item")

_TOKEN = re.compile(
    r"""
      (?P<space>\s+)
    | (?P<comment>//[^\r\n]*|/\*.*?\*/)
    | (?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    | (?P<quoted>(?:`[^`]*`)+)
    | (?P<parameter>\$(?:[^\W\d]\w*|[0-9]+\b|(?:`[^`]*`)+))
    | (?P<number>(?>0x[0-9a-fA-F]+|0o[0-7]+|(?:[0-9]*\.)?[0-9]+(?:_[0-9]+)*(?:[eE][+-]?[0-9]+)?)(?!\w))
    | (?P<word>[^\W\d]\w*)
    | (?P<symbol>\.\.|<>|<=|>=|=~|!=|\|\||/(?!\*)|[-+*%^=<>()\[\]{},.:;|&!$])
    """,
    re.VERBOSE | re.DOTALL,
)
# Neo4j expands \uXXXX before it looks for the end of a string, a name or a comment.
_ESCAPED_DELIMITER = re.compile(r"\\u+00(22|27|5c|60)", re.IGNORECASE)
_ESCAPES = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f", "'": "'", '"': '"', "\\": "\\"}


class Token(NamedTuple):
    kind: str
    # A name or a string without its quotes and escapes.
    text: str
    start: int = 0
    end: int = 0

    @property
    def key(self) -> str:
        """What the grammar sees: a symbol, or a bare word in capitals."""
        return self.text.upper() if self.kind in ("word", "symbol") else ""

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")


def tokenize(cypher: str) -> list[Token]:
    if found := _ESCAPED_DELIMITER.search(cypher):
        raise SettingsError(f"Write the character itself in place of {found[0]}, or pass it in a parameter.")
    tokens, position = [], 0
    while position < len(cypher):
        found = _TOKEN.match(cypher, position)
        if found is None or (found.lastgroup == "comment" and "\\u" in found[0]):
            rest = cypher[position : position + 30]
            raise SettingsError(f"The query cannot be read from here on (is a quote left open?): {rest}")
        kind, position = str(found.lastgroup), found.end()
        if kind not in ("space", "comment"):
            tokens.append(Token(kind, _unquote(kind, found[0]), *found.span()))
    return tokens


def parameter_names(cypher: str) -> list[str]:
    return list(dict.fromkeys(token.text for token in tokenize(cypher) if token.kind == "parameter"))


def _unquote(kind: str, text: str) -> str:
    if kind == "parameter":
        return _unquote("quoted", text[1:]) if text[1] == "`" else text[1:]
    if kind not in ("string", "quoted"):
        return text

    def unescape(found: re.Match[str]) -> str:
        if found[1]:
            return chr(int(found[1], 16))
        return _ESCAPES.get(found[2], found[0]) if kind == "string" else found[0]

    inside = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", unescape, text[1:-1])
    inside = inside.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins surrogate pairs.
    return inside if kind == "string" else inside.replace("``", "`")


class Cursor:
    """A position in a query's tokens."""

    def __init__(self, cypher: str) -> None:
        self.cypher, self.tokens, self.index = cypher, tokenize(cypher), 0

    def peek(self, ahead: int = 0) -> Token:
        index = self.index + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token("end", "", len(self.cypher))

    def next(self) -> Token:
        self.index += 1
        return self.peek(-1)

    def at(self, *keys: str) -> bool:
        return all(self.peek(ahead).key == key for ahead, key in enumerate(keys))

    def take(self, *keys: str) -> bool:
        """Steps over this sequence of words and symbols, if it comes next."""
        if found := self.at(*keys):
            self.index += len(keys)
        return found

    def expect(self, key: str) -> None:
        if not self.take(key):
            raise self.unexpected(f"'{key}'")

    def name(self) -> str:
        if not self.peek().is_name:
            raise self.unexpected("a name")
        return self.next().text

    def dotted_name(self) -> str:
        parts = [self.name()]
        while self.at(".") and self.peek(1).is_name:
            self.next()
            parts.append(self.name())
        return ".".join(parts)

    def separated(self, read: Callable[[], Item], closer: str | None = None) -> tuple[Item, ...]:
        """Items between commas. With a closing symbol there may be none."""
        items = [] if closer and self.at(closer) else [read()]
        while items and self.take(","):
            items.append(read())
        if closer:
            self.expect(closer)
        return tuple(items)

    def unexpected(self, wanted: str) -> SettingsError:
        rest = " ".join(self.cypher[self.peek().start :].split())[:30]
        return SettingsError(
            f"The query has {f'`{rest}`' if rest else 'its end'} where {wanted} should be. "
            "If that is valid Cypher, it needs a Neo4j store."
        )
