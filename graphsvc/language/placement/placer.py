"""Weighing all that is known of each parent into its chance. `scripts/fit_placement.py` fits the weights."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphsvc.errors import InputError
from graphsvc.language.embeddings import Embed, Vectors, embed, unit
from graphsvc.language.fitted import fitted
from graphsvc.language.normalise import label_key
from graphsvc.language.placement.bridge import Bridge, Landmarks
from graphsvc.language.placement.label_vectors import label_vectors, plain, shares
from graphsvc.language.placement.overlap import Overlap
from graphsvc.language.placement.profiles import Profiles
from graphsvc.language.vocabulary import Entry, Vocabulary

Columns = NDArray[np.intp]  # Places in `Placer.parents`.

_CHUNK = 2048
_SHORTLIST = 30
# More parents than this are as fine as the backbone's own areas, which then add nothing.
_MOST_TO_BRIDGE = 500
_KNOWN = 5  # Added to the log odds where the vocabulary has the label itself.
# "Other engineering" is near to all engineering, and is meant for what fits nowhere else.
_RESIDUAL = re.compile(r"^other |, other$|\(other\)$|\bmiscellaneous\b|not elsewhere classified|\bn\.e\.c\b", re.I)
_LAST_RESORT = 2  # Taken from the log odds of such a parent.
_VIEWS = 3  # The first features are a profile's.
# The weights without a bridge, in the order of the features, then the score of "none of these". They are not fitted:
# those fitted on the backbone did worse on every real thesaurus.
_UNBRIDGED = np.array([11.55, 2.5, 2.5, 0, 1.1, 0.55, 1.65, 0.3, 0, 7.7], np.float32)


@dataclass(frozen=True, slots=True)
class Placement:
    entry: Entry
    score: float  # The chance that this is the right parent.


class Placer:
    """Takes parents from one level of a vocabulary, or from all. No label's result depends on the other labels.

    `embed_labels`, if given, takes the place of `embed` for the labels to place, so that a cache need not keep them.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        level: int | None = None,
        embed: Embed = embed,
        embed_labels: Embed | None = None,
        landmarks: Landmarks | None = None,
    ) -> None:
        self.vocabulary = vocabulary
        self.parents = [entry for entry in vocabulary if level in (None, entry.level)]
        if not self.parents:
            levels = ", ".join(map(str, sorted({entry.level for entry in vocabulary}))) or "none"
            raise InputError(f"The vocabulary has no concept at level {level}. Its levels: {levels}.")
        self._embed = embed_labels or embed
        self._columns = {parent.id: column for column, parent in enumerate(self.parents)}
        labels = [parent.label for parent in self.parents]
        self._labels = label_vectors(labels, embed)
        above = [(vocabulary.get(parent.parent_id) or parent).label for parent in self.parents]
        self._above = label_vectors(above, embed) if above != labels else self._labels
        self._profiles = Profiles(vocabulary, embed)
        self._overlap = Overlap(self.parents)
        # Among very many names that are all in the singular, such as occupations, a plural is enough to mislead.
        plurals = sum(label.endswith("s") for label in labels)
        self._singular = len(labels) > max(_MOST_TO_BRIDGE, 10 * plurals)
        self._residual = np.array(
            [bool(_RESIDUAL.search(one.label)) and not vocabulary.children(one) for one in self.parents]
        )
        self.bridge = None
        if len(labels) <= _MOST_TO_BRIDGE:
            self._profiles.make(zip(self.parents, self._labels, strict=True))
            gists = np.array([self._profiles[parent].gist for parent in self.parents])
            self.bridge = Bridge(labels, unit(gists), self._above, landmarks or Landmarks(embed), embed)

    def rank(
        self,
        labels: Sequence[str],
        contexts: Sequence[str] | None = None,
        top: int = 3,
        among: Sequence[Collection[str] | None] | None = None,
    ) -> list[list[Placement]]:
        """The best parents of each label, the best first.

        `contexts` has a text about each label, or "". `among` has the only parent ids to consider for each, or None.
        """
        weights, none = self._weights[:-1], self._weights[-1]
        ranks = []
        for label, (columns, features) in zip(
            labels, self.shortlists(labels, weights, contexts, among, max(top, _SHORTLIST)), strict=True
        ):
            scores = weights @ features + _KNOWN * np.isin(columns, self._known_parents(label))
            scores -= _LAST_RESORT * self._residual[columns] * (not _RESIDUAL.search(label))
            chances = shares(scores, 1, none) if len(scores) else scores
            best = _best(scores, top)
            ranks.append([Placement(self.parents[columns[place]], round(float(chances[place]), 4)) for place in best])
        return ranks

    def shortlists(
        self,
        labels: Sequence[str],
        weights: Vectors,
        contexts: Sequence[str] | None = None,
        among: Sequence[Collection[str] | None] | None = None,
        count: int = _SHORTLIST,
    ) -> Iterator[tuple[Columns, Vectors]]:
        """Each label's likeliest parents, and their features, a row each. Only those parents' profiles are made."""
        for start in range(0, len(labels), _CHUNK):
            rows = range(start, min(start + _CHUNK, len(labels)))
            vectors = self._vectors([labels[row] for row in rows], [contexts[row] if contexts else "" for row in rows])
            nothing = np.zeros((len(rows), 0, len(self.parents)), np.float32)
            bridged = self.bridge.features(vectors) if self.bridge else iter(nothing)
            shortlists = []
            for row, vector, more in zip(rows, vectors, bridged, strict=True):
                likeness = [self._labels @ vector] * (_VIEWS + 1)  # A parent's label stands in for its profile.
                features = np.vstack(
                    [*likeness, self._above @ vector, self._overlap.features(labels[row]), more], dtype=np.float32
                )
                columns = self._likeliest(labels[row], weights @ features, among[row] if among else None, count)
                shortlists.append((columns, features[:, columns]))
            listed = np.unique(np.concatenate([columns for columns, _ in shortlists]))
            self._profiles.make((self.parents[column], self._labels[column]) for column in listed)
            for vector, (columns, features) in zip(vectors, shortlists, strict=True):
                for place, column in enumerate(columns):
                    features[:_VIEWS, place] = self._profiles[self.parents[column]].likeness(vector)
            yield from shortlists

    @cached_property
    def _weights(self) -> Vectors:
        described = sum(bool(one.definition or one.alt_labels or self.vocabulary.children(one)) for one in self.parents)
        kind = "described" if 3 * described >= len(self.parents) else "bare"
        return fitted("placement")[kind] if self.bridge else _UNBRIDGED

    def _vectors(self, labels: list[str], contexts: list[str]) -> Vectors:
        vectors = label_vectors([label_key(plain(one)) for one in labels] if self._singular else labels, self._embed)
        if rows := [row for row, context in enumerate(contexts) if context]:
            # One word says less than a phrase, so its context counts for more.
            weights = np.array([[2 if " " in labels[row] else 1] for row in rows], np.float32)
            vectors[rows] = unit(weights * vectors[rows] + self._embed([contexts[row] for row in rows]))
        return vectors

    def _likeliest(self, label: str, scores: Vectors, among: Collection[str] | None, count: int) -> Columns:
        scores[self._known_parents(label)] += _KNOWN
        if among is None:
            return np.sort(_best(scores, count))
        allowed = np.array(sorted({self._columns[one] for one in among if one in self._columns}), np.intp)
        return np.sort(allowed[_best(scores[allowed], count)])

    def _known_parents(self, label: str) -> list[int]:
        """Where the vocabulary itself has the label: that entry, or the nearest parent above it."""
        lines = ((entry, *self.vocabulary.ancestors(entry)) for entry in self.vocabulary.find(label))
        nearest = ([self._columns[entry.id] for entry in line if entry.id in self._columns][:1] for line in lines)
        return sorted({column for columns in nearest for column in columns})


def _best(scores: Vectors, count: int) -> Columns:
    """Ties go to the earlier id."""
    near = (
        np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        if len(scores) > count
        else np.arange(len(scores))
    )
    return near[np.argsort(-scores[near], kind="stable")[:count]]
