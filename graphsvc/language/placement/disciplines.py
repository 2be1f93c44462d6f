"""Which part of the university a label belongs to, as a vector."""

from collections.abc import Sequence

import numpy as np

from graphsvc.language.embeddings import Vectors
from graphsvc.language.placement.bridge import Neighbours
from graphsvc.language.placement.meaning import Embed, label_vectors, unit
from graphsvc.language.vocabulary import backbone


class Disciplines:
    """Labels of one department score near 1 with each other, of one college about 0.5, and the rest about 0."""

    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._known: dict[str, Vectors] = {}
        self._neighbours = neighbours = Neighbours(embed)
        levels = np.array([entry.level for entry in neighbours.entries])
        departments = np.where(levels == 2, neighbours.above, np.arange(len(levels)))
        areas = np.flatnonzero(levels == 2)
        # A joint department has no areas of its own, and goes with the nearest.
        for row in np.setdiff1d(np.flatnonzero(levels == 1), departments[areas]):
            departments[row] = departments[areas[(neighbours.labels[areas] @ neighbours.labels[row]).argmax()]]
        centred = neighbours.labels - neighbours.labels.mean(axis=0)
        self._vectors = unit(_centres(centred, departments) + 0.6 * _centres(centred, neighbours.above[departments]))
        self._departments = np.unique(departments[areas])

    def of(self, labels: Sequence[str]) -> Vectors:
        if new := sorted(set(labels) - self._known.keys()):
            self._known.update(zip(new, map(self._of_label, new, label_vectors(new, self._embed)), strict=True))
        return np.array([self._known[label] for label in labels])

    def department(self, discipline: Vectors) -> str:
        """The nearest in the backbone."""
        row = self._departments[(self._vectors[self._departments] @ discipline).argmax()]
        return self._neighbours.entries[int(row)].label

    def nearness(self, label: str) -> float:
        """The label's similarity to the nearest field of the backbone."""
        return float((self._neighbours.labels @ label_vectors([label], self._embed)[0]).max())

    def _of_label(self, label: str, vector: Vectors) -> Vectors:
        if known := [self._neighbours.rows[entry.id] for entry in backbone().find(label)]:
            return unit(self._vectors[known].sum(axis=0))
        rows, near = self._neighbours.near(vector, sharpness=25)
        return unit(near @ self._vectors[rows])


def _centres(vectors: Vectors, groups: np.ndarray) -> Vectors:
    """For each vector, the centre of its group."""
    sums = np.zeros_like(vectors)
    np.add.at(sums, groups, vectors)
    return unit(sums[groups])
