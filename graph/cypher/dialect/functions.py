"""The functions that the embedded engine offers: those that the tests find equal to Neo4j's."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...errors import SettingsError
from .operators import index, is_null, part_of, to_text
from .syntax import unsupported
from .values import (
    BOOLEAN,
    FLOAT,
    INTEGER,
    NULL,
    TEXT,
    Type,
    Value,
    convert,
    field_of,
    list_of,
    literal,
    null,
    require,
    require_list,
    unify,
)

_ENDLESS = literal(2**31 - 1)
_TEXTS = list_of(TEXT)
# name: code, and the types of the arguments and the result
_PLAIN: dict[str, tuple[str, *tuple[Type, ...]]] = {
    "tolower": ("neo_lower({0})", TEXT, TEXT),
    "toupper": ("neo_upper({0})", TEXT, TEXT),
    "trim": ("neo_ltrim(neo_rtrim({0}))", TEXT, TEXT),
    "ltrim": ("neo_ltrim({0})", TEXT, TEXT),
    "rtrim": ("neo_rtrim({0})", TEXT, TEXT),
    "replace": ("neo_replace({0}, {1}, {2})", TEXT, TEXT, TEXT, TEXT),
    "split": ("neo_split({0}, {1})", TEXT, TEXT, _TEXTS),
    "left": ("neo_substring({0}, 0, {1})", TEXT, INTEGER, TEXT),
    "right": ("neo_reverse(neo_substring(neo_reverse({0}), 0, {1}))", TEXT, INTEGER, TEXT),
    "substring": ("neo_substring({0}, {1}, {2})", TEXT, INTEGER, INTEGER, TEXT),
    "range": ("range({0}, {1}, {2})", INTEGER, INTEGER, INTEGER, list_of(INTEGER)),
    "round": ("neo_round({0}, {1})", FLOAT, INTEGER, FLOAT),
    "sign": ("CAST(sign({0}) AS INT64)", FLOAT, INTEGER),
    "log": ("ln({0})", FLOAT, FLOAT),
    "exp": ("pow(2.718281828459045, {0})", FLOAT, FLOAT),
    "pi": ("pi()", FLOAT),
    **{name: (f"{name}({{0}})", FLOAT, FLOAT) for name in ("ceil", "floor", "sqrt", "log10", "sin", "cos")},
}
_LAST_ARGUMENT = {"substring": _ENDLESS, "range": literal(1), "round": literal(0)}
_ALIASES = {"lower": "tolower", "upper": "toupper"}


def call(name: str, arguments: Sequence[Value]) -> Value:
    name = _ALIASES.get(name, name)
    if name in _PLAIN:
        return _plain(name, list(arguments))
    if name in ("id", "elementid"):
        raise unsupported("has other internal ids than Neo4j", "Use the property id")
    if name not in _GENERIC:
        raise unsupported(f"has no function {name}()")
    try:
        inspect.signature(_GENERIC[name]).bind(*arguments)
    except TypeError:
        raise _wrong_count(name, arguments) from None
    return _GENERIC[name](*arguments)


def _plain(name: str, arguments: list[Value]) -> Value:
    code, *types, result = _PLAIN[name]
    if len(arguments) == len(types) - 1 and name in _LAST_ARGUMENT:
        arguments.append(_LAST_ARGUMENT[name])
    if len(arguments) != len(types):
        raise _wrong_count(name, arguments)
    typed = [require(each, wanted, f"{name}()") for each, wanted in zip(arguments, types, strict=True)]
    return Value(code.format(*typed), result)


def _wrong_count(name: str, arguments: Sequence[Value]) -> SettingsError:
    return unsupported(f"has no {name}() of {len(arguments)} arguments", "Check the call")


def _size(value: Value) -> Value:
    code = f"neo_size({value})" if value.type == TEXT else f"size({require_list(value, 'size()')})"
    return Value(code, INTEGER)


def _reverse(value: Value) -> Value:
    if value.type == TEXT:
        return Value(f"neo_reverse({value})", TEXT)
    items = require_list(value, "reverse()")
    return Value(f"list_reverse({items})", items.type)


def _absolute(value: Value) -> Value:
    number = value if value.type.is_number else require(value, FLOAT, "abs()")
    return Value(f"abs({number})", number.type)


def _to_integer(value: Value) -> Value:
    if value.type == FLOAT:  # Ladybug's CAST rounds.
        return Value(
            f"CAST(CASE WHEN {value} < 0 THEN ceil({value}) ELSE floor({value}) END AS INT64)", INTEGER
        )
    if value.type == BOOLEAN:
        return Value(f"(CASE WHEN {value} THEN 1 WHEN NOT {value} THEN 0 END)", INTEGER)
    if value.type == TEXT:
        return Value(f"neo_text_integer({value})", INTEGER)
    return require(value, INTEGER, "toInteger()")


def _to_float(value: Value) -> Value:
    return (
        Value(f"neo_text_float({value})", FLOAT) if value.type == TEXT else require(value, FLOAT, "toFloat()")
    )


def _coalesce(first: Value, *others: Value) -> Value:
    values = unify([each for each in (first, *others) if each.type != NULL] or [first])
    branches = "".join(f"WHEN NOT {is_null(each)} THEN {each} " for each in values[:-1])
    code = f"(CASE {branches}ELSE {values[-1]} END)" if branches else values[0].code
    return Value(code, values[0].type, nullable=all(each.nullable for each in values))


def _of_kind(kind: str, name: str, make: Callable[[Value], Value]) -> Callable[[Value], Value]:
    def checked(value: Value) -> Value:
        if value.type.kind not in (kind, "null"):
            raise SettingsError(f"{name}() takes {kind}s, not {value.type.kind}.")
        return null() if value.type == NULL else make(value)

    return checked


_GENERIC: dict[str, Callable[..., Value]] = {
    "size": _size,
    "isempty": lambda value: Value(f"({_size(value)} = 0)", BOOLEAN),
    "reverse": _reverse,
    "head": lambda items: index(items, literal(0)),
    "last": lambda items: index(items, literal(-1)),
    "tail": lambda items: part_of(items, literal(1), _ENDLESS),
    "abs": _absolute,
    "tostring": to_text,
    "tointeger": _to_integer,
    "tofloat": _to_float,
    "coalesce": _coalesce,
    "labels": _of_kind("node", "labels", lambda n: Value(f"(CASE WHEN {n}.k >= 0 THEN [{n}.t] END)", _TEXTS)),
    "type": _of_kind("edge", "type", lambda edge: Value(f"{edge}.t", TEXT)),
    "nodes": _of_kind("path", "nodes", lambda path: field_of(path, "nodes")),
    "relationships": _of_kind("path", "relationships", lambda path: field_of(path, "edges")),
    "length": _of_kind("path", "length", lambda path: _size(field_of(path, "edges"))),
}

AGGREGATES = {
    "count",
    "sum",
    "avg",
    "min",
    "max",
    "collect",
    "stdev",
    "stdevp",
    "percentilecont",
    "percentiledisc",
}


def aggregate(name: str, arguments: Sequence[Value], distinct: bool, result: str) -> tuple[str, Value]:
    """The code that gathers a group's rows into the variable `result`, and the value made from that."""
    prefix = "DISTINCT " if distinct else ""
    if len(arguments) != 1 + name.startswith("percentile"):
        raise _wrong_count(name, arguments)
    value = arguments[0]
    if name == "count":
        return f"count({prefix}{value.identity})", Value(result, INTEGER, nullable=False)
    if name == "collect":  # Over no rows, Ladybug's is null, and so is its sum.
        items = Value(result, list_of(value.type))
        if distinct and value.type.is_scalar:  # Its own DISTINCT loses the order of the rows.
            items, prefix = Value(f"list_distinct({result})", items.type), ""
        return f"collect({prefix}{value})", _coalesce(items, literal([]))
    if name in ("min", "max"):
        if not value.type.is_scalar:
            raise unsupported(f"has no {name}() of {value.type.kind}s")
        return f"{name}({value})", Value(result, value.type)
    number = value if value.type.is_number else convert(require(value, FLOAT, f"{name}()"), FLOAT)
    if name == "avg":
        return f"avg({prefix}{number})", Value(result, FLOAT)
    if name == "sum":
        total = f"CAST(coalesce({result}, 0) AS {number.type.code})"
        return f"sum({prefix}{number})", Value(total, number.type, nullable=False)
    numbers = _coalesce(Value(result, list_of(FLOAT)), literal([]))
    gather = f"collect({prefix}{convert(number, FLOAT)})"
    if name.startswith("stdev"):
        return gather, Value(f"neo_deviation({numbers}, {name == 'stdevp'})", FLOAT)
    share, between = require(arguments[1], FLOAT, f"{name}()"), name == "percentilecont"
    picked = Value(f"neo_percentile({numbers}, {share}, {between})", FLOAT)
    return gather, picked if between else replace(convert(picked, number.type), nullable=True)
