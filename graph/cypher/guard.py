"""Lets through one statement that only reads the graph.

Neo4j's READ mode stops writes, but still runs LOAD CSV and procedures that reach files or the network.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import SettingsError
from .tokens import Cursor, parameter_names

FIRST_WORDS = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL")
PROCEDURES = (
    *("db.labels", "db.relationshipTypes", "db.propertyKeys"),
    *("db.schema.visualization", "db.schema.nodeTypeProperties", "db.schema.relTypeProperties"),
)
# Functions without a namespace are built in. Those with one may come from a plugin, and do anything.
FUNCTION_NAMESPACES = (
    *("date", "datetime", "localdatetime", "time", "localtime", "duration", "point"),
    *("vector.similarity", "gds.similarity", "apoc.coll", "apoc.map", "apoc.text"),
)
# Every clause, other than CALL and those that read, that either engine lets follow another.
_OTHER_CLAUSES = {"CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "FOREACH", "LOAD", "USE"}
# Keywords are not reserved: `set` is a fine variable. No clause goes on with one of these ...
_AFTER_A_NAME = {*".,:;)]}=<>+-*/%^|", "<>", "<=", ">=", "=~", "!="}
# ... or with one of these, unless it is itself a variable, as in `SET order.paid = true`.
_KEYWORDS_AFTER_A_NAME = {
    *("AS", "IN", "IS", "AND", "OR", "XOR", "STARTS", "ENDS", "CONTAINS", "THEN", "ELSE", "WHEN", "END"),
    *("WHERE", "ORDER", "ASC", "DESC", "SKIP", "LIMIT", "UNION", *FIRST_WORDS),
}
_AFTER_A_TARGET = {".", "=", ":", "+", "[", "IS"}


def check_read_only(cypher: str) -> None:
    cursor = Cursor(cypher)
    if cursor.peek().key not in FIRST_WORDS:
        raise _refusal(f"it starts with {', '.join(FIRST_WORDS[:-1])} or {FIRST_WORDS[-1]}")
    while (token := cursor.peek()).kind != "end":
        if token.key == ";" and cursor.peek(1).kind != "end":
            raise _refusal("it is one statement")
        if token.key in _OTHER_CLAUSES and not _is_name(cursor):
            raise _refusal(f"{token.key} is not allowed (if it is a name, put it in backticks)")
        if token.key == "CALL" and not _is_name(cursor):
            _check_call(cursor)
        elif token.is_name and cursor.peek(-1).key != ".":
            _check_function(cursor)
        else:
            cursor.next()


def _is_name(cursor: Cursor) -> bool:
    """Whether the word at the cursor cannot be the start of a clause."""
    after = cursor.peek(1)
    if cursor.peek(-1).key in (".", ":", "(", "[", ",") or after.kind == "end":
        return True
    if cursor.peek().key in ("DELETE", "USE"):  # Any expression may follow these.
        return after.key in _AFTER_A_NAME - {"+", "-"}
    return after.key in _AFTER_A_NAME or (
        after.key in _KEYWORDS_AFTER_A_NAME and cursor.peek(2).key not in _AFTER_A_TARGET
    )


def _check_call(cursor: Cursor) -> None:
    cursor.next()
    if cursor.peek().key not in ("{", "(") and (name := cursor.dotted_name()) not in PROCEDURES:
        raise _refusal(f"it cannot call {name}, only {', '.join(PROCEDURES)}")


def _check_function(cursor: Cursor) -> None:
    name = cursor.dotted_name()
    namespace = name.rpartition(".")[0]
    if cursor.at("(") and namespace and namespace.lower() not in FUNCTION_NAMESPACES:
        raise _refusal(f"it cannot use the function {name}")


def _refusal(rule: str) -> SettingsError:
    return SettingsError(f"A query only reads the graph: {rule}.")


def check_parameters(cypher: str, parameters: Mapping[str, Any]) -> None:
    if missing := [name for name in parameter_names(cypher) if name not in parameters]:
        wanted = " ".join(f"--param {name}=VALUE" for name in missing)
        raise SettingsError(f"The query lacks a value for ${', $'.join(missing)}. Add: {wanted}")
