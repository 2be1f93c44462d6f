"""How much a phrase sounds like a field, and how narrow a one, whatever page it is on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from graphsvc.glossary.extraction.lexicon import MEMO_SIZE
from graphsvc.glossary.extraction.phrase import Phrase
from graphsvc.glossary.extraction.weights import logistic, shipped

if TYPE_CHECKING:
    from graphsvc.language.embeddings import Vectors

QUESTIONS = ("field", "department", "topic")
_TOPIC_SHARE = {frozenset({3}): 1, frozenset({2, 3}): 0.55}


@dataclass(frozen=True, slots=True)
class Meaning:
    """Probabilities."""

    field: float
    department: float  # If a field: as broad as a department, or broader.
    topic: float  # If narrower than a department: narrower than a research area too.


class Meanings(dict[str, Meaning]):
    """Those of one page's likely phrases. The others are guessed, whatever this process has seen on other pages."""

    def of(self, phrase: Phrase) -> Meaning:
        return self.get(phrase.name) or guess(phrase)


_learned: dict[str, Meaning] = {}


@lru_cache(MEMO_SIZE)
def guess(phrase: Phrase) -> Meaning:
    """From the word lists alone."""
    if phrase.levels:
        return Meaning(0.97, float(min(phrase.levels) <= 1), _TOPIC_SHARE.get(phrase.levels, 0))
    field = 0.15 + 0.55 * phrase.scholarly + 0.2 * phrase.has_discipline
    return Meaning(field, 0.5 * phrase.has_discipline, 0.5)


def meanings_of(phrases: Iterable[Phrase]) -> Meanings:
    """An embedding is the dearest step of extraction, so a process makes each one once."""
    texts = {phrase.name: phrase.name.lower().replace(" & ", " and ") for phrase in phrases if not phrase.levels}
    found = {text: _learned.get(text) for text in texts.values()}
    if new := [text for text, meaning in found.items() if meaning is None]:
        if len(_learned) > MEMO_SIZE:
            _learned.clear()
        found |= (classified := dict(zip(new, _classify(new), strict=True)))
        _learned.update(classified)
    return Meanings({name: meaning for name, text in texts.items() if (meaning := found[text])})


def _classify(texts: list[str]) -> Iterator[Meaning]:
    from graphsvc.language.embeddings import embed

    slopes, intercepts = _classifiers()
    for vector in embed(texts, threads=1):
        yield Meaning(*(round(logistic(score), 3) for score in (slopes @ vector + intercepts).tolist()))


@cache
def _classifiers() -> "tuple[Vectors, Vectors]":
    import numpy as np

    rows = np.array([shipped("phrases")[question] for question in QUESTIONS], np.float32)
    return rows[:, 1:], rows[:, 0]
