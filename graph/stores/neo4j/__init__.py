from .store import Neo4jStore

__all__ = ["Neo4jStore"]
