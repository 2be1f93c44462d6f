"""The backbone as a bridge: from a label to the fields near it, and from those fields to the parents."""

import re
from collections.abc import Sequence

import numpy as np

from graphsvc.language.embeddings import Vectors
from graphsvc.language.placement.meaning import Embed, plain, shares, unit
from graphsvc.language.vocabulary import backbone

_PARTS = re.compile(r"[,;/]| and ")
_CROSS_LISTED = 0.85  # What a usual second parent counts, beside the first.
_UNRELATED = 0.25  # An entry that is no nearer than this to any parent is filed under none.
_STRAY_VOTES = 0.03  # A share of the votes that any parent may get by chance.


class Neighbours:
    """The backbone's entries as vectors, each read in the light of its parent."""

    def __init__(self, embed: Embed) -> None:
        self.entries = backbone().entries
        self.rows = {entry.id: row for row, entry in enumerate(self.entries)}
        self.above = np.array([self.rows[entry.parent_id or entry.id] for entry in self.entries])
        self.labels = embed([plain(entry.label) for entry in self.entries])
        self._in_context = unit(self.labels + self.labels[self.above] / 2)

    def near(self, vector: Vectors, sharpness: float = 14) -> Vectors:
        """Each entry's share of the neighbourhood."""
        return shares(self._in_context @ vector, sharpness)


class Bridge:
    """Files every backbone entry under the parents, by its own name, its department's and its college's."""

    def __init__(self, labels: Sequence[str], vectors: Vectors, embed: Embed) -> None:
        self._neighbours = neighbours = Neighbours(embed)
        own = np.maximum(self._likeness(labels, vectors, embed), 0)
        department = self._of_parents(own)
        college = self._of_parents(department)
        self._filed = shares((own + department + college) / 3, sharpness=20, rival=_UNRELATED)
        self._college = college
        self._centres = unit(self._filed.T @ neighbours.labels + 2 * vectors)
        # A parent near many fields would otherwise attract every label.
        self._hubness = np.sort(own, axis=0)[-10:].mean(axis=0)

    def scores(self, vector: Vectors) -> Vectors:
        """By the votes of the nearest fields, by each parent's centre, and by its likeness to their colleges."""
        near = self._neighbours.near(vector)
        votes = np.log1p(near @ self._filed / _STRAY_VOTES) / 10
        result: Vectors = votes + 0.5 * (self._centres @ vector) + 0.3 * (near @ self._college) - 0.2 * self._hubness
        return result

    def _likeness(self, labels: Sequence[str], vectors: Vectors, embed: Embed) -> Vectors:
        """Of each entry to each parent. "Physics and astronomy" is as near to an entry as its nearest part."""
        whole = self._neighbours.labels @ vectors.T
        parts = [
            (column, part.strip())
            for column, label in enumerate(labels)
            for part in _PARTS.split(plain(label))
            if part.strip()
        ]
        best = whole.copy()
        for (column, _), vector in zip(parts, embed([part for _, part in parts]), strict=True):
            best[:, column] = np.maximum(best[:, column], self._neighbours.labels @ vector)
        return np.asarray((whole + best) / 2, np.float32)

    def _of_parents(self, likeness: Vectors) -> Vectors:
        """For each entry, the likeness of its parent or of a place where it is cross-listed."""
        result: Vectors = likeness[self._neighbours.above]
        for row, entry in enumerate(self._neighbours.entries):
            for other in entry.other_parent_ids:
                result[row] = np.maximum(result[row], _CROSS_LISTED * likeness[self._neighbours.rows[other]])
        return result
