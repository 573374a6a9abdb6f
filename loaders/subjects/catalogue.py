"""Decides which subjects the words in a prerequisite name."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property

import polars as pl

from ...graph.conditions import Condition, combined, leaves, normalised
from .text import folded

CONSENT = {"souhlas", "consent", "permission", "approval", "equivalent"}
_CODE = re.compile(r"(?:\w{1,12}:)?[A-Z]\w{0,11}?(?:[-.]?\d\d|_[A-Z])[\w.]*|[a-z]{2,4}\d{3}\w*")
_SPACED_CODE = re.compile(r"[A-Z]{2,8} \d{3,4}[A-Z]?\d?")
_NUMBER = re.compile(r"\d{2,4}[A-Z]?\d?")


def _key(code: str) -> str:
    return code.replace(" ", "").casefold()


class Catalogue:
    """The subjects that exist, from a frame of `id, code, faculty, name`."""

    def __init__(self, subjects: pl.DataFrame) -> None:
        self._subjects = subjects
        self._by_code: dict[str, list[tuple[str, str, str | None]]] = defaultdict(list)
        for id, code, faculty in subjects.select("id", "code", "faculty").iter_rows():
            self._by_code[_key(code)].append((id, code, faculty))
            if faculty is not None:
                self._by_code[_key(f"{faculty}:{code}")].append((id, f"{faculty}:{code}", faculty))
        self._codes_have_slashes = subjects["code"].str.contains("/", literal=True).any()
        self._last_code = ""

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str, str | None]]]:
        by_name = defaultdict(list)
        for id, name, faculty in self._subjects.select("id", "name", "faculty").iter_rows():
            by_name[folded(name or "")].append((id, name, faculty))
        by_name.pop("", None)
        return by_name

    def resolve(self, parsed: Condition, faculty: str | None) -> Condition:
        """A parsed condition with ids in it, as a subject of this faculty means it."""
        self._last_code = ""
        return normalised(self._resolve(parsed, faculty))

    def _resolve(self, tree: Condition, faculty: str | None) -> Condition:
        ((key, value),) = tree.items()
        if key in ("all", "any"):
            return {key: [self._resolve(part, faculty) for part in value]}
        if key == "not":
            return {key: self._resolve(value, faculty)}
        if key == "none":
            named = (id for kind, id, _ in leaves(self._resolve(value, faculty)) if kind == "has")
            return {"all": [{"not": {"has": id}} for id in named]}
        if key == "named":
            id = self._named(value[0], faculty)
            return {"has": id} if id else self._resolve(value[1], faculty)
        return tree if key == "other" else self._phrase(value, faculty, in_expression=key == "term")

    def _coded(self, code: str, faculty: str | None) -> str | None:
        return _chosen(self._by_code.get(_key(code), []), code, faculty)

    def _named(self, name: str, faculty: str | None) -> str | None:
        return _chosen(self._by_name.get(folded(name), []), name, faculty)

    def _phrase(self, phrase: str, faculty: str | None, in_expression: bool) -> Condition:
        if id := self._coded(phrase, faculty):
            self._last_code = phrase
            return {"has": id}
        words = [word.strip(".:'\"“”*") for word in phrase.split() if word != "a"]
        if phrase.casefold() not in CONSENT:
            if found := self._codes_among(words, faculty):
                return combined("all", found)
            if id := self._named(phrase, faculty):
                return {"has": id}
            if len(words) == 1 and _could_be_code(words[0], in_expression):
                return {"has": words[0]}
        return {"other": phrase}

    def _codes_among(self, words: list[str], faculty: str | None) -> list[Condition]:
        """The codes in a run of words. In prose, a word such as `art` or `1` is not taken for a code."""
        all_known = all(self._coded(word, faculty) for word in words)
        found: list[Condition] = []
        position = 0
        while position < len(words):
            word, pair = words[position], " ".join(words[position : position + 2])
            head = pair.split("/")[0]
            if " " in head and head[-1].isupper() | head[-1].isdigit() and self._is_code(head, faculty):
                word, position = pair, position + 1
            options = [word] if self._codes_have_slashes else word.split("/")
            ids = [self._id_of(each, faculty, alone=all_known or len(options) > 1) for each in options]
            if any(ids):
                ways = [{"has": id} if id else {"other": each} for id, each in zip(ids, options, strict=True)]
                found.append(combined("any", ways))
            position += 1
        return found

    def _is_code(self, pair: str, faculty: str | None) -> bool:
        return bool(_SPACED_CODE.fullmatch(pair) or self._coded(pair, faculty))

    def _id_of(self, word: str, faculty: str | None, alone: bool) -> str | None:
        """The id of the subject with this code, or the code itself if it is one that we don't have."""
        id = self._coded(word, faculty)
        if id is None and self._last_code and _NUMBER.fullmatch(word):  # MATH 101 or 102
            return self._coded(re.split(r"\d", self._last_code)[0] + word, faculty)
        code = word.rpartition("/")[2]
        telling = not word.isalpha() or (word.isupper() and len(word) > 2)
        if (
            (id and (alone or (telling and not word.isdigit())))
            or _CODE.fullmatch(code)
            or _SPACED_CODE.fullmatch(code)
        ):
            self._last_code = word
            return id or word
        return None


def _chosen(candidates: list[tuple[str, str, str | None]], spelling: str, faculty: str | None) -> str | None:
    """The one candidate, preferring the faculty's own, then the exact spelling."""
    if len(candidates) > 1:
        candidates = [each for each in candidates if each[2] == faculty] or candidates
        candidates = [each for each in candidates if each[1] == spelling] or candidates
    return candidates[0][0] if len(candidates) == 1 else None


def _could_be_code(word: str, in_expression: bool) -> bool:
    if not re.fullmatch(r"\w[\w:./-]*", word):
        return False
    return in_expression or word.isupper() or word.isdigit() or bool(re.fullmatch(r"[^\W\d]+\d+\w*", word))
