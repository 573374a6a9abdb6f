"""Translates Neo4j's Cypher into Ladybug's, with Neo4j's meaning, or refuses it.

`syntax` and `parser` read a query into a tree; `clauses`, `patterns`, `expressions`, `operators` and
`functions` write it out again. Every value's type is known on the way, and no name of the user's reaches
Ladybug, which ignores case and reserves many words.
"""
