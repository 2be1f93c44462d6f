"""A model reads the sentences that the parser is unsure of. It may only point at words that are there."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from graphsvc.claims.classing import confidence
from graphsvc.language.statements import Phrase, Sentence, Statement
from graphsvc.language.statements.stance import Modality
from graphsvc.llm import Model, Question, Task


class Reading(BaseModel):
    subject: str = Field(min_length=1)
    predicate: str = Field(min_length=1)
    object: str = ""
    qualifiers: list[str] = Field(default_factory=list)
    speaker: str = ""
    polarity: Literal["affirm", "deny"]
    modality: Modality


class Readings(BaseModel):
    claims: list[Reading]


def _check(question: Question, answer: Readings) -> None:
    for claim in answer.claims:
        for part in (claim.subject, claim.predicate, *claim.qualifiers, *filter(None, (claim.object, claim.speaker))):
            if not _places(part, question["sentence"]):
                raise ValueError(f"'{part}' is not in the sentence. Copy whole words exactly, in one stretch.")


EXTRACT = Task("claims/extract", Readings, _check)


def assisted(model: Model, sentences: Sequence[Sentence], local: Sequence[list[Statement]]) -> list[list[Statement]]:
    doubtful = [
        number
        for number, (sentence, statements) in enumerate(zip(sentences, local, strict=True))
        if model.wanted(min((confidence(sentence, each)["overall"] for each in statements), default=0), EXTRACT)
    ]
    results = list(local)
    answers = model.ask(EXTRACT, [{"sentence": sentences[number].text} for number in doubtful])
    for number, answer in zip(doubtful, answers, strict=True):
        if answer and answer.claims:
            results[number] = [_statement(sentences[number], claim, local[number]) for claim in answer.claims]
    return results


def _statement(sentence: Sentence, claim: Reading, local: list[Statement]) -> Statement:
    predicate = _phrase(sentence, claim.predicate, None)
    subject, *qualifiers = (_phrase(sentence, text, predicate) for text in (claim.subject, *claim.qualifiers))
    target, speaker = (_phrase(sentence, text, predicate) if text else None for text in (claim.object, claim.speaker))
    denied, modality = claim.polarity == "deny", claim.modality
    # The model may add a denial or a hedge, but never lift one that the parser saw on the same verb.
    for seen in local:
        if seen.predicate.head in predicate.words:
            denied, speaker = denied or seen.denied, speaker or seen.speaker
            modality = seen.modality if modality == "certain" else modality
    return Statement(subject, predicate, target, tuple(qualifiers), denied, modality, speaker, "model")


def _places(part: str, sentence: str) -> list[tuple[int, int]]:
    pattern = rf"(?<!\w){re.escape(part.strip())}(?!\w)"
    return [match.span() for match in re.finditer(pattern, sentence)] if part.strip() else []


def _phrase(sentence: Sentence, text: str, near: Phrase | None) -> Phrase:
    anchor = near.head.start - sentence.start if near else 0
    start, end = (sentence.start + at for at in min(_places(text, sentence.text), key=lambda at: abs(at[0] - anchor)))
    words = [word for word in sentence.words if word.start < end and word.end > start]
    return Phrase(sentence.spell(words), tuple(words), next(word for word in words if word.head not in words))
