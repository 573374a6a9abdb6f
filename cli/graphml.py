"""Writes a graph and its results as GraphML. Rows become XML a block at a time, inside polars."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..graph import reporting
from ..graph.errors import NotFoundError
from ..graph.model import COMMUNITY, IN_COMMUNITY, SIMILAR_TO, Graph, Readable, Table
from ..graph.results import note_outdated
from .files import refuse_other_kind, replacing

ROWS_AT_ONCE = 100_000
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
# The attributes that every element gets. Gephi shows `label` as the caption.
FIXED = {"node": ("label", "node_label", "node_id"), "edge": ("type",)}
# A property with one of these names gets an underscore: readers would take it for the element's own.
RESERVED = {"node": {*FIXED["node"]}, "edge": {*FIXED["edge"], "id", "key"}}
KEY_COLUMNS = {"node": ("id",), "edge": ("source", "target")}

_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}
_ILLEGAL = [each for each in map(chr, (*range(32), 0xFFFE, 0xFFFF)) if each not in _ENTITIES]
_IN_TEXT = {**_ENTITIES, **{each: ascii(each)[1:-1] for each in _ILLEGAL}}
# Ids are escaped one to one, so that two of them never become the same.
_IN_IDS = {**_ENTITIES, **{each: f"%{ord(each):02X};" for each in ("%", *_ILLEGAL)}}


class Part(NamedTuple):
    element: str
    table: Table
    # The label or the edge type.
    name: str
    # What goes before the id, or before the ids of source and target.
    prefixes: tuple[tuple[str, ...], ...]

    def properties(self) -> dict[str, str]:
        """The attribute's name for each column."""
        columns = [name for name in self.table.schema if name not in KEY_COLUMNS[self.element]]
        names = {}
        for column in columns:
            name = column
            while name in RESERVED[self.element] or (name != column and name in columns):
                name += "_"
            names[column] = name
        return names


Keys = Mapping[tuple[str, str], tuple[str, str]]


def write_graphml(source: Readable, path: str | Path) -> None:
    """Writes every node, edge and stored result. A node's id in the file is `Label:id`."""
    refuse_other_kind(path, ".graphml", ".xml")
    graph = source.read()
    if not graph.node_tables:
        raise NotFoundError("The graph is empty: load something first.")
    note_outdated(graph)
    parts = sorted(_parts(graph), key=lambda part: (part.element == "edge", part.prefixes, part.name))
    keys = _keys(parts)
    total = sum(part.table.height for part in parts)
    with replacing(path) as file, reporting.task("Writing GraphML", total) as progress:
        file.write(HEAD)
        for (element, name), (key, kind) in keys.items():
            file.write(f'<key id="{key}" for="{element}" attr.name="{_escaped(name)}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for part in parts:
            rows = part.table.read().sort(KEY_COLUMNS[part.element])
            for block in rows.iter_slices(ROWS_AT_ONCE):
                file.write(block.select(_element(part, keys).str.join("")).item())
                progress.advance(block.height)
        file.write("</graph>\n</graphml>\n")


def _parts(graph: Graph) -> Iterator[Part]:
    for label, table in graph.node_tables.items():
        yield Part("node", table, label, ((label,),))
    for kind, table in graph.edge_tables.items():
        yield Part("edge", table, kind.type, ((kind.source,), (kind.target,)))
    for label, scoring in graph.scorings.items():
        yield Part("edge", scoring.pairs, SIMILAR_TO, ((label,), (label,)))
    for label, clustering in graph.clusterings.items():
        yield Part("node", clustering.communities, COMMUNITY, ((COMMUNITY, label),))
        yield Part("edge", clustering.members, IN_COMMUNITY, ((label,), (COMMUNITY, label)))


def _keys(parts: list[Part]) -> Keys:
    """An id and a type for each attribute. Where tables disagree on the type, it is one that holds both."""
    kinds = {(element, name): {"string"} for element, names in FIXED.items() for name in names}
    for part in parts:
        schema = part.table.schema
        for column, name in part.properties().items():
            kinds.setdefault((part.element, name), set()).add(_kind(schema[column]))

    def common(found: set[str]) -> str:
        return "double" if found == {"long", "double"} else found.pop() if len(found) == 1 else "string"

    return {place: (f"k{number}", common(found)) for number, (place, found) in enumerate(kinds.items())}


def _kind(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "long" if dtype.is_integer() else "double"
    return "boolean" if dtype == pl.Boolean else "string"


def _element(part: Part, keys: Keys) -> pl.Expr:
    pieces = [pl.lit(f"<{part.element}")]
    for column, prefixes in zip(KEY_COLUMNS[part.element], part.prefixes, strict=True):
        start = "".join(_escaped(each, _IN_IDS).replace(":", "%3A;") + ":" for each in prefixes)
        pieces += [pl.lit(f' {column}="{start}'), _column(column).str.replace_many(_IN_IDS), pl.lit('"')]
    pieces.append(pl.lit(">"))
    schema, own_name = part.table.schema, pl.lit(_escaped(part.name))
    fixed = [_value("name"), own_name, _value("id")] if part.element == "node" else [own_name]
    values = dict(zip(FIXED[part.element], fixed, strict=True))
    values |= {name: _value(column, schema[column]) for column, name in part.properties().items()}
    for name, value in values.items():
        pieces.append(pl.lit(f'<data key="{keys[part.element, name][0]}">') + value + pl.lit("</data>"))
    return pl.concat_str(*pieces, pl.lit(f"</{part.element}>\n"), ignore_nulls=True)


def _value(name: str, dtype: pl.DataType | None = None) -> pl.Expr:
    value = _column(name)
    if dtype is not None and _kind(dtype) != "string":
        return value.cast(pl.String).str.replace("inf", "Infinity", literal=True)
    if dtype is not None and dtype.is_nested():  # GraphML has no lists, so they become JSON.
        wrapped = pl.struct(v=value).struct.json_encode()
        value = pl.when(value.is_not_null()).then(wrapped.str.strip_prefix('{"v":').str.strip_suffix("}"))
    return value.cast(pl.String).str.replace_many(_IN_TEXT)


def _column(name: str) -> pl.Expr:
    """Unlike `pl.col`, never takes a name for a pattern."""
    return pl.selectors.by_name(name).as_expr()


def _escaped(text: str, escapes: dict[str, str] = _IN_TEXT) -> str:
    return text.translate(str.maketrans(escapes))
