"""The words that a label shares with each parent's names."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from graphsvc.language.analyser import stem, without_joining_words, words
from graphsvc.language.embeddings import Vectors
from graphsvc.language.placement.label_vectors import plain
from graphsvc.language.vocabulary import Entry

_AFTER_THE_HEAD = re.compile(r",| (?:in|of|for) ")


class Overlap:
    """A word counts for more the fewer parents have it."""

    def __init__(self, parents: Sequence[Entry]) -> None:
        self._count = len(parents)
        labels = [_stems(plain(parent.label)) for parent in parents]
        self._in_label = _index([*label, *map(" ".join, pairwise(label))] for label in labels)
        self._in_names = _index(_stems(" ".join(map(plain, parent.names))) for parent in parents)
        self._lengths = np.sqrt([sum(map(self._rarity, sorted(set(label)))) or 1 for label in labels])

    def features(self, label: str) -> Vectors:
        """Rows: how much of the parent's label is in this one; of this one in its names; a shared head; phrases."""
        of_parent, of_label, head, phrases = features = np.zeros((4, self._count), np.float32)
        own = _stems(plain(label))
        rarities = {word: self._rarity(word) for word in own}
        length = sum(rarities.values())
        for word, rarity in rarities.items():
            of_parent[self._in_label.get(word, [])] += rarity
            of_label[self._in_names.get(word, [])] += rarity / length
        of_parent /= self._lengths
        for word in _stems(_AFTER_THE_HEAD.split(plain(label))[0])[-1:]:
            head[self._in_label.get(word, [])] = self._rarity(word)
        for phrase in pairwise(own):
            phrases[self._in_label.get(" ".join(phrase), [])] = 1
        return features

    def _rarity(self, word: str) -> float:
        return math.log1p(self._count / (len(self._in_names.get(word, ())) or 1)) / math.log1p(self._count)


def _stems(label: str) -> list[str]:
    """Stop words stay, as they count in a name: first aid, land use."""
    return list(map(stem, without_joining_words(words(label))))


def _index(names: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    columns = defaultdict(list)
    for column, own in enumerate(names):
        for word in set(own):
            columns[word].append(column)
    return columns
