"""Asking a language model whether doubtful pairs of labels name one concept."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace

from pydantic import BaseModel, Field

from graphsvc.language.sameness.forms import MERGE_CONFIDENCE, Link
from graphsvc.language.sameness.grouping import Grouping
from graphsvc.language.sameness.synonyms import ACRONYM, SYNONYM, TRANSLATION
from graphsvc.llm import Model, Question, Task

_CONTEXTS_SHOWN = 5
_MOST_CONFIDENCE = 0.9


class Sameness(BaseModel):
    same: bool
    confidence: float = Field(ge=0, le=1)


SAME = Task("glossary/same", Sameness)


def confirmed(
    grouping: Grouping,
    regroup: Callable[[Sequence[tuple[str, str]]], Grouping],
    labels: Mapping[str, str],
    contexts: Mapping[str, Set[str]],
    model: Model,
) -> Grouping:
    """The grouping with the model's firm answers. `regroup` groups afresh, keeping some pairs of keys apart.

    The model sees no pair that is refused, and cannot undo what a vocabulary states.
    """
    merges = [link for link in grouping.clusters.links() if link.rule not in (SYNONYM, TRANSLATION)]
    links = [link for link in grouping.doubts() + merges if model.wanted(link.confidence, SAME)]
    answers = model.ask(SAME, [_question(link, labels, contexts) for link in links])
    firm = [
        (link, answer)
        for link, answer in zip(links, answers, strict=True)
        if answer and answer.confidence >= MERGE_CONFIDENCE
    ]
    if vetoed := [(link.key, link.other) for link, answer in firm if not answer.same]:
        grouping = regroup(vetoed)
    # Each cluster takes one merge from the model: its word for A with B, and B with C, says nothing of A with C.
    grown: set[str] = set()
    for link, answer in sorted(firm, key=lambda pair: -pair[1].confidence):
        approved = replace(link, confidence=min(answer.confidence, _MOST_CONFIDENCE), by_model=True)
        if answer.same and grown.isdisjoint((link.key, link.other)) and grouping.accept(approved):
            grown.update(grouping.clusters.members(link.key))
    return grouping


def _question(link: Link, labels: Mapping[str, str], contexts: Mapping[str, Set[str]]) -> Question:
    question: dict[str, object] = {"a": labels[link.key], "b": labels[link.other]}
    if link.rule == ACRONYM and contexts.get(link.key):
        question["a_found_under"] = sorted(contexts[link.key])[:_CONTEXTS_SHOWN]
    return question
