"""A translated expression: Ladybug code, and the type of what it gives."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from ...errors import SettingsError
from .syntax import unsupported

_ENGINE_TYPES = {"null": "BOOL", "boolean": "BOOL", "integer": "INT64", "float": "DOUBLE", "text": "STRING"}


@dataclass(frozen=True)
class Type:
    # One of those above, or list, map, node, edge or path.
    kind: str
    item: Type | None = None
    fields: tuple[tuple[str, Type], ...] = ()
    # The labels that a node may have, or the types of an edge.
    names: frozenset[str] = frozenset()
    # A list that may hold null.
    holes: bool = field(default=False, compare=False)
    # A float that Neo4j would hold as an integer in some rows.
    mixed: bool = field(default=False, compare=False)

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "float")

    @property
    def is_scalar(self) -> bool:
        return self.kind in _ENGINE_TYPES

    @property
    def is_element(self) -> bool:
        return self.kind in ("node", "edge")

    @property
    def element(self) -> Type:
        return self.item or NULL

    @property
    def code(self) -> str:
        if self.kind == "list":
            return f"{self.element.code}[]"
        if self.kind == "map":
            return f"STRUCT({', '.join(f'f{i} {each.code}' for i, (_, each) in enumerate(self.fields))})"
        if self.kind not in _ENGINE_TYPES:
            raise unsupported(f"cannot mix a {self.kind} with other values")
        return _ENGINE_TYPES[self.kind]


NULL, BOOLEAN, INTEGER, FLOAT, TEXT = map(Type, _ENGINE_TYPES)


def list_of(item: Type, holes: bool = False) -> Type:
    return Type("list", item, holes=holes)


@dataclass(frozen=True)
class Value:
    code: str
    type: Type
    # The value itself, where the query or a parameter spells it out.
    constant: Any = None
    nullable: bool = True

    def __str__(self) -> str:
        return self.code

    @property
    def identity(self) -> str:
        """Code whose value is equal just where two of these are."""
        if self.type.is_element:
            return f"{self}.k"
        return f"list_transform({self}, y -> y.k)" if self.type.element.is_element else self.code


def null(of: Type = NULL) -> Value:
    return Value(f"CAST(NULL AS {of.code})", of)


def literal(value: Any) -> Value:
    if value is None:
        return null()
    if isinstance(value, bool):
        return Value(str(value).lower(), BOOLEAN, value, False)
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace("'", "\\'")
        return Value(f"'{escaped}'", TEXT, value, False)
    if isinstance(value, numbers.Integral):
        if abs(int(value)) >= 2**63:
            raise SettingsError(f"The integer {value} is too large.")
        return Value(f"({int(value)})", INTEGER, int(value), False)
    if isinstance(value, numbers.Real):
        plain = math.isfinite(value) and "e" not in repr(float(value))
        return Value(
            f"({float(value)})" if plain else f"CAST('{float(value)}' AS DOUBLE)", FLOAT, float(value), False
        )
    if isinstance(value, Mapping):
        return make_map({key: literal(each) for key, each in value.items()})
    if isinstance(value, Iterable):
        return make_list([literal(each) for each in value])
    raise unsupported(f"has no values of the type {type(value).__name__}")


def make_list(items: Sequence[Value]) -> Value:
    if not items:
        return Value("CAST([] AS BOOL[])", list_of(NULL), [], False)
    items = unify(items)
    holes = any(item.nullable for item in items)
    spelled = None if any(item.constant is None for item in items) else [item.constant for item in items]
    return Value(f"[{', '.join(map(str, items))}]", list_of(items[0].type, holes), spelled, False)


def make_map(fields: Mapping[str, Value], kind: str = "map") -> Value:
    if not fields:
        raise unsupported("has no empty maps")
    keys = sorted(fields)
    code = ", ".join(f"f{i}: {fields[key]}" for i, key in enumerate(keys))
    return Value(
        f"{{{code}}}", Type(kind, fields=tuple((key, fields[key].type) for key in keys)), nullable=False
    )


def unless_null(result: Value, *operands: Value) -> Value:
    """Null where an operand is, for those of Ladybug's functions that make up a result there."""
    known = " AND ".join(f"{each} IS NOT NULL" for each in operands if each.nullable)
    return (
        Value(f"(CASE WHEN {known} THEN {result} END)", result.type)
        if known
        else replace(result, nullable=False)
    )


def filtered(items: Value, name: str, test: str) -> Value:
    """Ladybug's list_filter looks for a null list in the wrong row, so it is given none."""
    never_null = f"CASE WHEN {items} IS NOT NULL THEN {items} ELSE {convert(make_list([]), items.type)} END"
    passing = f"list_filter({never_null if items.nullable else items}, {name} -> {test})"
    return unless_null(Value(passing, items.type), items)


def without_nulls(items: Value) -> Value:
    return (
        replace(filtered(items, "z", "z IS NOT NULL"), type=list_of(items.type.element))
        if items.type.holes
        else items
    )


def field_of(subject: Value, key: str) -> Value:
    for i, (name, of) in enumerate(subject.type.fields):
        if name == key:
            found = unless_null(Value(f"struct_extract({subject}, 'f{i}')", of), subject)
            return found if subject.type.kind == "path" else replace(found, nullable=True)
    return null()


def common_type(left: Type, right: Type) -> Type | None:
    """The type that holds both, if there is one."""
    if NULL in (left, right):
        return left if right == NULL else right
    if left.is_number and right.is_number:
        return (
            replace(FLOAT, mixed=left != right or left.mixed or right.mixed)
            if FLOAT in (left, right)
            else left
        )
    if left.kind != right.kind or [key for key, _ in left.fields] != [key for key, _ in right.fields]:
        return None
    if left.kind == "list":
        item = common_type(left.element, right.element)
        return item and list_of(item, left.holes or right.holes)
    pairs = [(key, common_type(a, b)) for (key, a), (_, b) in zip(left.fields, right.fields, strict=True)]
    fields = tuple((key, each) for key, each in pairs if each)
    return replace(left, fields=fields, names=left.names | right.names) if len(fields) == len(pairs) else None


def unify(values: Sequence[Value]) -> list[Value]:
    """The values in one type, as a list or the branches of a CASE need them."""

    def join(left: Type, right: Type) -> Type:
        if common := common_type(left, right):
            return common
        raise unsupported(f"cannot mix {left.kind} and {right.kind} values", "Convert one of them")

    if any(value.type == FLOAT for value in values):  # A zero divides alike in both types.
        values = [literal(0.0) if each.type == INTEGER and each.constant == 0 else each for each in values]
    common = reduce(join, (value.type for value in values))
    return [convert(value, common) for value in values]


def convert(value: Value, to: Type) -> Value:
    if _shape(value.type) == _shape(to):
        return replace(value, type=to)
    if value.type == NULL:
        return Value("NULL", to) if to.is_element or to.element.is_element or to.kind == "path" else null(to)
    if value.constant == []:
        return replace(value, code="[]" if to.element.is_element else f"CAST([] AS {to.code})", type=to)
    return replace(value, code=f"CAST({value} AS {to.code})", type=to)


def _shape(of: Type) -> tuple[Any, ...]:
    return of.kind, of.item and _shape(of.item), [_shape(each) for _, each in of.fields]


def require(value: Value, wanted: Type, user: str) -> Value:
    """The value as a scalar of this type. Only null converts, and an integer to a float."""
    if value.type not in (wanted, NULL) and (value.type, wanted) != (INTEGER, FLOAT):
        needed = "a number" if wanted == FLOAT else f"{wanted.kind} values"
        raise SettingsError(f"{user} takes {needed}, not {value.type.kind}.")
    return convert(value, wanted)


def require_list(value: Value, user: str) -> Value:
    if value.type.kind not in ("list", "null"):
        raise SettingsError(f"{user} takes a list, not {value.type.kind}.")
    return null(list_of(NULL)) if value.type == NULL else value
