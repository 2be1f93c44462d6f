"""Splitting labels into senses, with a language model for the doubtful ones and for glosses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from graphsvc.language.embeddings import embed
from graphsvc.language.placement import Embed
from graphsvc.language.senses import Sense, SenseFinder, Use
from graphsvc.llm import Model, Question, Task

__all__ = ["SENSES", "Sense", "Use", "split_senses"]

_MODEL_CONFIDENCE = 0.9


class Meaning(BaseModel):
    uses: list[int] = Field(min_length=1)
    gloss: str = Field(min_length=1, max_length=200)


class Meanings(BaseModel):
    ambiguous: bool
    senses: list[Meaning] = Field(min_length=1)


def _check(question: Question, answer: Meanings) -> None:
    offered = [use["id"] for use in question["uses"]]
    if sorted(number for sense in answer.senses for number in sense.uses) != offered:
        raise ValueError(f"each of the use ids {offered} must be in exactly one sense")
    if answer.ambiguous != (len(answer.senses) > 1):
        raise ValueError("ambiguous must be true exactly when there are several senses")


SENSES = Task("glossary/senses", Meanings, _check)


def split_senses(
    uses: Mapping[str, Sequence[Use]], *, model: Model | None = None, embed: Embed = embed
) -> dict[str, list[Sense]]:
    """Each label's senses. One sense means that the label is cross-listed, and stays whole."""
    if not uses:
        return {}
    finder = SenseFinder(embed)
    distinct = {label: _one_a_parent(own) for label, own in uses.items()}
    finder.read_ahead(distinct)
    senses = {label: finder.senses(label, own) for label, own in distinct.items()}
    if model:
        # A split is always put to the model, for its glosses.
        certainty = {label: own[0].confidence if len(own) == 1 else 0 for label, own in senses.items()}
        asked = [
            label for label in sorted(senses) if len(distinct[label]) > 1 and model.wanted(certainty[label], SENSES)
        ]
        answers = model.ask(SENSES, [_question(label, distinct[label]) for label in asked])
        for label, answer in zip(asked, answers, strict=True):
            if answer:
                groups = [[distinct[label][number - 1] for number in sense.uses] for sense in answer.senses]
                named = zip(finder.named(label, groups, _MODEL_CONFIDENCE), answer.senses, strict=True)
                senses[label] = [replace(sense, gloss=meaning.gloss) for sense, meaning in named]
    return {label: sorted(own, key=lambda sense: sense.qualifier) for label, own in senses.items()}


def _one_a_parent(uses: Sequence[Use]) -> list[Use]:
    ancestors: dict[str, set[str]] = defaultdict(set)
    siblings: dict[str, set[str]] = defaultdict(set)
    for use in uses:
        ancestors[use.parent].update(use.ancestors)
        siblings[use.parent].update(use.siblings)
    return [Use(p, tuple(sorted(ancestors[p])), tuple(sorted(siblings[p]))) for p in sorted(ancestors)]


def _question(label: str, uses: Sequence[Use]) -> Question:
    described = [
        {"id": number, "parent": use.parent, "above": list(use.ancestors), "beside": list(use.siblings)}
        for number, use in enumerate(uses, 1)
    ]
    return {"label": label, "uses": described}
