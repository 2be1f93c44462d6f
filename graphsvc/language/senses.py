"""Whether a label means one thing under all its parents, or several."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from graphsvc.language.embeddings import Vectors
from graphsvc.language.normalise import label_key, label_words, word_pairs
from graphsvc.language.placement.disciplines import Disciplines
from graphsvc.language.placement.meaning import Embed, label_vectors, plain, shares, unit
from graphsvc.language.vocabulary import backbone
from graphsvc.system.resources import word_lines

Listing = Mapping[str, Sequence[Sequence[str]]]  # By label key: the usual departments of each sense.


@dataclass(frozen=True, slots=True)
class Use:
    """One parent under which pages file a label."""

    parent: str
    ancestors: tuple[str, ...] = ()
    siblings: tuple[str, ...] = ()  # The terms listed beside the label.


@dataclass(frozen=True, slots=True)
class Sense:
    parents: tuple[str, ...]
    qualifier: str = ""  # Empty for a label's only sense.
    gloss: str | None = None
    confidence: float = 1.0  # That the label's uses are rightly grouped.


@dataclass(frozen=True, slots=True)
class _Reading:
    use: Use
    discipline: Vectors
    parent: Vectors
    phrase: Vectors  # Of the parent and the label together: the label's sense there.
    fits: Vectors  # To each listed sense.


@cache
def listed_senses() -> Listing:
    pairs = word_pairs("placement/polysemous").items()
    return {label_key(label): [sense.split(", ") for sense in senses.split(" | ")] for label, senses in pairs}


class SenseFinder:
    """Weighs how prone a label is to several senses against how far apart its parents are."""

    def __init__(self, embed: Embed, listing: Listing | None = None) -> None:
        self._embed = embed
        self._listing = listed_senses() if listing is None else listing
        self._disciplines = Disciplines(embed)

    def read_ahead(self, uses: Mapping[str, Sequence[Use]]) -> None:
        """One large call fills the embedding's cache several times faster than many small ones."""
        every = [(label, use) for label, own in uses.items() for use in own]
        self._disciplines.of([name for _, use in every for name in (use.parent, *use.ancestors, *use.siblings)])
        self._embed([_phrase(label, use) for label, use in every])

    def senses(self, label: str, uses: Sequence[Use]) -> list[Sense]:
        """`uses` has each parent once."""
        # A college of arts and sciences houses every sense, so it cannot show one.
        telling = [use for use in uses if not _houses_everything(use.parent)]
        if len(telling) < 2:
            return [Sense(tuple(use.parent for use in uses))]
        readings = self._readings(label, telling)
        odds = np.zeros((len(readings), len(readings)))
        prior = self._prior(label)
        for one, other in combinations(range(len(readings)), 2):
            odds[one, other] = odds[other, one] = prior + _evidence(readings[one], readings[other])
        clusters, margin = _clusters(odds)
        groups = [[telling[place] for place in cluster] for cluster in clusters]
        max(groups, key=len).extend(use for use in uses if use not in telling)
        return self.named(label, groups, round(1 / (1 + math.exp(-margin)), 2))

    def named(self, label: str, groups: Sequence[Sequence[Use]], confidence: float) -> list[Sense]:
        """A sense for each group, in order. A qualifier is a department, which outlasts any one parent."""
        parents = [tuple(sorted(use.parent for use in group)) for group in groups]
        if len(groups) == 1:
            return [Sense(parents[0], confidence=confidence)]
        names = [self._qualifier(label, group) for group in groups]
        if len(set(names)) < len(names):
            taken = [name for name in names if names.count(name) == 1]
            names = [name if name in taken else own[0] for name, own in zip(names, parents, strict=True)]
        if len(set(map(label_key, names))) < len(names):
            names = [own[0] for own in parents]
        return [Sense(own, name, confidence=confidence) for own, name in zip(parents, names, strict=True)]

    def _qualifier(self, label: str, uses: Sequence[Use]) -> str:
        telling = [use for use in uses if not _houses_everything(use.parent)] or uses
        discipline = unit(np.sum([self._discipline(use) for use in telling], axis=0))
        fits = self._fits(label, discipline)
        if fits.max(initial=0) > 0.3:
            return self._listing[label_key(label)][int(fits.argmax())][0]
        return self._disciplines.department(discipline)

    def _readings(self, label: str, uses: Sequence[Use]) -> list[_Reading]:
        parents = label_vectors([use.parent for use in uses], self._embed)
        phrases = self._embed([_phrase(label, use) for use in uses])
        disciplines = [self._discipline(use) for use in uses]
        return [
            _Reading(use, discipline, parent, phrase, self._fits(label, discipline))
            for use, discipline, parent, phrase in zip(uses, disciplines, parents, phrases, strict=True)
        ]

    def _discipline(self, use: Use) -> Vectors:
        total = self._disciplines.of([use.parent])[0]
        for context in (use.ancestors, use.siblings):
            if telling := sorted(label for label in context if not _houses_everything(label)):
                total = total + 0.6 * self._disciplines.of(telling).mean(axis=0)
        return unit(total)

    def _fits(self, label: str, discipline: Vectors) -> Vectors:
        senses = self._listing.get(label_key(label), ())
        return np.array([(self._disciplines.of(names) @ discipline).max() for names in senses], np.float32)

    def _prior(self, label: str) -> float:
        """Log odds of several senses, from the label alone. Short everyday words have them; long names do not."""
        key, words = label_key(label), label_words(label)
        if key in self._listing:
            return 0.5
        if key in _themes() or any(entry.id == entry.label for entry in backbone().find(label)):
            return -7.0
        if len(words) > 1:
            return -2.0 * len(words)
        if any(re.search(coinage, key) for coinage in word_lines("placement/coinages")):
            return -4.5
        # A word that all but names a field (mitochondria, composites) is a term of art.
        return 4 * (0.55 - self._disciplines.nearness(label))


def _phrase(label: str, use: Use) -> str:
    return f"{plain(use.parent)} {plain(label)}"


def _evidence(one: _Reading, other: _Reading) -> float:
    """Log odds that two uses differ in sense."""
    likeness = 8 * one.phrase @ other.phrase + 5 * one.parent @ other.parent + 1.5 * one.discipline @ other.discipline
    odds = 7 - float(likeness)
    if len(one.fits):
        # A parent between two listed senses agrees in part with both, so it does not become a sense of its own.
        agreement = float(np.sqrt(shares(one.fits, sharpness=10) * shares(other.fits, sharpness=10)).sum())
        fit = max(float(min(one.fits.max(), other.fits.max())), 0)
        odds += 4 * fit * (1 - agreement) - 5.5 * agreement
    if one.use.parent in other.use.ancestors or other.use.parent in one.use.ancestors:
        odds -= 4
    elif any(not _is_college(above) for above in set(one.use.ancestors) & set(other.use.ancestors)):
        odds -= 1.5
    shared = {label_key(sibling) for sibling in one.use.siblings} & set(map(label_key, other.use.siblings))
    return odds - min(len(shared), 3)


def _clusters(odds: np.ndarray) -> tuple[list[list[int]], float]:
    """Joins the two groups likeliest to share a sense until none do. Also gives the narrowest decision's margin."""
    groups = [[place] for place in range(len(odds))]
    margin = math.inf
    between = odds + np.diag(np.full(len(odds), np.inf))
    for _ in range(len(odds) - 1):
        one, other = divmod(int(between.argmin()), len(odds))
        margin = min(margin, abs(between[one, other]))
        if between[one, other] > 0:
            break
        sizes = [len(groups[one]), len(groups[other])]
        between[one] = between[:, one] = np.average(between[[one, other]], axis=0, weights=sizes)
        between[other] = between[:, other] = np.inf
        groups[one], groups[other] = groups[one] + groups[other], []
    return [group for group in groups if group], margin


def _is_college(parent: str) -> bool:
    return any(entry.level == 0 for entry in backbone().find(parent))


def _houses_everything(parent: str) -> bool:
    return any(entry.level == 0 and not backbone().children(entry) for entry in backbone().find(parent))


@cache
def _themes() -> frozenset[str]:
    return frozenset(map(label_key, word_lines("placement/themes")))
