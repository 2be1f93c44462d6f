"""A model's verdict on one-word labels, and on whether the evidence supports a label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from graphsvc.llm import Model, Question, Task

_LONGEST_LABEL_WORDS = 5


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
