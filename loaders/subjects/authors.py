"""Reads the names at the start of a citation, in whichever order and style they are written."""

from __future__ import annotations

import re
from typing import NamedTuple

from .text import folded

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x41, 0x500))))
_UP = f"[{_CAPITALS}]"
_WORD = rf"{_UP}(?:[^\W\d_]|['’´-](?=\w))++"
_LOUD = rf"(?:Ma?c)?{_UP}[{_CAPITALS}'’´-]++(?!\w)"
_INITIAL = rf"(?:(?:Ch|CH|{_UP})\.-?|{_UP}(?![\w'’´+#-])(?= ?[,:;(&]| {_UP}[. ]| {_LOUD}| (?:a|and|et) |$))"
_INITIALS = rf"{_INITIAL}(?: ?{_INITIAL}){{0,3}}+"
_PARTICLES = "van|von|de|der|den|da|di|del|du|dos|la|le|ten|ter"
_PARTICLE = rf"(?:(?i:{_PARTICLES}) ){{0,2}}"
_SURNAME = rf"{_PARTICLE}(?:{_LOUD}(?: {_LOUD}){{0,3}}|{_WORD})"
_AND = r"(?:and|a|und|et|with|&)"
_END = rf"(?=[.,:;/]|$| [-–(:;/\d]| {_AND} | aj\.)"

_GIVEN = rf"{_WORD}(?:(?: {_WORD}){{0,2}}(?: {_INITIALS}|(?: (?:{_PARTICLES}))?(?!,){_END})|{_END})"

# Surname first in the first three, which only a name is.
_STYLES = [
    re.compile(rf"(?P<surname>{_SURNAME}(?: {_WORD})??)[,.] ?(?P<given>{_INITIALS})"),
    re.compile(rf"(?P<surname>{_SURNAME}), ?(?P<given>{_GIVEN})(?!, {_INITIAL}[,.])"),
    re.compile(rf"(?P<surname>(?=\w{{5}}){_LOUD}),? (?P<given>(?!{_LOUD}){_WORD}(?: {_WORD})?){_END}"),
    re.compile(rf"(?P<given>(?:{_WORD} |{_INITIAL} ?|{_UP} (?=\w\w)){{1,4}}?)(?P<surname>{_SURNAME}){_END}"),
    re.compile(rf"(?P<surname>{_SURNAME}) (?P<given>{_INITIALS})"),
    re.compile(rf"(?P<surname>{_SURNAME})(?P<given>){_END}"),
]
# In `BIRCH, N. Gregory. Title`, the word after the initial is a name only if a title or a co-author follows.
_SECOND_NAME = re.compile(
    rf"(?P<surname>{_LOUD}), (?P<given>{_UP}\. (?!{_LOUD}){_WORD})(?: Jr\.)?"
    rf"(?=\. (?P<title>{_UP}[^.]{{3,}}+)\. \D*\d|(?: a|,) (?:{_WORD} |{_UP}\. ){{1,3}}{_LOUD})"
)
_BETWEEN = re.compile(rf"[,;]? (?P<last>{_AND}) | ?[,;/] ?| [-–] |(?<=\.) (?={_LOUD}, {_INITIAL})")
_IMPRINT = re.compile(
    r"\d{4}|^\d|\bedit(?:ed|ion)|\bvyd|\bpress\b|\bpublish|\bverlag|\buniver[sz]it"
    r"|^(?:\w+ )?\w+ ?: \w+(?: \w+)?$",
    re.I,
)
_AND_OTHERS = re.compile(
    r"(?:[,;]? ?(?:(?:a )?et\.? al\b\.?|a kol(?:ektiv)?\b\.?|aj\.|\((?:eds?|editors?)\.?\)|eds?\.|Jr\.))+",
    re.I,
)
_TITLE_FOLLOWS = re.compile(r"[.,]? ?(?::|[-–] |\(?(?:1[5-9]|20)\d\d[a-z]?[).,]|[\"“„])")
_NO_SURNAME = {"the", "a", "an", "introduction", "cei", "jb", "various", "internet", "anonymous", "book"}
MAX_AUTHORS = 50


class Author(NamedTuple):
    surname: str
    given: str

    @property
    def family(self) -> str:
        """The surname's last word, which spellings agree on even if they split a long name differently."""
        return folded(self.surname).rpartition(" ")[2]

    @property
    def id(self) -> str:
        return f"{self.family} {folded(self.given)[:1]}".strip()

    @property
    def name(self) -> str:
        surname = self.surname.title() if self.surname.isupper() else self.surname
        return f"{surname}, {self.given}" if self.given else surname


class _Found(NamedTuple):
    author: Author
    end: int
    # Written as only a name is: with initials, in capitals, or surname first.
    certain: bool


def split_authors(text: str) -> tuple[list[Author], str]:
    """The authors that the text starts with, and the rest of it."""
    found = _names(text)
    # A comma or a dash also stands before a title, whose first words may look like a name.
    while found and not _ends_well(text, found):
        found.pop()
    if not found:
        return [], text
    end = found[-1].end
    if others := _AND_OTHERS.match(text, end):
        end = others.end()
    return [each.author for each in found if folded(each.author.surname) not in _NO_SURNAME], text[end:]


def names_in(text: str) -> list[Author]:
    """The names that the text starts with, where it is known to start with names."""
    return [each.author for each in _names(text)]


def names_run_on(text: str, following: str) -> bool:
    """Whether the text is nothing but names, in a list of authors that goes on in `following`."""
    found = _names(text)
    if not found or found[-1].end < len(text) or not all(each.certain for each in found):
        return False
    last = found[-1].author
    plain = "." in last.given or last.surname.isupper()
    return plain or any(author.given for author in split_authors(following)[0])


def _names(text: str) -> list[_Found]:
    found: list[_Found] = []
    start, after_and = 0, False
    while len(found) < MAX_AUTHORS and (name := _name_at(text, start)):
        found.append(name)
        between = _BETWEEN.match(text, name.end)
        if not between or _AND_OTHERS.match(text, name.end) or (after_and and not between["last"]):
            break
        start, after_and = between.end(), bool(between["last"])
    return found


def _name_at(text: str, start: int) -> _Found | None:
    if (name := _SECOND_NAME.match(text, start)) and not _IMPRINT.search(name["title"] or ""):
        return _Found(Author(name["surname"], name["given"]), name.end(), True)
    for number, style in enumerate(_STYLES):
        if name := style.match(text, start):
            surname, given = name["surname"], name["given"].strip()
            loud = bool(given) and surname.isupper() and len(surname) > 3
            return _Found(Author(surname, given), name.end(), number < 3 or "." in given or loud)
    return None


def _ends_well(text: str, found: list[_Found]) -> bool:
    last, rest = found[-1], text[found[-1].end :]
    if not re.search(r"[^\W\d]|^: \d", rest) or folded(last.author.given).partition(" ")[0] in (
        "the",
        "introduction",
    ):
        return False
    if found[0].certain and not all(each.author.given for each in found):
        return False
    if last.certain or _AND_OTHERS.match(rest):
        return True
    before = text[found[-2].end : last.end] if len(found) > 1 else ""
    like_the_first = bool(last.author.given) == bool(found[0].author.given)
    joined = like_the_first and re.match(rf" ?[,;]? {_AND} |[;/]", before) is not None
    if before.startswith((" -", " –")) or (
        found[0].certain and not joined and (len(found) == 2 or "," in text[: found[0].end])
    ):
        return False
    if len(found) == 1 and last.author.surname.isupper() and rest.startswith(". "):
        return True
    if _TITLE_FOLLOWS.match(rest):
        return like_the_first
    # What is left is `Some Words. More`: an author if a title follows, a title if its imprint does.
    if not (joined or len(found) == 1) or not rest.startswith((". ", ", ")) or not rest[2].isupper():
        return False
    sentence = rest[2:].partition(".")[0]
    start = sentence.partition(",")[0]
    return (" " in start and not _IMPRINT.search(start)) or (rest[0] == "." and not _IMPRINT.search(sentence))
