"""Turns filters on properties into the rules that the kernel applies before its cut."""

from __future__ import annotations

import operator
import re

import numpy as np
import polars as pl

from ..errors import SettingsError
from .facets.features import Nodes
from .kernel.facet_search import Rules
from .settings import Filters

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
CONDITION = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*", re.DOTALL)


def rules_for(nodes: Nodes, filters: Filters) -> Rules:
    eligible = np.ones(len(nodes), bool)
    for condition in filters.where:
        eligible &= _meeting(nodes, condition)
    groups = [_groups(_property(nodes, name)) for name in (*filters.same, *filters.different)]
    must_agree = np.arange(len(groups)) < len(filters.same)
    return Rules(eligible, np.array(groups, np.int32).reshape(-1, len(nodes)), must_agree)


def _property(nodes: Nodes, name: str) -> pl.Series:
    if not nodes.has(name):
        known = ", ".join(nodes.graph.node_table(nodes.label).schema)
        raise SettingsError(f"{nodes.label} has no property '{name}'. Its properties are: {known}.")
    return nodes.properties([name])[name]


def _groups(values: pl.Series) -> np.ndarray:
    if values.dtype == pl.List:
        values = values.cast(pl.List(pl.String)).list.sort().list.join("\0")
    return values.rank("dense").cast(pl.Int32).fill_null(-1).to_numpy()


def _meeting(nodes: Nodes, condition: str) -> np.ndarray:
    """Which nodes meet a condition. A list meets it if a member does; `!=` is the opposite of `=`."""
    if not (parts := CONDITION.fullmatch(condition)):
        raise SettingsError(f"'{condition}' is not a condition such as level=200 or credits>=4.")
    name, sign, wanted = parts[1], parts[2].replace("==", "="), parts[3]
    rows = _property(nodes, name).to_frame("value").with_row_index("row")
    values = (rows := rows.explode("value", empty_as_null=True) if rows["value"].dtype == pl.List else rows)[
        "value"
    ]
    number = pl.Series([wanted]).cast(pl.Float64, strict=False)[0]
    if values.dtype.is_numeric() and number is None:
        raise SettingsError(f"In '{condition}', {name} is a number and '{wanted}' is not.")
    if values.dtype.is_numeric() or (number is not None and sign not in ("=", "!=")):
        met = COMPARISONS[sign](values.cast(pl.Float64, strict=False), number)
    else:
        met = COMPARISONS[sign](values.cast(pl.String).str.to_lowercase(), wanted.lower())
    meeting = np.zeros(len(nodes), bool)
    meeting[rows.filter(met)["row"].to_numpy()] = True
    return ~meeting if sign == "!=" else meeting
