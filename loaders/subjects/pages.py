"""Reads a subject's page from Masaryk University's information system: a title and a definition list."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...graph.errors import DataError
from ..columns import recognise
from ..tables import InputTable, ReadOptions
from ..tables.names import name_key
from .columns import ALIASES
from .text import folded

MAX_BYTES = 2 * 2**20
# Parsing time grows with the square of the depth of unclosed tags.
MAX_TAGS = 20_000

# A page is whole: where it has no such section, the subject has none.
SECTIONS = (
    *("teachers", "supervisors", "prerequisites", "field_constraints", "fields"),
    *("objectives", "outcomes", "syllabus", "literature"),
)
# As the exports and the prerequisites abbreviate them.
FACULTIES = {
    "FI": ("Fakulta informatiky", "Faculty of Informatics"),
    "ESF": ("Ekonomicko-správní fakulta", "Faculty of Economics and Administration"),
    "PřF": ("Přírodovědecká fakulta", "Faculty of Science"),
    "FF": ("Filozofická fakulta", "Faculty of Arts"),
    "PrF": ("Právnická fakulta", "Faculty of Law"),
    "LF": ("Lékařská fakulta", "Faculty of Medicine"),
    "PdF": ("Pedagogická fakulta", "Faculty of Education"),
    "FSS": ("Fakulta sociálních studií", "Faculty of Social Studies"),
    "FSpS": ("Fakulta sportovních studií", "Faculty of Sports Studies"),
    "FaF": ("Farmaceutická fakulta", "Faculty of Pharmacy"),
    "CST": ("Celouniverzitní studia", "Pan-university studies"),
}
_ABBREVIATIONS: dict[str, str | None] = {
    **{folded(name): short for short, names in FACULTIES.items() for name in names},
    **dict.fromkeys(("informace o predmetu", "course information")),
}
_CODE = r"(?:[^\s:]*[\d_][^\s:]*|[A-Z]{2}[^\s:]*)"
_TITLE = re.compile(rf"(?:(?P<faculty>\w+):)?(?P<code>{_CODE}):? (?P<rest>.+)")
_UNIT = re.compile(
    r"katedra|ústav|centrum|oddělení|institut|department|division|centre|.*fakulta|faculty of", re.I
)
_CONTACT = re.compile(r"(?:kontaktní osoba|dodavatelské pracoviště|contact person|supplier department)", re.I)
_LINE_BREAKS = "br, p, li, div, dt, dd, tr, ul, ol, dl"
_BREAK = "\ue000"

Page = dict[str, str | None]


def check_size(size: int, origin: str) -> None:
    if size > MAX_BYTES:
        raise DataError(f"{origin} is larger than {MAX_BYTES // 2**20} MB, the limit for a page.")


def read_page(html: bytes, origin: str, mapping: Mapping[str, str] | None = None) -> Page:
    """{label: text}, with the `code`, `name` and `faculty` from the title."""
    check_size(len(html), origin)
    if html.count(b"<") > MAX_TAGS:
        raise DataError(f"{origin} has more than {MAX_TAGS:,} tags, the limit for a page.")
    document = LexborHTMLParser(html, encoding=True)
    document.strip_tags(["script", "style", "template"])
    heading, sections = _heading(document), _sections(document)
    if any("\ufffd" in (text or "") for text in (*sections, heading.get("name"))):
        raise DataError(f"{origin} is not in the encoding that it declares. Name its --encoding.")
    if not heading:
        raise DataError(f"{origin} is not a subject's page: its title is not like 'CODE Name - Faculty'.")
    mapped = {name_key(name) for pair in (mapping or {}).items() for name in pair}
    if not any(_role(label) in SECTIONS or name_key(label) in mapped for label in sections):
        raise DataError(f"{origin} is not a subject's page: it has no section such as Osnova or Syllabus.")
    return {**_with_department(sections), **heading}


def pages_table(
    pages: Mapping[str, Page], mapping: Mapping[str, str] | None, options: ReadOptions
) -> InputTable:
    """A row for each page, keyed by where it came from. Czech and English labels share a column."""
    labels = list(dict.fromkeys(label for page in pages.values() for label in page))
    cells = pl.DataFrame(list(pages.values()), schema=dict.fromkeys(labels, pl.String))
    origin = f"{len(pages):,} page{'s' * (len(pages) > 1)}"
    table = InputTable(origin, cells, pl.Series(list(pages)), "page", options)
    columns = recognise(table, ALIASES, mapping)
    for label in labels:
        if label not in columns.values() and (column := columns.get(_role(label) or "")):
            cells = cells.with_columns(cells[column].fill_null(cells[label])).drop(label)
    absent = (pl.lit(None, pl.String).alias(role) for role in SECTIONS if role not in columns)
    return replace(table, cells=cells.with_columns(absent))


_ROLES = {name_key(name): role for role, names in ALIASES.items() for name in (role, *names)}


def _role(label: str) -> str | None:
    return _ROLES.get(name_key(label))


def _heading(document: LexborHTMLParser) -> Page:
    for node in document.css("title, h1, h2"):
        if title := _TITLE.fullmatch(" ".join(node.text().split())):
            *name, ending = re.split(" [-–—] ", title["rest"])
            if not name and node.tag == "title" and not re.search(r"[^\W\d]", title["code"]):
                continue  # 404 Not Found
            faculty = _ABBREVIATIONS.get(folded(ending), ending) if name else None
            name = " - ".join(name) or ending
            return {"code": title["code"], "name": name, "faculty": title["faculty"] or faculty}
    return {}


def _sections(document: LexborHTMLParser) -> dict[str, str | None]:
    lines: dict[str, list[str]] = {}
    for term in [node for node in document.css("dt") if not _is_nested(node)]:
        label = " ".join(term.text().split()).rstrip(": ")
        node = term.next
        while label and node is not None and node.tag != "dt":
            if node.tag == "dd":
                lines.setdefault(label, []).extend(_lines(node, codes_only=_role(label) == "prerequisites"))
            node = node.next
    return {label: "\n".join(each) or None for label, each in lines.items()}


def _is_nested(node: LexborNode) -> bool:
    parent = node.parent
    while parent is not None and parent.tag != "dd":
        parent = parent.parent
    return parent is not None


def _lines(node: LexborNode, codes_only: bool) -> list[str]:
    """The entries of a section. With `codes_only`, a link to a subject loses the name after its code."""
    for link in node.css("a") if codes_only else ():
        if title := _TITLE.fullmatch(" ".join(link.text().split())):
            link.replace_with(":".join(filter(None, (title["faculty"], title["code"]))))
    for block in node.css(_LINE_BREAKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    return [" ".join(words) for line in node.text().split(_BREAK) if (words := line.split())]


def _with_department(sections: Page) -> Page:
    """The supervisors' section goes on to name their department and a contact."""
    for label, text in sections.items():
        if text and _role(label) == "supervisors":
            lines = [line for line in text.split("\n") if not _CONTACT.match(line)]
            people = "\n".join(line for line in lines if not _UNIT.match(line)) or None
            return {**_department(lines), **sections, label: people}
    return sections


def _department(lines: Sequence[str]) -> Page:
    units = [re.split(" [-–—] ", line)[0] for line in lines if _UNIT.match(line)]
    return {"department": units[0]} if units else {}
