"""Reads what the user named, be it tables, saved pages or addresses, into rows about subjects."""

from __future__ import annotations

import codecs
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from ...graph import reporting
from ...graph.errors import DataError
from ..columns import Columns, expected_names, recognise
from ..properties import other_columns
from ..tables import InputTable, ReadOptions, Source, read_table
from ..tables.files import as_utf8, read_bytes
from .cells import Rows, read_rows
from .columns import ALIASES, GRADES

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
# Unrecognised columns become properties where they are a user's own few, not an export's dozens.
MOST_OTHER_COLUMNS = 8
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|!--|html|head|title|meta|\?xml[^>]*>\s*<!doctype html)", re.I
)


@dataclass
class Sheet:
    table: InputTable
    # {role or property: column}
    columns: Columns
    rows: Rows


def read_sheets(
    sources: Sequence[Source],
    mapping: Mapping[str, str] | None,
    options: ReadOptions | None,
    needs_code: bool = True,
) -> list[Sheet]:
    """A sheet for each table, and one for each run of pages."""
    tables: list[InputTable] = []
    for are_pages, run in groupby(sources, is_page):
        if are_pages:
            tables.append(_read_pages([str(each) for each in run], mapping, options or ReadOptions()))
        else:
            tables += (read_table(each, options, expected_names(ALIASES, mapping)) for each in run)
    return [_sheet(table, mapping, needs_code) for table in tables]


def is_page(source: Source) -> bool:
    """Whether this is an address, a saved page or a folder of them."""
    if not isinstance(source, str | Path):
        return False
    path = Path(source)
    if _is_address(str(source)) or path.suffix.lower() in PAGE_SUFFIXES or path.is_dir():
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _HTML.match(file.read(1000)) is not None


def _is_address(source: str) -> bool:
    return re.match(r"[a-z]+://", source, re.I) is not None


def _sheet(table: InputTable, mapping: Mapping[str, str] | None, needs_code: bool) -> Sheet:
    columns = recognise(table, ALIASES, mapping, required=["code"] if needs_code else ())
    if not {"grade_a", "grade_b", "grade_c"} <= columns.keys():  # A lone F may as well stand for autumn.
        columns = {
            role: name for role, name in columns.items() if role not in GRADES or len(name) > 1 or mapping
        }
    if needs_code:
        table = table.require([columns["code"]])
    rows = read_rows(table, columns)
    others = other_columns(table, columns, reserved={"id", "condition", *ALIASES})
    if len(others) > MOST_OTHER_COLUMNS or table.unit == "page":
        others = {}
    rows.properties = rows.properties.hstack([table.typed(name).alias(key) for key, name in others.items()])
    return Sheet(table, {**columns, **others}, rows)


def _read_pages(sources: list[str], mapping: Mapping[str, str] | None, options: ReadOptions) -> InputTable:
    # The HTML parser and the HTTP client are slow to import, and most loads need neither.
    from .fetch import Fetcher
    from .pages import Page, check_size, pages_table, read_page

    def saved(origin: str) -> bytes:
        if Path(origin).is_file():
            check_size(Path(origin).stat().st_size, origin)
        html = read_bytes(Path(origin))
        return codecs.BOM_UTF8 + as_utf8(html, origin, options.encoding) if options.encoding else html

    origins = list(dict.fromkeys(origin for source in sources for origin in _pages_in(source)))
    pages: dict[str, Page] = {}
    with ExitStack() as stack, reporting.task("Reading pages", len(origins)) as progress:
        fetcher = stack.enter_context(Fetcher()) if any(map(_is_address, origins)) else None
        for origin in origins:
            parse = partial(read_page, origin=origin, mapping=mapping)
            pages[origin] = (
                fetcher.read(origin, parse) if fetcher and _is_address(origin) else parse(saved(origin))
            )
            progress.advance()
    table = pages_table(pages, mapping, options)
    if fetcher and fetcher.from_cache:
        table.notes.append(
            f"Fetched within the last day, and so read from the cache: "
            f"{fetcher.from_cache:,} of {table.origin}. To fetch them anew, delete {fetcher.folder}."
        )
    return table


def _pages_in(source: str) -> list[str]:
    if _is_address(source) or not Path(source).is_dir():
        return [source]
    # A browser saves a page's frames and pictures in NAME_files.
    found = [
        path
        for path in sorted(Path(source).rglob("*"))
        if path.suffix.lower() in PAGE_SUFFIXES
        and not any(
            part.startswith(".") or part.endswith("_files") for part in path.relative_to(source).parts
        )
    ]
    if not found:
        raise DataError(f"{source} is a folder without saved pages (.html). To load a table, name its file.")
    return list(map(str, found))
