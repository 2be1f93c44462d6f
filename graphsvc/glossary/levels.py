"""A term's level is a vote over its evidence, with the backbone as a prior."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graphsvc.glossary.draft import LEVELS, Candidate, Draft
from graphsvc.language.normalise import label_key
from graphsvc.language.vocabulary import backbone

# An institution has one vote. One that names a unit outvotes the backbone.
NAMED_UNIT_VOTE = 2.5
BACKBONE_VOTE = 2.2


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
        usual = min(entry.level for entry in known)
        # Many departments depend on a common college, so one institution that has it as a college is enough.
        if usual == 0 and any(candidate.named_unit and candidate.level_votes[0] for candidate in candidates):
            return 0
        votes[usual] += BACKBONE_VOTE
    return votes.index(max(votes))


def settle_levels(drafts: Sequence[Draft]) -> list[Draft]:
    """Takes a term one level down where the pages as a whole do not bear out its vote."""
    levels = {name: draft.level for draft in drafts for name in draft.names}
    with_children = {label_key(candidate.parent) for draft in drafts for candidate in draft.candidates}
    settled = []
    for draft in drafts:
        named = any(candidate.named_unit for candidate in draft.candidates)
        parents = Counter(levels.get(label_key(c.parent)) for c in draft.candidates if c.parent)
        childless = with_children.isdisjoint(draft.names)
        beside_its_parent = not named and 2 * parents[draft.level] > len(draft.candidates)
        # One institution's entry in a list of subjects is more often a programme than a department.
        lone_subject = draft.level == 1 and not named and childless and not parents and len(draft.institutions) == 1
        lower = (beside_its_parent or lone_subject) and draft.level < max(LEVELS)
        settled.append(
            replace(draft, level=draft.level + 1) if lower and not backbone().find(draft.label.text) else draft
        )
    return settled
