"""Conditions on which nodes someone already has, kept on a node as JSON text.

A condition is a tree of `{"all": [...]}`, `{"any": [...]}`, `{"not": ...}`, `{"has": id}` and
`{"other": text}`. The last stands for something that the graph cannot check, so it may be true or false.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any

Condition = dict[str, Any]

ALWAYS: Condition = {"all": []}
# Ids that are both wanted and unwanted are tried both ways. Past this many, the rest count as no obstacle.
TRIED_BOTH_WAYS = 10


def barred(condition: Condition | str | None, have: Collection[str]) -> bool:
    """Whether no further additions to `have` could satisfy the condition."""
    return not _satisfiable(_read(condition), frozenset(have))


def missing(condition: Condition | str | None, have: Collection[str]) -> str:
    """What has yet to be added to `have`, such as `A and (B or C)`; empty if nothing, or if it is barred.

    What cannot be checked is named only as an alternative to an id, or where it is the one way left.
    """
    tree, owned = _read(condition), frozenset(have)
    return _spelled(_still_needed(tree, owned)) if _satisfiable(tree, owned) else ""


def combined(operator: str, parts: Iterable[Condition]) -> Condition:
    """`all` or `any` of the parts, without repeats or needless nesting."""
    distinct: list[Condition] = []
    for part in parts:
        for each in part.get(operator, (part,)):
            if each not in distinct:
                distinct.append(each)
    return distinct[0] if len(distinct) == 1 else {operator: distinct}


def normalised(condition: Condition, negate: bool = False) -> Condition:
    """The same condition with `not` only directly above `has` and `other`."""
    ((key, value),) = condition.items()
    if key == "not":
        return normalised(value, not negate)
    if key in ("has", "other"):
        return {"not": condition} if negate else condition
    operator = "any" if (key == "any") != negate else "all"
    return combined(operator, (normalised(part, negate) for part in value))


def leaves(condition: Condition, negated: bool = False) -> Iterator[tuple[str, str, bool]]:
    """Each `has` and `other`: that key, its value, and whether it is negated."""
    ((key, value),) = condition.items()
    if key == "not":
        yield from leaves(value, not negated)
    elif key in ("has", "other"):
        yield key, value, negated
    else:
        for part in value:
            yield from leaves(part, negated)


def ids_in(condition: Condition, negated: bool = False) -> set[str]:
    """The ids that the condition asks for, or with `negated`, those that it asks to be without."""
    return {value for key, value, sign in leaves(condition) if key == "has" and sign == negated}


def _read(condition: Condition | str | None) -> Condition:
    if not condition:
        return ALWAYS
    return normalised(json.loads(condition) if isinstance(condition, str) else condition)


def _satisfiable(tree: Condition, have: frozenset[str]) -> bool:
    contested = sorted((ids_in(tree) & ids_in(tree, negated=True)) - have)[:TRIED_BOTH_WAYS]
    for taken in product((True, False), repeat=len(contested)):
        added = {each for each, take in zip(contested, taken, strict=True) if take}
        if _possible(tree, have | added, set(contested) - added):
            return True
    return False


def _possible(tree: Condition, have: Collection[str], never: Collection[str] = ()) -> bool:
    """Whether a normalised tree holds if everything that is still open turns out well."""
    ((key, value),) = tree.items()
    if key == "not":
        return value.get("has") not in have
    if key in ("has", "other"):
        return key == "other" or value not in never
    return (all if key == "all" else any)(_possible(part, have, never) for part in value)


def _still_needed(tree: Condition, have: frozenset[str], with_others: bool = False) -> Condition:
    """The unmet part of a normalised tree that is still possible."""
    ((key, value),) = tree.items()
    if key == "has":
        return ALWAYS if value in have else tree
    if key == "all":
        return combined("all", (_still_needed(part, have, with_others) for part in value))
    if key != "any":
        return tree if with_others and "has" not in tree.get("not", ()) else ALWAYS
    ways = [part for part in value if _possible(part, have)]
    needs = [_still_needed(part, have, with_others) for part in ways]
    if any(need == ALWAYS and ids_in(way) for way, need in zip(ways, needs, strict=True)):
        return ALWAYS
    if len(ways) == len(value) and all(need == ALWAYS for need in needs):
        return ALWAYS
    needs = [
        _still_needed(way, have, with_others=True) if need == ALWAYS else need
        for way, need in zip(ways, needs, strict=True)
    ]
    return ALWAYS if ALWAYS in needs else combined("any", needs)


def _spelled(tree: Condition, inner: bool = False) -> str:
    ((key, value),) = tree.items()
    if key == "not":
        return f"not {_spelled(value)}"
    if key in ("has", "other"):
        return value
    text = (" and " if key == "all" else " or ").join(_spelled(part, inner=True) for part in value)
    return f"({text})" if inner else text
