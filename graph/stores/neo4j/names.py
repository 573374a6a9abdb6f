"""The names that simgraph keeps for itself in Neo4j, and how anyone's names go into Cypher."""

from __future__ import annotations

from ...cypher.rows import MARK

# Labels that start with this are bookkeeping, never data.
OWN_PREFIX = "Simgraph"
COLOUR_PREFIX = "SimgraphColour"
# A column of Neo4j's internal ids, which are good for one job only.
ROW = f"{MARK}_row"


def quote(name: str) -> str:
    """A label, type or property name as Cypher, whatever it holds."""
    # Cypher expands \u0060 to a backtick before it parses, so backslashes are spelled out.
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def where(*conditions: str) -> str:
    given = [f"({condition})" for condition in conditions if condition]
    return f"WHERE {' AND '.join(given)}" if given else ""


def has_users_label(node: str) -> str:
    """The condition that one of simgraph's nodes has a second label that is not bookkeeping."""
    return f"size([name IN labels({node}) WHERE NOT name STARTS WITH '{OWN_PREFIX}']) > 1"
