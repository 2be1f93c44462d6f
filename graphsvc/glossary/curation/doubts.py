"""The cases that await a curator, most consequential first."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from graphsvc.glossary.curation.decision import Decision
from graphsvc.glossary.curation.replay import Curated
from graphsvc.glossary.draft import Draft, Drafts, Proposal, ancestors, survivor
from graphsvc.glossary.stages.validate import DOUBTFUL
from graphsvc.publish.scheme import LEVEL_NAMES, Doubt

SURE = 0.6
Case = tuple[Literal["field", "parent", "merge", "sense"], Draft, Draft | None, float, str]


def open_doubts(curated: Curated, proposals: Iterable[Proposal], decisions: Iterable[Decision]) -> list[Doubt]:
    """A case weighs more the more institutions, evidence and descendants it has, and the higher it stands."""
    concepts = curated.concepts
    descendants = Counter(above.id for concept in concepts.values() for above in ancestors(concepts, concept))
    apart = {frozenset((d.subject, d.other)) for d in decisions if d.action == "split" and not d.undone}
    doubts = []
    for kind, draft, other, confidence, question in (*_cases(curated), *_merges(curated, proposals, apart)):
        reach = len(draft.institutions) + math.log1p(draft.evidence_count) + descendants[draft.id] + (3 - draft.level)
        # An unpublished term matters as far as it may be right, a published choice as far as it may be wrong.
        stake = confidence if kind in ("field", "merge") else 1 - confidence
        quote = next((f"{quote.text} ({quote.page})" for quote in draft.quotes(1)), "")
        others = (other.id, other.label.text) if other else ("", "")
        weight = round(reach * stake, 2)
        doubts.append(Doubt(draft.id, kind, draft.label.text, question, *others, confidence, weight, quote))
    return sorted(doubts, key=lambda doubt: (-doubt.weight, doubt.label, doubt.kind, doubt.other_label))


def _cases(curated: Curated) -> Iterator[Case]:
    concepts = curated.concepts
    for draft in curated.drafts.values():
        name = draft.label.text
        if draft.id not in concepts:
            if draft.status == "review" and draft.reason != DOUBTFUL and draft.parent:
                yield _parent_case(draft, curated.drafts[draft.parent])
            elif draft.status == "review":
                yield "field", draft, None, draft.confidence, f"Is '{name}' a {LEVEL_NAMES[draft.level]}?"
        elif draft.sense_confidence < SURE and (twin := _other_sense(concepts, draft)):
            yield "sense", draft, twin, draft.sense_confidence, f"Does '{name}' differ from '{twin.label.text}'?"
        elif draft.parent and draft.parent_confidence < SURE:
            yield _parent_case(draft, concepts[draft.parent])


def _parent_case(draft: Draft, parent: Draft) -> Case:
    question = f"Does '{draft.label.text}' belong under '{parent.label.text}'?"
    return "parent", draft, parent, draft.parent_confidence, question


def _other_sense(concepts: Drafts, sense: Draft) -> Draft | None:
    others = (c for c in concepts.values() if c.split_from == sense.split_from and c.id != sense.id)
    return max(others, key=lambda other: other.evidence_count, default=None)


def _merges(curated: Curated, proposals: Iterable[Proposal], apart: set[frozenset[str]]) -> Iterator[Case]:
    drafts = curated.drafts
    for proposal in proposals:
        first, second = (survivor(drafts, drafts[side]) for side in (proposal.first, proposal.second))
        pair = frozenset((first.id, second.id))
        if len(pair) == 2 and pair not in apart and pair <= curated.concepts.keys():
            question = f"Is '{first.label.text}' the same as '{second.label.text}'?"
            yield "merge", first, second, proposal.confidence, question
