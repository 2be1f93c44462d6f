"""The labels nearest in meaning to one text, without reading every label's vector."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphsvc.language.embeddings import Vectors, embed, nearest

_SHORTLIST = 200


@dataclass(slots=True)
class _Question:
    text: str
    count: int
    answer: list[tuple[int, float]] | None = None


class VectorIndex:
    """The signs of the vectors, a 32nd of their size, give a shortlist. The vectors themselves rank it."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors, self._centre = vectors, vectors.sum(axis=0) / max(len(vectors), 1)
        self._signs = self._signs_of(vectors)
        self._waiting: list[_Question] = []
        self._worker = ThreadPoolExecutor(1)

    def nearest(self, text: str, count: int) -> list[tuple[int, float]]:
        """Rows with their likeness, the nearest first."""
        self._waiting.append(question := _Question(text, count))
        self._worker.submit(self._answer, question).result()
        return question.answer or []

    def _answer(self, first: _Question) -> None:
        """And all that wait behind it, since the model runs twice as fast while it is in the processor's cache."""
        if first.answer is not None:
            return
        waiting = self._waiting[:]
        del self._waiting[: len(waiting)]
        batch = [first, *(question for question in waiting if question is not first)]
        for question, vector in zip(batch, embed([one.text for one in batch], threads=1)[:, None], strict=True):
            rows = np.arange(len(self._vectors))
            if (listed := _SHORTLIST + 10 * question.count) < len(rows):
                unlike = np.bitwise_count(self._signs ^ self._signs_of(vector)).sum(axis=0, dtype=np.int32)
                rows = np.flatnonzero(unlike <= np.partition(unlike, listed)[listed])
            (places,), (likeness,) = nearest(vector, self._vectors[rows], question.count)
            question.answer = list(zip(rows[places].tolist(), likeness.tolist(), strict=True))

    def _signs_of(self, vectors: Vectors) -> NDArray[np.uint64]:
        """A column for each vector."""
        return np.ascontiguousarray(np.packbits(vectors > self._centre, axis=1).view(np.uint64).T)
