"""Ranking a vocabulary's entries as parents for labels."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.language.embeddings import Vectors, embed
from graphsvc.language.vocabulary import Entry, Vocabulary

Embed = Callable[[Sequence[str]], Vectors]


@dataclass(frozen=True, slots=True)
class Placement:
    entry: Entry
    score: float  # The chance that this is the right parent.


class Placer:
    def __init__(self, vocabulary: Vocabulary, level: int | None = None, embed: Embed = embed) -> None:
        self.parents = [entry for entry in vocabulary if level in (None, entry.level)]
        self._embed = embed
        self._vectors = embed([parent.label for parent in self.parents])

    def rank(
        self,
        labels: Sequence[str],
        contexts: Sequence[str] | None = None,
        top: int = 3,
        among: Sequence[Collection[str] | None] | None = None,
    ) -> list[list[Placement]]:
        """The best parents of each label; `among` gives, for each label, the only parent ids to consider."""
        ranks = []
        for row, vector in enumerate(self._embed(labels)):
            allowed = among[row] if among else None
            odds = {
                p: np.exp(20 * s)
                for p, s in zip(self.parents, self._vectors @ vector)
                if not allowed or p.id in allowed
            }
            total = sum(odds.values())
            ranks.append([Placement(p, float(odds[p] / total)) for p in sorted(odds, key=lambda p: -odds[p])[:top]])
        return ranks

    def plausibility(self, labels: Sequence[str], parent_ids: Sequence[str]) -> list[float]:
        """For each label, from 0 to 1, how well it fits under that parent. Above 0.5 is plausible."""
        columns = {parent.id: column for column, parent in enumerate(self.parents)}
        fits = self._embed(labels) @ self._vectors.T
        return [float(max(fit[columns[p]], 0) / fit.max()) for fit, p in zip(fits, parent_ids, strict=True)]
