"""Asking a language model which of the likeliest parents a label belongs under."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from graphsvc.language.placement import Placement
from graphsvc.language.vocabulary import Entry, Vocabulary
from graphsvc.llm import Model, Question, Task

_EXAMPLES_SHOWN = 3
_MOST_CONFIDENCE = 0.9


class Choice(BaseModel):
    parent: int | None = None
    confidence: float = Field(ge=0, le=1)


def _check(question: Question, answer: Choice) -> None:
    if answer.parent is not None and str(answer.parent) not in question["parents"]:
        raise ValueError(f"parent must be a number from 1 to {len(question['parents'])}, or null")


PARENT = Task("glossary/parent", Choice, _check)


def reranked(
    ranks: Sequence[list[Placement]],
    labels: Sequence[str],
    contexts: Sequence[str] | None,
    vocabulary: Vocabulary,
    model: Model,
) -> list[list[Placement]]:
    """The ranks, with the model's choice first in each doubtful one."""
    rows = [row for row, rank in enumerate(ranks) if len(rank) > 1 and model.wanted(rank[0].score, PARENT)]
    # In the vocabulary's order, so that the model's opinion is its own.
    offers = [sorted((placement.entry for placement in ranks[row]), key=lambda entry: entry.id) for row in rows]
    questions = [
        {"label": labels[row], "parents": {str(n): _described(entry, vocabulary) for n, entry in enumerate(offer, 1)}}
        | ({"context": contexts[row]} if contexts and contexts[row] else {})
        for row, offer in zip(rows, offers, strict=True)
    ]
    result = list(ranks)
    for row, offer, answer in zip(rows, offers, model.ask(PARENT, questions), strict=True):
        if answer:
            chosen = offer[answer.parent - 1] if answer.parent else None
            result[row] = _with_choice(ranks[row], chosen, min(answer.confidence, _MOST_CONFIDENCE))
    return result


def _described(entry: Entry, vocabulary: Vocabulary) -> str:
    above = vocabulary.get(entry.parent_id)
    examples = [child.label for child in vocabulary.children(entry)] or entry.alt_labels
    notes = [f"under {above.label}"] if above else []
    notes += [f"such as {'; '.join(examples[:_EXAMPLES_SHOWN])}"] if examples else []
    return entry.label + (f" [{', '.join(notes)}]" if notes else "")


def _with_choice(rank: list[Placement], chosen: Entry | None, confidence: float) -> list[Placement]:
    """The choice takes its confidence, and the local scores share the rest. With no choice they only fall."""
    scores = [(1 - confidence) * placement.score + confidence * (placement.entry is chosen) for placement in rank]
    rescored = [Placement(placement.entry, round(score, 4)) for placement, score in zip(rank, scores, strict=True)]
    return sorted(rescored, key=lambda placement: -placement.score)
