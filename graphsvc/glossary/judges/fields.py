"""Is a label a field that a librarian would publish? A small network gives the chance, and a model settles doubts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from graphsvc.glossary.extraction.lexicon import is_adjective
from graphsvc.glossary.judges.compounds import ORDINAL
from graphsvc.language.analyser import is_joining_word, is_stop_word
from graphsvc.language.embeddings import Embed, Vectors
from graphsvc.language.fitted import fitted, network_chances
from graphsvc.language.normalise import label_words
from graphsvc.language.sameness.spelling import is_cut_short, respellings
from graphsvc.llm import Model, Question, Task

_LONGEST_LABEL_WORDS = 5
_ALONE = 3  # A power: one word gives the network little to go on.
_BY_LENGTH = (1, 1, 1, 1, 0.9, 0.66, 0.5)
_GARBLED = 0.5


@dataclass(frozen=True, slots=True)
class Verdict:
    passed: bool
    reason: str
    confidence: float
    better_label: str | None = None


class Judgement(BaseModel):
    passed: bool = Field(alias="pass", strict=True)
    reason: str = Field(min_length=1)
    confidence: float = Field(ge=0, le=1)


class TokenJudgement(Judgement):
    better_label: str | None = None


def _check_better_label(question: Question, answer: TokenJudgement) -> None:
    if answer.passed or not answer.better_label:
        return
    words = answer.better_label.casefold().split()
    token = question["label"].casefold()
    initials = iter(word[0] for word in words)
    related = any(word.startswith(token[:4]) for word in words) or all(letter in initials for letter in token)
    if not related or len(words) > _LONGEST_LABEL_WORDS:
        raise ValueError("better_label must be null, or a short name that completes or spells out the label")


SINGLE_TOKEN = Task("glossary/single_token", TokenJudgement, _check_better_label)
ENTAILMENT = Task("glossary/entailment", Judgement)


def soundness(labels: Sequence[str], embed: Embed) -> Vectors:
    """For English labels that the backbone lacks: the chance that each names a subject, whatever page it is on."""
    if not labels:
        return np.zeros(0, np.float32)
    chances = network_chances(label_features(labels, embed), fitted("soundness"))
    alone = np.array([" " not in label and label.islower() for label in labels])
    return np.asarray(np.where(alone, chances**_ALONE, chances) * list(map(_of_form, labels)), np.float32)


def _of_form(label: str) -> float:
    """A long phrase is mostly a project's title or a description."""
    words = label.split()
    length = sum(not is_joining_word(word) for word in words) + (len(words) > 4)
    is_a_range = len(ORDINAL.findall(label)) > 1
    lacks_its_noun = len(words) > 1 and words[-1].islower() and is_adjective(words[-1])
    is_garbled = respellings(label) or is_cut_short(words[-1]) or is_a_range or lacks_its_noun
    return _BY_LENGTH[min(length, len(_BY_LENGTH) - 1)] * (_GARBLED if is_garbled else 1)


def label_features(labels: Sequence[str], embed: Embed) -> Vectors:
    """The whole label's meaning, and that of its first and last word, which show a fragment or a clause."""
    words = [label_words(label) or [label] for label in labels]
    shapes = [
        (
            *(len(own) == size for size in (1, 2, 3)),
            min(len(own), 10) / 5,
            any(is_stop_word(word) and not is_joining_word(word) for word in own),
            "the" in own,
            sum(map(is_joining_word, own)) / 2,
            own[0].endswith("ing") and len(own) > 2,
            label[:1].isupper(),
            all(word[:1].isupper() for word in label.split()),
        )
        for label, own in zip(labels, words, strict=True)
    ]
    texts = ([label.lower() for label in labels], [own[0] for own in words], [own[-1] for own in words])
    whole, first, last = map(embed, texts)
    return np.hstack([4 * whole, 2 * first, 2 * last, shapes], dtype=np.float32)


def verify_tokens(terms: Iterable[tuple[str, int]], model: Model) -> list[Verdict | None]:
    """For each (label, level): does the one word name a field? None where the model gave no usable answer."""
    answers = model.ask(SINGLE_TOKEN, [{"label": label, "level": level} for label, level in terms])
    return [_verdict(answer, answer.better_label) if answer else None for answer in answers]


def entails(claims: Iterable[tuple[str, int, str, Sequence[str]]], model: Model) -> list[Verdict | None]:
    """For each (label, level, institution, quotes): do the quotes show that the institution works in that field?"""
    questions = [
        {"label": label, "level": level, "institution": institution, "quotes": sorted(set(quotes))}
        for label, level, institution, quotes in claims
    ]
    return [_verdict(answer) if answer else None for answer in model.ask(ENTAILMENT, questions)]


def _verdict(answer: Judgement, better_label: str | None = None) -> Verdict:
    better = "" if answer.passed else " ".join((better_label or "").split())
    return Verdict(answer.passed, answer.reason, answer.confidence, better or None)
