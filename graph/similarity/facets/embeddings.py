"""A facet over the meaning of texts, from a sentence model. Vectors are cached per text."""

from __future__ import annotations

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...parallel import split
from ...reporting import task
from ..settings import Embedding
from .features import Features, Nodes
from .sentence_model import SentenceModel, identify
from .text import texts_of

TEXTS_AT_ONCE = 32


def embedding_features(nodes: Nodes, settings: Embedding) -> Features | None:
    texts = texts_of(nodes, settings.properties).to_list()
    distinct = sorted(set(texts) - {""}, key=lambda text: (len(text), text))
    if not distinct:
        return None
    vectors = _vectors(distinct, settings.model, nodes.graph.cache)
    nothing = np.zeros_like(vectors[distinct[0]])
    return Features(csr_array(np.array([vectors.get(text, nothing) for text in texts], np.float64)), "cosine")


def _vectors(texts: list[str], model_name: str, cache: Path | None) -> dict[str, np.ndarray]:
    identity = identify(model_name)
    keys = {text: hashlib.sha256(f"{identity}\0{text}".encode()).digest() for text in texts}
    with closing(_open_cache(cache)) as known:
        found = {
            text: known.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
            for text, key in keys.items()
        }
        vectors = {text: np.frombuffer(row[0], np.float32) for text, row in found.items() if row}
        if missing := [text for text in texts if text not in vectors]:
            model = SentenceModel(model_name)
            with task("Reading texts with the sentence model", len(missing)) as progress:
                for rows in split(len(missing), TEXTS_AT_ONCE):
                    new = {text: model.encode(text) for text in missing[rows.start : rows.stop]}
                    with known:
                        known.executemany(
                            "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                            [(keys[text], vector.tobytes()) for text, vector in new.items()],
                        )
                    vectors |= new
                    progress.advance(len(rows))
    return vectors


def _open_cache(folder: Path | None) -> sqlite3.Connection:
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
    known = sqlite3.connect(":memory:" if folder is None else folder / "embeddings.sqlite", timeout=60)
    known.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    return known
