"""Frequency: variants of a term are pooled, and then the institutions and the evidence behind it are counted."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphsvc.glossary.draft import LEVELS, Candidate, Draft, concept_id
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.levels import settle_levels, voted_level
from graphsvc.glossary.pooling import Pools, pool_labels
from graphsvc.glossary.settings import GlossarySettings
from graphsvc.language.normalise import label_key
from graphsvc.language.vocabulary import Vocabulary, backbone
from graphsvc.llm import Model
from graphsvc.publish.scheme import Label

MIN_INSTITUTIONS = (1, 1, 2, 2)
MIN_EVIDENCE = (1, 1, 1, 3)
# A level's thresholds hold where institutions can be expected to share its terms: where several do share a good
# part, or where many each name many. Elsewhere they would all but empty the level.
SEVERAL_INSTITUTIONS = 5
GOOD_PART = 1 / 3
MANY_INSTITUTIONS = 10
MANY_TERMS = 20
# Institutions make the same mistakes, so each further one adds only this share of its confidence.
CORROBORATION = 0.3


@dataclass(frozen=True)
class Thresholds:
    institutions: tuple[int, ...]
    evidence: tuple[int, ...]


@dataclass(frozen=True)
class Pooled:
    drafts: list[Draft]  # One for each pool.
    variants: dict[str, Draft]  # By label, one for each distinct key.
    pools: Pools


def pool(candidates: Sequence[Candidate], references: Sequence[Vocabulary], model: Model | None) -> Pooled:
    by_key = defaultdict(list)
    for candidate in candidates:
        by_key[candidate.key].append(candidate)
    variants = {draft.label.text: draft for draft in (_draft(_label(own), own) for _, own in sorted(by_key.items()))}
    pools = pool_labels(
        {label: _weight(draft) for label, draft in variants.items()},
        vocabularies=[backbone(), *references],
        contexts={
            label: {*draft.institutions, *(label_key(c.parent) for c in draft.candidates if c.parent)}
            for label, draft in variants.items()
        },
        model=model,
    )
    members = defaultdict(list)
    for label, draft in variants.items():
        members[pools.canonical[label]].append(draft)
    drafts = [
        own[0] if len(own) == 1 else _draft(variants[label].label, [c for draft in own for c in draft.candidates])
        for label, own in sorted(members.items())
    ]
    return Pooled(settle_levels(drafts), variants, pools)


def thresholds_for(drafts: Sequence[Draft], settings: GlossarySettings) -> Thresholds:
    sure = [draft for draft in drafts if draft.confidence >= settings.min_confidence]
    full = [_can_be_shared([draft for draft in sure if draft.level == level]) for level in LEVELS]

    def scaled(least: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(least[level] if full[level] else 1 for level in LEVELS)

    return Thresholds(
        settings.min_institutions or scaled(MIN_INSTITUTIONS), settings.min_evidence or scaled(MIN_EVIDENCE)
    )


def frequency_finding(draft: Draft, thresholds: Thresholds) -> Finding:
    institutions, evidence = len(draft.institutions), draft.evidence_count
    least_institutions, least_evidence = thresholds.institutions[draft.level], thresholds.evidence[draft.level]
    detail = (
        f"level {draft.level}; institutions {institutions} (needs {least_institutions}); "
        f"evidence {evidence} (needs {least_evidence}); weight {institutions + 0.3 * math.log1p(evidence):.2f}"
    )
    if institutions < least_institutions:
        return Finding(draft, "frequency", False, "too few institutions", detail)
    if evidence < least_evidence:
        return Finding(draft, "frequency", False, "too little evidence", detail)
    return Finding(draft, "frequency", True, "enough support", detail)


def _can_be_shared(terms: Sequence[Draft]) -> bool:
    named = Counter(institution for term in terms for institution in term.institutions)
    shared = sum(len(term.institutions) > 1 for term in terms)
    several_do = len(named) >= SEVERAL_INSTITUTIONS and shared >= GOOD_PART * len(terms)
    return several_do or sum(count >= MANY_TERMS for count in named.values()) >= MANY_INSTITUTIONS


def _draft(label: Label, candidates: Sequence[Candidate]) -> Draft:
    surest: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        surest[candidate.institution] = max(surest[candidate.institution], candidate.confidence)
    best, *others = sorted(surest.values(), reverse=True)
    doubt = (1 - best) * math.prod(1 - CORROBORATION * confidence for confidence in others)
    level = voted_level(label.text, candidates)
    return Draft(concept_id(label.text), label, level, candidates=tuple(candidates), confidence=round(1 - doubt, 3))


def _label(candidates: Sequence[Candidate]) -> Label:
    """The backbone's spelling, else the commonest."""
    if usual := _usual_label(candidates[0].label.text):
        return Label(usual)
    counts = Counter(candidate.label for candidate in candidates)
    return min(counts, key=lambda label: (label.language != "en", -counts[label], label.text, label.language))


def _weight(draft: Draft) -> int:
    """The backbone's name for a concept leads its pool, so that its IRI does not move as pages come and go."""
    return 10**6 * bool(_usual_label(draft.label.text)) + len(draft.institutions)


def _usual_label(label: str) -> str | None:
    return next((entry.label for entry in backbone().find(label) if label_key(entry.label) == label_key(label)), None)
