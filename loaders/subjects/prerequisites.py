"""Parses prerequisites, written as an expression, a list or prose, into a condition.

From loosest to tightest, the operators are `;` (or a new line), `,`, `||` (or), `&&` (and) and `!` (not).
The tree does not depend on the catalogue. In place of `has` it holds four things for `Catalogue` to resolve:

    {"term": text}            an operand of an expression
    {"words": text}           an entry of a list, or a stretch of prose
    {"named": [text, tree]}   the subject of that name if there is one, else the tree
    {"none": tree}            a ban on every subject in the tree
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ...graph.conditions import ALWAYS, Condition, combined
from ...graph.errors import DataError
from .text import is_filler, split_outside_brackets

MAX_LENGTH = 20_000
MAX_DEPTH = 50

SUBJECT_FUNCTIONS = {"now": "all", "nowall": "all", "nowany": "any", "any": "any", "all": "all"}
FIELD_FUNCTIONS = ("obor", "program", "programme", "field", "plan")
OTHER_FUNCTIONS = ("semestr", "semester", "rocnik", "forma", "fakulta", "typ_studia", "kredity_min")
FUNCTIONS = (*SUBJECT_FUNCTIONS, *FIELD_FUNCTIONS, *OTHER_FUNCTIONS)

_HEADING = re.compile(r"(?:předp\.|prereq\w*\.?(?:\(s\))?:|předpoklady:)\s*", re.I)
_CALL = rf"\b(?:{'|'.join(FUNCTIONS)})\s*\("
# An expression is held to its grammar. Anything else is read as well as it can be.
_EXPRESSION = re.compile(rf"&&|\|\||(?:^|[(,;]\s*)!|^předp\.|^{_CALL}", re.I)
_ONE_CODE = re.compile(r"[A-Z_]*\d\w*")
_PROSE = re.compile(r"\b(?!and|not|nebo)[a-zá-ž]{3,}\b")
_CLAUSE_END = re.compile(r";|(?<=[\w)]{3})\.\s+(?=[A-ZÀ-Ž][a-zà-ž])")
_TOKEN = re.compile(r"&&?|\|\|?|(?<!\w)!|[()\[\],;]|[^\s&|!()\[\],;]+")
_SPELLINGS = {
    "&&": "&& & + and plus",
    "||": "|| | / or and/or nebo či",
    "!": "! not",
    "(": "( [",
    ")": ") ]",
    ",": ",",
    ";": ";",
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_ADVICE = re.compile(r"recommend|helpful|desirable|an asset|not required|doporuč|výhodou|vhodn", re.I)
_BAN = re.compile(
    r"\bnot (?:open|available|for)\b|\b(?:may|must|can) ?not\b|\bno credit\b"
    r"|^exclu|^anti-?req|\bnesmí|\bnelze",
    re.I,
)
_QUANTIFIER = re.compile(r"^(?:(?:one|any|all|both) of|either|both) ", re.I)
_CHOICE = re.compile(r"\b(?:one|any|either|jeden|jedno) (?:of|from|z)\b|, (?:or|nebo)\b[^,]*$", re.I)


class Token(NamedTuple):
    kind: str  # an operator, or "word"
    text: str


def parse_prerequisites(text: str) -> Condition:
    """The condition that the text states. Raises DataError for a malformed or oversized expression."""
    if len(text) > MAX_LENGTH:
        raise DataError(f"the prerequisites are longer than {MAX_LENGTH:,} characters")
    if "\n" not in text:
        return _line(text.strip())
    # An expression may go on after a line break that follows or precedes an operator.
    text = re.sub(r"(?<=[&|(,])\s+|(?<!\s)\s+(?=[&|)])", " ", text)
    lines = [line.strip() for line in text.splitlines()]
    if any(map(is_expression, lines)):  # Prose beside an expression only comments on it.
        lines = [line for line in lines if is_expression(line) or not _PROSE.search(line)]
    return combined("all", map(_line, lines))


def parse_exclusions(text: str) -> Condition:
    """A ban on everything that the text names, however it joins them."""
    return {"none": parse_prerequisites(text)}


def is_expression(text: str) -> bool:
    return _EXPRESSION.search(text) is not None


def _line(line: str) -> Condition:
    strict = is_expression(line)
    if heading := _HEADING.match(line):
        line = line[heading.end() :]
    if is_filler(line):
        return ALWAYS
    if strict or is_expression(line):
        return _Parser(line, strict=True).parse()
    return combined("all", map(_clause, split_outside_brackets(line, _CLAUSE_END)))


def _clause(clause: str) -> Condition:
    """Prose or a plain list, up to a semicolon or the end of a sentence."""
    if _ONE_CODE.fullmatch(clause):
        return {"words": clause}
    needed = re.sub(r"\([^()]*\)", lambda aside: "" if _ADVICE.search(aside[0]) else aside[0], clause)
    if advice := _ADVICE.search(needed):
        needed = needed[: needed.rfind(",", 0, advice.start()) + 1] if _follows_list(needed, advice) else ""
    tree = _Parser(needed, strict=False).parse()
    if _BAN.search(needed):
        return {"none": tree}
    # The whole clause may be the name of a subject, commas and all.
    return tree if "words" in tree or tree == ALWAYS else {"named": [needed, tree]}


def _follows_list(clause: str, advice: re.Match[str]) -> bool:
    """Tells `A, B recommended`, where both are advice, from `A, with B recommended`."""
    return re.search(r",\s*(?:with|but|though|and)\b[^,]*$", clause[: advice.start()]) is not None


class _Parser:
    def __init__(self, text: str, strict: bool) -> None:
        self.strict = strict
        self.comma = "any" if not strict and _CHOICE.search(text) else "all"
        self.tokens = [Token(_KINDS.get(word.lower(), "word"), word) for word in _TOKEN.findall(text)][::-1]
        self.next = self.tokens[-1].kind if self.tokens else None

    def _take(self) -> Token:
        token = self.tokens.pop()
        self.next = self.tokens[-1].kind if self.tokens else None
        return token

    def parse(self) -> Condition:
        parts = [self._list(0)]
        while self.tokens:
            self._object("a closing bracket has no opening one")
            self._take()
            parts.append(self._list(0))
        return combined("all", parts)

    def _object(self, cause: str) -> None:
        if self.strict:
            raise DataError(f"in the prerequisites, {cause}")

    def _list(self, depth: int) -> Condition:
        if depth > MAX_DEPTH:
            raise DataError(f"the prerequisites have brackets more than {MAX_DEPTH} deep")
        groups: list[list[Condition]] = [[]]
        while self.next not in (None, ")"):
            if self.next not in (",", ";"):
                groups[-1].append(self._alternatives(depth))
            elif self._take().kind == ";":
                groups.append([])
        return combined("all", (_joined(self.comma, group) for group in groups))

    def _alternatives(self, depth: int) -> Condition:
        ways = [self._conjunction(depth)]
        while self.next == "||":
            self._take()
            ways.append(self._conjunction(depth))
        return _joined("any", ways)

    def _conjunction(self, depth: int) -> Condition:
        parts = [self._operand(depth)]
        while self.next in ("&&", "!", "(", "word"):
            if self.next == "(" and len(self.tokens) > 1 and self.tokens[-2].kind == "||" and not self.strict:
                parts[-1] = _joined("any", [parts[-1], self._operand(depth)])  # A (or B)
                continue
            if self.next == "&&":
                self._take()
            parts.append(self._operand(depth))
        return _joined("all", parts)

    def _operand(self, depth: int) -> Condition:
        negated = False
        while self.next == "!":
            self._take()
            negated = not negated
        if self.next == "(":
            tree = self._bracket(depth)
        elif self.next == "word":
            tree = self._words(depth)
        else:
            place = f"before '{self.tokens[-1].text}'" if self.tokens else "at the end"
            self._object(f"something is missing {place}")
            tree = ALWAYS
        return {"not": tree} if negated and tree != ALWAYS else tree

    def _bracket(self, depth: int) -> Condition:
        self._take()
        tree = self._list(depth + 1)
        self._close()
        return tree

    def _close(self) -> None:
        if self.tokens:
            self._take()
        else:
            self._object("a bracket is never closed")

    def _words(self, depth: int) -> Condition:
        words = [self._take().text]
        name = words[0].lower()
        if self.next == "(" and name in SUBJECT_FUNCTIONS:
            inner = self._bracket(depth)
            return _joined(SUBJECT_FUNCTIONS[name], inner.get("all", [inner]))
        if self.next == "(" and (name in FUNCTIONS or (self.strict and name.replace("_", "").isalpha())):
            return self._call(name)
        while self.next == "word":
            words.append(self._take().text)
        phrase = _QUANTIFIER.sub("", " ".join(words))
        return ALWAYS if is_filler(phrase) else {"term" if self.strict else "words": phrase}

    def _call(self, name: str) -> Condition:
        """A function of something other than subjects. Several fields are alternatives."""
        self._take()
        words: list[str] = []
        opened = 0
        while self.tokens and (opened or self.next != ")"):
            opened += (self.next == "(") - (self.next == ")")
            words.append(self._take().text)
        self._close()
        arguments = [each.strip() for each in re.sub(r" ?- ?", "-", " ".join(words)).split(",")]
        if name in FIELD_FUNCTIONS:
            return _joined("any", [{"other": f"{name}({each})"} for each in arguments if each])
        return {"other": f"{name}({', '.join(arguments)})"}


def _joined(operator: str, parts: list[Condition]) -> Condition:
    """Like `combined`, for parts among which some say nothing."""
    if len(parts) == 1:
        return parts[0]
    said = [part for part in parts if part != ALWAYS]
    return combined(operator, said) if said else ALWAYS
