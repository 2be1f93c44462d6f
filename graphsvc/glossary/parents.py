"""Choosing each concept's parent from its pages, the backbone and its meaning, in that order."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from graphsvc.glossary.draft import LEVELS, Draft, Drafts, ancestors, general_under, survivor
from graphsvc.language.normalise import label_key
from graphsvc.language.placement import Embed, Placer
from graphsvc.language.vocabulary import Entry, Vocabulary, backbone

# Votes, where an institution has one. A parent that pages name is worth more than one that would be inferred.
USUAL_PARENT_VOTE = 0.5
OTHER_USUAL_PARENT_VOTE = 0.35
PUBLISHED_BONUS = 0.3
# Fits, from the placer.
IMPLAUSIBLE = 0.2
PLAUSIBLE = 0.5
CONVINCING = 0.6


@dataclass(frozen=True, slots=True)
class Filing:
    """How strongly the pages file a term under one parent."""

    parent: Draft
    votes: float
    institutions: int
    firm: bool  # The pages name the term as a unit.


def connect_drafts(drafts: Drafts, embed: Embed) -> None:
    """Gives a parent to each published draft, or ancestor of one, that lacks it."""
    tops = {(ancestors(drafts, draft) or [draft])[-1].id for draft in drafts.values() if draft.published}
    for level in LEVELS[1:]:
        if loose := [drafts[top] for top in sorted(tops) if drafts[top].level == level]:
            Parents(drafts, level, embed).assign(loose)


def can_be_parent(draft: Draft) -> bool:
    """A term that a gate held back may still be an ancestor, if the backbone knows it."""
    return draft.status in ("published", "latent") or (bool(draft.entry) and draft.status in ("review", "dropped"))


class Parents:
    """Places drafts of one level among `drafts`, whose shallower levels are placed already."""

    def __init__(self, drafts: Drafts, level: int, embed: Embed) -> None:
        self._drafts, self._level, self._embed = drafts, level, embed
        self._above = {d.id: d for d in drafts.values() if d.level < level and not d.general and self._rooted(d)}
        self._by_entry = {draft.entry: draft for draft in self._above.values() if draft.entry}
        self._by_name = defaultdict(list)
        for draft in drafts.values():
            if draft.candidates or draft.id in self._above:
                for name in draft.names if can_be_parent(draft) else ():
                    self._by_name[name].append(draft)

    def assign(self, drafts: Sequence[Draft]) -> None:
        filings = {draft.id: self._filings(draft) for draft in drafts}
        direct = [(d, f.parent.id) for d in drafts for f in filings[d.id] if f.parent.level == self._level - 1]
        fits = dict(zip(((d.id, parent) for d, parent in direct), self._fits(direct), strict=True))
        unplaced = []
        for draft in drafts:
            if placed := self._by_votes(draft, filings[draft.id], fits):
                self._drafts[draft.id] = placed
            else:
                unplaced.append(draft)
        if unplaced:
            self._by_meaning(unplaced, [self._scope(filings[draft.id]) for draft in unplaced])

    @cached_property
    def placer(self) -> Placer:
        children = (d for d in self._drafts.values() if d.level == self._level and d.entry)
        usual = [(child, parents[0][0].id) for child in children if (parents := self._usual_parents(child))]
        entries = [
            Entry(draft.id, draft.label.text, draft.level, parent)
            for draft, parent in [*((draft, draft.parent) for draft in self._above.values()), *usual]
        ]
        return Placer(Vocabulary(entries), self._level - 1, self._embed)

    def _rooted(self, draft: Draft) -> bool:
        return can_be_parent(draft) and (ancestors(self._drafts, draft) or [draft])[-1].level == 0

    def _fits(self, pairs: Sequence[tuple[Draft, str]]) -> list[float]:
        if not pairs:
            return []
        return self.placer.plausibility([draft.label.text for draft, _ in pairs], [parent for _, parent in pairs])

    def _filings(self, draft: Draft) -> list[Filing]:
        """Each institution's one vote is shared among the parents that its pages show."""
        shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        firm = set()
        for candidate in draft.candidates:
            if parent := self._named(candidate.parent, candidate.institution):
                weight = candidate.confidence * (1 + math.log(candidate.evidence_count)) * (1 + candidate.named_unit)
                shares[candidate.institution][parent.id] += weight
                firm |= {parent.id} if candidate.named_unit else set()
        votes = defaultdict(list)
        for own in shares.values():
            for parent_id, weight in own.items():
                votes[parent_id].append(weight / max(own.values()))
        return [Filing(self._above[p], sum(cast), len(cast), p in firm) for p, cast in sorted(votes.items())]

    def _named(self, label: str, institution: str) -> Draft | None:
        """Of several senses, the one that this institution has."""
        options = [draft for draft in self._by_name.get(label_key(label), ()) if draft.id in self._above]
        return max(options, key=lambda draft: (institution in draft.institutions, draft.evidence_count), default=None)

    def _usual_parents(self, draft: Draft) -> list[tuple[Draft, float]]:
        if not draft.entry or not (entry := backbone().get(draft.entry)):
            return []
        votes = {entry.parent_id: USUAL_PARENT_VOTE} | dict.fromkeys(entry.other_parent_ids, OTHER_USUAL_PARENT_VOTE)
        known = ((self._by_entry.get(parent or ""), vote) for parent, vote in votes.items())
        return [(p, vote + PUBLISHED_BONUS * p.published) for p, vote in known if p and p.level == self._level - 1]

    def _by_votes(self, draft: Draft, filings: list[Filing], fits: dict[tuple[str, str], float]) -> Draft | None:
        usual = {parent.id: vote for parent, vote in self._usual_parents(draft)}
        scope = self._scope(filings)
        votes = {p: vote + PUBLISHED_BONUS * self._within(self._above[p], scope) for p, vote in usual.items()}
        shown = {}
        for filing in filings:
            parent = filing.parent.id
            fit = 1.0 if parent in usual else fits.get((draft.id, parent))
            if fit is not None and (fit >= IMPLAUSIBLE or filing.firm):
                trust = max(fit, 0.9) if filing.firm else fit
                votes[parent] = votes.get(parent, 0) + filing.votes * trust
                shown[parent] = (filing, trust)
        if not votes:
            return None
        best = max(sorted(votes), key=votes.__getitem__)
        others = tuple(p for p, (_, trust) in shown.items() if p != best and trust >= PLAUSIBLE)
        if best not in shown:
            return self._placed(draft, best, 0.85, "the backbone files it there", others)
        filing, trust = shown[best]
        reason = f"the pages of {filing.institutions} institution{'s' * (filing.institutions > 1)} file it there"
        return self._placed(draft, best, 1 - (0.65 - 0.6 * trust) ** filing.institutions, reason, others)

    def _scope(self, filings: list[Filing]) -> Draft | None:
        """The deepest ancestor that the pages show when they skip a level."""
        skipping = [filing for filing in filings if filing.parent.level < self._level - 1]
        return max(skipping, key=lambda f: (f.parent.level, f.votes)).parent if skipping else None

    def _within(self, draft: Draft, scope: Draft | None) -> bool:
        return scope is not None and scope.id in (*(a.id for a in ancestors(self._drafts, draft)), *draft.cross_listed)

    def _by_meaning(self, drafts: Sequence[Draft], scopes: Sequence[Draft | None]) -> None:
        options = [draft for draft in self._above.values() if draft.level == self._level - 1]
        under = {s.id: {o.id for o in options if self._within(o, s)} for s in {s.id: s for s in scopes if s}.values()}
        labels = [draft.label.text for draft in drafts]
        anywhere = [ranked[0] for ranked in self.placer.rank(labels, top=1)]
        among = [under[scope.id] or None if scope else None for scope in scopes]
        nearby = [ranked[0].entry.id for ranked in self.placer.rank(labels, top=1, among=among)]
        fits = self.placer.plausibility(labels, nearby)
        for draft, scope, best, near, fit in zip(drafts, scopes, anywhere, nearby, fits, strict=True):
            if scope and near in under[scope.id] and fit >= CONVINCING:
                reason = f"pages file it under '{scope.label.text}', and this is the nearest in meaning there"
                placed = self._placed(draft, near, max(best.score * (best.entry.id == near), 0.7 * fit), reason)
            elif scope and best.score < CONVINCING:
                reason = f"pages file it straight under '{scope.label.text}'"
                placed = self._placed(draft, self._general(scope).id, 0.7, reason)
            else:
                placed = self._placed(draft, best.entry.id, best.score, "the nearest in meaning")
            self._drafts[draft.id] = placed

    def _general(self, scope: Draft) -> Draft:
        while scope.level < self._level - 1:
            general = general_under(scope)
            scope = survivor(self._drafts, self._drafts.setdefault(general.id, general))
        return scope

    @staticmethod
    def _placed(draft: Draft, parent: str, confidence: float, reason: str, others: tuple[str, ...] = ()) -> Draft:
        sureness = round(confidence, 2)
        return replace(draft, parent=parent, parent_confidence=sureness, parent_reason=reason, cross_listed=others)
