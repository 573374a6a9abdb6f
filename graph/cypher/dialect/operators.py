"""Cypher's operators, with Neo4j's answers for null, mixed types and positions in lists."""

from __future__ import annotations

from dataclasses import replace

from ...errors import SettingsError
from ..scalars import compile_pattern
from .syntax import unsupported
from .values import (
    BOOLEAN,
    FLOAT,
    INTEGER,
    NULL,
    TEXT,
    Value,
    common_type,
    convert,
    list_of,
    make_list,
    null,
    require,
    require_list,
    unify,
    unless_null,
    without_nulls,
)


def logic(operator: str, *operands: Value) -> Value:
    codes = [require(operand, BOOLEAN, operator).code for operand in operands]
    return Value(f"(NOT {codes[0]})" if operator == "NOT" else f"({f' {operator} '.join(codes)})", BOOLEAN)


def is_null(value: Value) -> Value:
    code = f"{value}.k" if value.type.is_element else value.code
    return Value(f"({code} IS NULL)", BOOLEAN, nullable=False)


def compare(operator: str, left: Value, right: Value) -> Value:
    """Values of different types are unequal and have no order, where Ladybug would convert one."""
    common, is_equality = common_type(left.type, right.type), operator in ("=", "<>")
    if NULL in (left.type, right.type) or (common is None and not is_equality):
        return null(BOOLEAN)
    if common is None:
        known = f"NOT {is_null(left)} AND NOT {is_null(right)}"
        return Value(f"(CASE WHEN {known} THEN {operator == '<>'} END)", BOOLEAN)
    if common.fields or common.holes or not (is_equality or common.is_scalar):
        raise unsupported(f"cannot compare such {common.kind}s with {operator}", "Compare their parts")
    return Value(f"({convert(left, common).identity} {operator} {convert(right, common).identity})", BOOLEAN)


def member(item: Value, items: Value) -> Value:
    items = require_list(items, "IN")
    common = common_type(item.type, items.type.element)
    if common and common.fields:
        raise unsupported(f"cannot look for a {common.kind} in a list")
    if common is None or NULL in (item.type, items.type.element):
        found = "false"
    else:
        item, items = convert(item, common), convert(items, list_of(common, items.type.holes))
        if not items.type.holes and items.constant:
            return Value(f"({item} IN {items})", BOOLEAN)
        found = f"list_contains({without_nulls(items).identity}, {item.identity})"
    known = f"NOT {is_null(item)} AND size({without_nulls(items)}) = size({items})"
    return Value(f"(CASE WHEN {found} THEN true WHEN size({items}) = 0 OR ({known}) THEN false END)", BOOLEAN)


def search(operator: str, text: Value, part: Value) -> Value:
    if text.type != TEXT or part.type != TEXT:
        return null(BOOLEAN)
    if operator == "=~":
        if part.constant is not None:
            compile_pattern(part.constant)
        return Value(f"neo_matches({text}, {part})", BOOLEAN)
    if operator == "CONTAINS" and not part.constant:  # For Ladybug, no text contains the empty one.
        return Value(f"(CASE WHEN {part} = '' THEN {text} = {text} ELSE {text} CONTAINS {part} END)", BOOLEAN)
    return Value(f"({text} {operator} {part})", BOOLEAN)


def arithmetic(operator: str, left: Value, right: Value) -> Value:
    if NULL in (left.type, right.type):
        return null()
    if operator == "+" and "list" in (left.type.kind, right.type.kind):
        left, right = unify(
            [each if each.type.kind == "list" else make_list([each]) for each in (left, right)]
        )
        return Value(f"list_concat({left}, {right})", left.type)
    if operator == "+" and TEXT in (left.type, right.type):
        return unless_null(Value(f"({to_text(left)} + {to_text(right)})", TEXT), left, right)
    if not (left.type.is_number and right.type.is_number):
        raise SettingsError(f"{operator} cannot be used on {left.type.kind} and {right.type.kind}.")
    if operator == "^":
        return Value(f"pow({convert(left, FLOAT)}, {convert(right, FLOAT)})", FLOAT)
    if left.type == right.type == INTEGER:
        return Value(f"({left} {operator} {right})", INTEGER)
    mixed = all(each.type == INTEGER or each.type.mixed for each in (left, right))
    if mixed and operator == "/":
        raise _mixed_numbers("divide")
    return Value(f"({convert(left, FLOAT)} {operator} {convert(right, FLOAT)})", replace(FLOAT, mixed=mixed))


def _mixed_numbers(action: str) -> SettingsError:
    return unsupported(f"cannot {action} a value that is an integer in some rows only", "Use toFloat() on it")


def to_text(value: Value) -> Value:
    if value.type.mixed:
        raise _mixed_numbers("write out")
    match value.type.kind:
        case "text" | "null":
            return convert(value, TEXT)
        case "integer":
            return Value(f"CAST({value} AS STRING)", TEXT)
        case "boolean":
            return Value(f"lower(CAST({value} AS STRING))", TEXT)
        case "float":
            return Value(f"neo_float_text({value})", TEXT)
    raise SettingsError(f"A {value.type.kind} cannot be turned into text.")


def index(items: Value, position: Value) -> Value:
    """From 0, or from the end if negative, and null outside the list."""
    items, at = require_list(items, "[ ]"), require(position, INTEGER, "A position in a list")
    # Ladybug counts from 1, and works out a branch of CASE even where it is not taken.
    inside = f"{at} < size({items}) AND {at} >= 0 - size({items})"
    place = f"CASE WHEN {inside} THEN (CASE WHEN {at} < 0 THEN {at} ELSE {at} + 1 END) END"
    return Value(f"list_extract({items}, {place})", items.type.element)


def part_of(items: Value, start: Value, stop: Value) -> Value:
    items = require_list(items, "[ .. ]")

    def offset(bound: Value) -> str:
        at, size = require(bound, INTEGER, "A position in a list"), f"size({items})"
        return f"(CASE WHEN {at} > {size} THEN {size} WHEN {at} + {size} < 0 THEN 0 WHEN {at} < 0 THEN {at} + {size} ELSE {at} END)"

    return Value(f"list_slice({items}, {offset(start)} + 1, {offset(stop)})", items.type)
