"""WITH and RETURN: grouping, columns, order and cuts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ...errors import SettingsError
from .expressions import Evaluate, Row, Scope
from .functions import AGGREGATES
from .syntax import UNNAMED, Expression, Projection, unsupported, variable
from .values import identity, sort_key

MOST_ROWS = 5_000_000
SORTED_AT_ONCE = 50_000


def held(count: int) -> None:
    if count > MOST_ROWS:
        raise unsupported(f"holds at most {MOST_ROWS:,} rows at once", "Narrow the query, or add LIMIT")


def is_aggregate(expression: Expression) -> bool:
    return expression.operator == "call" and expression.detail[0] in AGGREGATES


class Projector:
    """Makes a clause's rows: `group` where it `is_grouping`, and then `finish`."""

    def __init__(self, scope: Scope, clause: Projection) -> None:
        if len(dict(clause.items)) < len(clause.items):
            raise SettingsError("Two columns have the same name. Rename one with AS.")
        everything = sorted(scope.variables) if clause.everything else []
        self.items = {name: variable(name) for name in everything if not name.startswith(UNNAMED)}
        self.items |= dict(clause.items)
        values = list(dict.fromkeys(self.items.values()))
        self.calls = list(
            dict.fromkeys(each for item in values for each in item.walk() if is_aggregate(each))
        )
        self.keys = [item for item in values if not any(map(is_aggregate, item.walk()))]
        self.is_grouping, self.order = clause.distinct or bool(self.calls), clause.order
        self.skip, limit = (_row_count(scope, each) for each in (clause.skip, clause.limit))
        self.stop = None if limit is None else limit + (self.skip or 0)
        self.after = replace(scope, variables=scope.imported | self.items.keys(), known={})
        # There, Neo4j groups a WITH by the outer variables too, so that no rows make no group.
        self._is_one_group = not self.keys and not (scope.is_correlated and clause.is_with)
        if self.is_grouping:
            self._keys = [scope.compile(each) for each in self.keys]
            self._arguments = [_arguments(scope, each) for each in self.calls]
            kept = {key.detail for key in self.keys if key.operator == "variable"}
            known = {each: slot for slot, each in enumerate([*self.keys, *self.calls])}
            scope = replace(scope, variables=scope.imported | kept, known=known)
        self._columns = {name: scope.compile(each) for name, each in self.items.items()}
        seen = scope.adding(name for name, each in self.items.items() if each != variable(name))
        self._sort_keys = [seen.compile(key) for key, _ in clause.order]
        self._where = seen.condition(clause.where) if clause.where else None

    def group(self, rows: Iterable[Row]) -> Iterator[Sequence[Any]]:
        """For each group, its keys and then its aggregates."""
        groups: dict[Any, tuple[list[Any], list[list[Any]], list[list[Any]]]] = {}
        if self._is_one_group:
            groups[()] = [], [[] for _ in self.calls], [[] for _ in self.calls]
        for count, row in enumerate(rows):
            keys = [each(row) for each in self._keys]
            if (group := groups.get(same := tuple(map(identity, keys)))) is None:
                held(len(groups))
                group = groups[same] = keys, [[] for _ in self.calls], [[] for _ in self.calls]
                if not self.calls:  # DISTINCT need not see every row before it gives the first.
                    yield keys
            for (first, *others), values, further in zip(self._arguments, group[1], group[2], strict=True):
                if (value := first(row)) is not None:
                    values.append(value)
                if others and not further:
                    further.append(others[0](row))
            if self.calls:
                held(count // 10)  # A value takes far less room than a row.
        for keys, values, further in groups.values() if self.calls else ():
            yield [*keys, *map(_aggregate, self.calls, values, further)]

    def finish(self, rows: Iterable[Any], imported: Row) -> Iterator[Row]:
        if self.is_grouping:
            named = {key.detail: slot for slot, key in enumerate(self.keys) if key.operator == "variable"}
            rows = (
                imported | dict(enumerate(group)) | {name: group[slot] for name, slot in named.items()}
                for group in rows
            )
        rows = (row | {name: each(row) for name, each in self._columns.items()} for row in rows)
        rows = islice(self._sorted(rows) if self.order else rows, self.skip, self.stop)
        for row in filter(self._where, rows) if self._where else rows:
            yield imported | {name: row[name] for name in self.items}

    def _sorted(self, rows: Iterable[Row]) -> Iterator[Row]:
        keyed: list[tuple[Any, ...]] = []
        rows = iter(rows)
        while True:
            batch = list(islice(rows, SORTED_AT_ONCE))
            keyed += [(*[sort_key(each(row)) for each in self._sort_keys], row) for row in batch]
            held(len(keyed))
            if not batch or (self.stop is not None and len(keyed) > 2 * self.stop):
                for place, (_, descending) in reversed(list(enumerate(self.order))):
                    keyed.sort(key=lambda each, place=place: each[place], reverse=descending)
                keyed = keyed[: self.stop]
            if not batch:
                return (each[-1] for each in keyed)


def _arguments(scope: Scope, call: Expression) -> list[Evaluate]:
    name = call.detail[0]
    if len(call.operands) != 1 + name.startswith("percentile"):
        raise SettingsError(f"{name}() does not take {len(call.operands)} arguments.")
    return [scope.compile(each) for each in call.operands]


def _aggregate(call: Expression, values: list[Any], further: list[Any]) -> Any:
    name, distinct = call.detail
    return AGGREGATES[name](list(unique(values, identity)) if distinct else values, *further)


def unique(items: Iterable[Any], key: Callable[[Any], Any]) -> Iterator[Any]:
    seen = set()
    for item in items:
        if (same := key(item)) not in seen:
            seen.add(same)
            yield item


def _row_count(scope: Scope, expression: Expression | None) -> int | None:
    if expression is None:
        return None
    count = replace(scope, variables=frozenset()).compile(expression)({})
    if type(count) is not int or count < 0:
        raise SettingsError("SKIP and LIMIT take a whole number that is 0 or more.")
    return min(count, 2**61)
