"""Embeddings of words and clauses, each computed once and only when it is needed."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from graphsvc.language.embeddings import DIMENSIONS, Vectors, embed

_KEPT = 50_000


class Meanings:
    def __init__(self) -> None:
        self.of = lru_cache(_KEPT)(_vector)

    def rows(self, texts: Sequence[str]) -> Vectors:
        return np.array([self.of(text) for text in texts], np.float32).reshape(len(texts), DIMENSIONS)


def _vector(text: str) -> Vectors:
    vector: Vectors = embed([text], threads=1)[0]
    return vector
