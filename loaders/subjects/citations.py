"""Splits a reading list into citations, and reads each one's ISBN, authors and title."""

from __future__ import annotations

import re
from typing import NamedTuple

from .authors import Author, names_in, names_run_on, split_authors
from .isbn import split_isbn
from .text import folded, is_filler, split_outside_brackets

# Authors and title are looked for in this much of a citation.
READ_LENGTH = 1000
LONGEST_BARE_TITLE = 14

_YEAR = r"(?:1[5-9]|20)\d\d"
_HAS_YEAR = re.compile(rf"\b{_YEAR}\b")
_LEAD_IN = re.compile(
    r"(?:[-–•*?·\s]|\[\d+\]|\d{1,2}[.)] |e-?book:? "
    r"|(?:náhradní obsah|required|recommended|optional|textbook|povinná|doporučená)(?: \w+)?:)*",
    re.I,
)
_CATALOGUED = re.compile(r"(?: URL)? info$")
_LINK = re.compile(r"(?:(?:available|dostupné) \w+:? )?(?:https?://|www\.)\S+|^[a-z]+(?:\.[a-z]+)+$", re.I)
# Bookshops write what they sell after the author and the title: `Name  Pkg: Title 8E W/ Access Code`.
_GOODS = r"(?:Txt|Text (?:Alone|Only)|Pkg|Ssm|Looseleaf|Cust|Cdn|Pbk|Rd Ed)\b"
_AFTER_AUTHOR = re.compile(
    rf"^([^:.\s][^:.]{{0,30}}?)(?:  | \((?!\d{{4}}|[Ee]d)| /E\b| {_GOODS})[^:]{{0,30}}:"
)
_AFTER_TITLE = re.compile(
    rf"[,\s]+(?:\(|\d+/?[Ee]\b|W/|{_GOODS}|\*|ISBN"
    r"|(?i:(?:\d+(?:st|nd|rd|th|\.)?|first|second|third|fourth|fifth|revised) (?:\w+ )?(?:ed\b|edition|vyd)))"
)
_BEFORE_TITLE = re.compile(
    rf"[\s.,:;–-]*(?:\(?(?:{_YEAR}, )?{_YEAR}[a-z]?(?:\)|(?=[.,:;] )))?[\s.,:;–-]*(?:Pkg )?"
)
_QUOTED = re.compile(r"[\"“„]([^\"“”]+)[\"“”]")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Zč])(?<!\b[Vv]ol)(?<!\bvs)(?<!\b[Nn]o)(?<!\b[DMS][rt])\.(?: |$)|(?<=[?!]) (?=[A-Z])"
)
_CREDIT = re.compile(r"[.,] [Ee]dited by |,? by (?=[A-Z]\w*\.? [A-Z])")
_SEPARATOR = re.compile(r";|\|")
_DETAIL = re.compile(r"[.,]|\d+ [a-z]|\d{4}\b(?! [A-Z])|ISBN|[a-z]+[ .]+[a-z\d]")
_IMPRINT = re.compile(r"(?:\w+ )?\w+ ?: [^:,]*, \d{4}\b")
_VOLUME = re.compile(r"\b(?:vol(?:ume)?|part|díl|svazek|book)\.? ?(?:\d+|[IVX]+)\b", re.I)
# Words, without accents, of remarks such as "Articles chosen by the lecturer" that stand among citations.
_REMARK = re.compile(
    r"\b(?:will be|to be|(?:is|are) (?:no|not|available|provided|referred|in)|can be found|according to"
    r"|as (?:specified|assigned)|(?:specified|prepared|provided|assigned|recommended|chosen) (?:by|for|in)"
    r"|lecturer?s? (?:notes|slides)|lecturer|handouts|no (?:\w+ )?(?:text)?books?|related works"
    r"|(?:study|studying|course|online|teaching) materials?|(?:technical|students?) manuals?"
    r"|bud(?:e|ou)|jsou|neni|dle|podle|viz|vyucujici\w*|skolitele|studijni\w* (?:material|podklad|osnov)\w*"
    r"|osnov[ae]|sylaby|legislativa)\b"
    r"|^(?:see|none|note|literature|literatura|readings?$|slides|articles|papers|not specified"
    r"|(?:selected|current|recent|additional|other|various) (?:\w+ ){0,2}"
    r"(?:articles|papers|readings|texts|literature|materials)|(?:required|recommended) (?:literature|reading)"
    r"|aktualni|relevantni|platne|dalsi|veskere|vsechny|dokumenty|neurceno|pozn|nahradni obsah"
    r"|(?:povinn|doporucen)\w+ literatur\w|manual studenta|(?:studijni|vyukove) (?:texty|materialy))\b"
)


class Citation(NamedTuple):
    isbn: str | None
    authors: tuple[Author, ...]
    title: str


def split_citations(cell: str) -> list[str]:
    """One citation a line; on a single line, one between semicolons or bars that are not part of one."""
    lines = [line.strip() for line in cell.splitlines() if line.strip()]
    if len(lines) != 1 or _CATALOGUED.search(lines[0]):
        return lines
    citations: list[list[str]] = []
    for piece in split_outside_brackets(lines[0], _SEPARATOR):
        last = citations[-1][-1][:READ_LENGTH] if citations else ""
        if last and (names_run_on(last, piece[:READ_LENGTH]) or _continues(last, piece)):
            citations[-1].append(piece)
        else:
            citations.append([piece])
    return ["; ".join(pieces) for pieces in citations]


def _continues(start: str, piece: str) -> bool:
    """Whether a semicolon fell within a citation, as in `Title. Cambridge; New York: Press, 2012`."""
    if ". " not in start:
        return piece.startswith("ISBN") and "ISBN" not in start
    if _DETAIL.match(piece):
        return not split_isbn(start)[0]
    return bool(_IMPRINT.match(piece)) and not _HAS_YEAR.search(start)


def parse_citation(text: str) -> Citation | None:
    """The work that the text cites; None for a remark, a heading or a bare web address."""
    text, catalogued = _CATALOGUED.subn("", text.strip())
    isbn, text = split_isbn(text)
    text = _LINK.sub("", _LEAD_IN.sub("", text[:READ_LENGTH], count=1))
    text = " ".join(_AFTER_AUTHOR.sub(r"\1:", text).split()).replace(" ,", ",")
    authors, rest = split_authors(text)
    title = _title(rest)
    if not authors and (credit := _CREDIT.search(text)):
        authors = names_in(text[credit.end() :])
        title = _title(text[: credit.start()]) if authors else title
    if isbn:
        return Citation(isbn, tuple(authors), title)
    if not folded(title) or is_filler(title) or (not catalogued and _is_remark(text, title, authors)):
        return None
    return Citation(None, tuple(authors), title)


def _title(text: str) -> str:
    text = _BEFORE_TITLE.sub("", text, count=1)
    if quoted := _QUOTED.match(text):
        return quoted[1].strip(" .,")
    title = _SENTENCE_END.split(text, maxsplit=1)[0]
    # A volume is a book of its own, while a journal's volume comes much later in a citation.
    volume = _VOLUME.search(title) or _VOLUME.match(text, len(title) + 2)
    if re.search(rf", (?:[^,]* )?{_YEAR}\b", title):  # Title, Publisher, year
        title = re.split(r", (?![a-z])", title, maxsplit=1)[0]
    title = _AFTER_TITLE.split(title, maxsplit=1)[0]
    title = re.sub(r" ?: ?", ": ", title).strip(" .,:;-–“„")
    return f"{title} {volume[0]}" if volume and volume[0] not in title else title


def _is_remark(text: str, title: str, authors: list[Author]) -> bool:
    dated = _HAS_YEAR.search(text) is not None
    if authors and (dated or any(author.given for author in authors) or not _REMARK.match(folded(text))):
        return False
    words = len(title.split())
    if not dated and (words > LONGEST_BARE_TITLE or (words > 2 and title[0].islower())):
        return True
    return _REMARK.search(folded(title if dated else text)) is not None
