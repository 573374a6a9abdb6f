"""Colour labels. Browser's styles match labels only, so a community's colour has to be one."""

from __future__ import annotations

import polars as pl

from .names import COLOUR_PREFIX, ROW, quote
from .statements import NODE
from .survey import Survey
from .writer import Writer


def clear_colours(writer: Writer, survey: Survey, label: str) -> None:
    for colour in survey.all_labels:
        if colour.startswith(COLOUR_PREFIX):
            rows = survey.nodes(label).rows_where(f"n:{quote(colour)}")
            writer.each(f"{NODE} REMOVE x:{quote(colour)}", {"rows": rows})


def add_colours(writer: Writer, survey: Survey, label: str, colours: pl.DataFrame) -> None:
    nodes = survey.nodes(label).locate(colours["id"]).join(colours, on="id")
    for (colour,), group in nodes.group_by("colour"):
        writer.each(f"{NODE} SET x:{quote(f'{COLOUR_PREFIX}{colour}')}", {"rows": pl.Series(group[ROW])})
