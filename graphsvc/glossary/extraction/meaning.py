"""How much a phrase sounds like a field, and how narrow a one, whatever page it is on."""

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


def meaning_of(phrase: Phrase) -> Meaning:
    if phrase.levels:
        return Meaning(0.97, float(min(phrase.levels) <= 1), _TOPIC_SHARE.get(phrase.levels, 0))
    return _by_embedding(phrase.name.lower().replace(" & ", " and "))


@lru_cache(MEMO_SIZE)
def _by_embedding(text: str) -> Meaning:
    from graphsvc.language.embeddings import embed

    slopes, intercepts = _classifiers()
    scores = slopes @ embed([text], threads=1)[0] + intercepts
    return Meaning(*(round(logistic(score), 3) for score in scores.tolist()))


@cache
def _classifiers() -> "tuple[Vectors, Vectors]":
    import numpy as np

    rows = np.array([shipped("phrases")[question] for question in QUESTIONS], np.float32)
    return rows[:, 1:], rows[:, 0]
