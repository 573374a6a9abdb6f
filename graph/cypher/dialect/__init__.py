"""Neo4j's Cypher, with Neo4j's meaning, over a graph's tables.

`parser` reads a query into the tree of `syntax`. `clauses`, `patterns` and `expressions` turn the tree into
functions over rows, which are dicts of variables; `values`, `operators` and `functions` hold the semantics.
"""
