"""Reads lists of teachers, with their roles."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from .text import folded, is_filler, split_outside_brackets

ROLE_WEIGHTS = {"lecturer": 1.0, "deputy": 1.0, "seminar tutor": 0.5, "assistant": 0.0}
_SPELLINGS = {
    "lecturer": "lecturer|lecture|lectures|instructor|prednasejici|prednaska",
    "deputy": "deputy|alternate examiner|substitute|zastupce|zastupkyne|nahr zkousejici",
    "seminar tutor": "seminar tutor|tutor|seminar|seminars|cvicici|cviceni",
    "assistant": "assistant|teaching assistant|ta|helper|pomocnik|pomocnice|asistent|asistentka",
}
ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings.split("|")}
_NOBODY = re.compile(
    r"(?:the |teaching |academic |department |departmental )?(?:staff|faculty)(?: members?)?"
    r"|(?:instructor |staff |teacher )?(?:tba|tbd|tbc)(?: tba| staff)?|t b a|various(?: \w+)?"
    r"|unassigned|vacant|not assigned|guest(?: lecturers?| speakers?)?|instructor|n n|na|neurcen[oa]?|ruzni"
)
_TITLE = re.compile(
    r"(?<![^\s,])(?:(?:[Pp]rof|[Dd]oc|Dr|dr|Mr|Mrs|Ms|Ing|Mgr|MgA|BcA?|(?:RN|Ph|JU|MU|MV|Paed|Pharm|Th|RS)Dr"
    r"|Assoc|Dipl|Dipl\.-Ing|CSc|DrSc|DSc|DiS|h\. ?c|Ph\. ?D|Th\.D|M\.Sc|B\.Sc|LL\. ?M|M\.Phil)\."
    r"|(?:Prof|Dr|PhD|Ph\.D|MSc|MBA|MPA|LLM)(?![^\s,])|et(?= [A-Z]\w{1,3}\.))"
)
_DEGREE = re.compile(r"[MB]\.? ?A\.?|Jr\.?|Sr\.?")
_BETWEEN_PEOPLE = re.compile(r"[;|\n]|\s[-–—/&]\s|\sand\s")
_COMMA = re.compile(",")
_INITIALS = re.compile(r"(?:(?:Ch|[^\W\d_])\.[\s-]*)+|[A-Z]")
_ROLE_SUFFIX = re.compile(r"\(([^()]*)\)$|:([^:]*)$")


class Person(NamedTuple):
    name: str
    role: str | None


class PeopleParser:
    """`A, B` is one person, surname first, unless A or B is among the `lone_names` that fill a cell."""

    def __init__(self, lone_names: Collection[str] = ()) -> None:
        # The same few people come up in many different lists.
        self._entry = cache(partial(_entry, lone_names=lone_names))

    def parse(self, cell: str) -> list[Person]:
        people: list[Person] = []
        for entry in map(self._entry, split_outside_brackets(cell, _BETWEEN_PEOPLE)):
            if not isinstance(entry, str):
                people += entry
            elif people:
                people[-1] = people[-1]._replace(role=entry)
        return people


def _entry(entry: str, lone_names: Collection[str]) -> list[Person] | str:
    """People, or just the role in `Name - role`."""
    if role := ROLES.get(folded(entry)):
        return role
    people = _comma_separated(entry, lone_names)
    return [each for each in people if not is_filler(each.name) and not _NOBODY.fullmatch(folded(each.name))]


def _comma_separated(entry: str, lone_names: Collection[str]) -> list[Person]:
    pieces: list[Person] = []
    for piece in map(_person, split_outside_brackets(entry, _COMMA)):
        last = pieces[-1] if pieces and pieces[-1].role is None else None
        if last and (not piece.name or (" " in last.name and _DEGREE.fullmatch(piece.name))):
            pieces[-1] = last._replace(role=piece.role)
        elif last and _INITIALS.fullmatch(piece.name) and not _INITIALS.fullmatch(last.name.split()[-1]):
            pieces[-1] = Person(f"{last.name}, {piece.name}", piece.role)
        elif piece.name:
            pieces.append(piece)
    if (
        len(pieces) == 2
        and pieces[0].role is None
        and _surname_first(pieces[0].name, pieces[1].name, lone_names)
    ):
        return [Person(f"{pieces[0].name}, {pieces[1].name}", pieces[1].role)]
    return pieces


def _person(piece: str) -> Person:
    """A name without academic titles, and the weightiest of the roles that follow it."""
    role = None
    if suffix := _ROLE_SUFFIX.search(piece):
        written = (suffix[1] or suffix[2] or "").strip()
        roles = [ROLES[each] for each in map(folded, re.split("[,;/]", written)) if each in ROLES]
        if roles or suffix[1] is not None:
            role = max(roles, key=ROLE_WEIGHTS.__getitem__, default=written or None)
            piece = piece[: suffix.start()]
    return Person(" ".join(_TITLE.sub("", piece).split()), role)


def _surname_first(first: str, second: str, lone_names: Collection[str]) -> bool:
    both = first + second
    if first in lone_names or second in lone_names or re.search(r"[\d,]", both) or is_filler(second):
        return False
    given = [word for word in second.split() if not word.endswith(".")]
    return "." not in first and (
        " " not in first or (len(given) == 1 and not second.split()[0].endswith("."))
    )
