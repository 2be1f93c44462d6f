"""A term's level is a vote over its evidence, with the backbone as a prior."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graphsvc.glossary.draft import LEVELS, Candidate, Draft
from graphsvc.language.normalise import label_key
from graphsvc.language.vocabulary import backbone

# An institution has one vote. One that names a unit outvotes the backbone, but for the common colleges, on
# which many departments depend.
NAMED_UNIT_VOTE = 2.5
BACKBONE_VOTES = (6.0, 2.2, 2.2, 2.2)


def voted_level(label: str, candidates: Sequence[Candidate]) -> int:
    votes = [0.0 for _ in LEVELS]
    by_institution = defaultdict(list)
    for candidate in candidates:
        by_institution[candidate.institution].append(candidate)
    for own in by_institution.values():
        weight = max(c.confidence * (NAMED_UNIT_VOTE if c.named_unit else 1) for c in own)
        total = sum(sum(candidate.level_votes) for candidate in own)
        for level in LEVELS:
            votes[level] += weight * sum(candidate.level_votes[level] for candidate in own) / total
    if known := backbone().find(label):
        level = min(entry.level for entry in known)
        votes[level] += BACKBONE_VOTES[level]
    return votes.index(max(votes))


def below_their_parents(drafts: Sequence[Draft]) -> list[Draft]:
    """A term that the pages file under one of its own level goes a level down, unless its level is firm."""
    levels = {name: draft.level for draft in drafts for name in draft.names}
    lowered = []
    for draft in drafts:
        parents = Counter(levels.get(label_key(c.parent)) for c in draft.candidates if c.parent)
        firm = any(candidate.named_unit for candidate in draft.candidates) or backbone().find(draft.label.text)
        beside = 2 * parents[draft.level] > len(draft.candidates) and draft.level < max(LEVELS)
        lowered.append(replace(draft, level=draft.level + 1) if beside and not firm else draft)
    return lowered
