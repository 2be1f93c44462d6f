"""Choosing each concept's parent from its pages, the backbone and its meaning, in that order."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.draft import LEVELS, Candidate, Draft, Drafts, ancestors, general_under
from graphsvc.language.normalise import label_key
from graphsvc.language.placement import Placement
from graphsvc.language.vocabulary import backbone

# Votes, where an institution has one. A parent that pages name is worth more than one that would be inferred.
USUAL_PARENT_VOTE = 0.5
OTHER_USUAL_PARENT_VOTE = 0.35
PUBLISHED_BONUS = 0.3
SILENT_VOTE = 0.2  # An institution that shows no parent most likely has the usual one.
# How well a parent that pages show fits the term.
IMPLAUSIBLE = 0.2
PLAUSIBLE = 0.5
UNJUDGED = 0.7
# Chances of a parent that is chosen by meaning, inside and outside the ancestor that pages show.
SCOPE_ODDS = 5
FITTING = 0.45
CONVINCING = 0.6


@dataclass(frozen=True, slots=True)
class Filing:
    """How strongly the pages file a term under one parent."""

    parent: Draft
    votes: float
    institutions: int
    firm: bool  # The pages name the term as a unit.


def connect_drafts(drafts: Drafts, advisor: Advisor) -> None:
    """Gives a parent to each published draft, or ancestor of one, that lacks it."""
    tops = {_top(drafts, draft).id for draft in drafts.values() if draft.published}
    for level in LEVELS[1:]:
        if loose := [drafts[top] for top in sorted(tops) if drafts[top].level == level]:
            Parents(drafts, level, advisor).assign(loose)


def can_be_parent(draft: Draft) -> bool:
    """A term that a gate held back may still be an ancestor, if the backbone knows it."""
    return draft.status in ("published", "latent") or (bool(draft.entry) and draft.status in ("review", "dropped"))


def _top(drafts: Drafts, draft: Draft) -> Draft:
    return (ancestors(drafts, draft) or [draft])[-1]


class Parents:
    """Places drafts of one level among `drafts`, whose shallower levels are placed already."""

    def __init__(self, drafts: Drafts, level: int, advisor: Advisor) -> None:
        self._drafts, self._level, self._advisor = drafts, level, advisor
        self._above = {d.id: d for d in drafts.values() if d.level < level and not d.general and self._rooted(d)}
        self._by_entry = {draft.entry: draft for draft in self._above.values() if draft.entry}
        filed = sorted(
            (c for draft in drafts.values() for c in draft.candidates if c.parent), key=lambda c: c.confidence
        )
        self._page_parents = {(candidate.institution, candidate.key): candidate.parent for candidate in filed}
        self._by_name = defaultdict(list)
        for draft in self._above.values():
            for name in draft.names:
                self._by_name[name].append(draft)

    def assign(self, drafts: Sequence[Draft]) -> None:
        filings = {draft.id: self._filings(draft) for draft in drafts}
        fits = self._fits([(d, f.parent) for d in drafts for f in filings[d.id] if f.parent.level == self._level - 1])
        unplaced = []
        for draft in drafts:
            if placed := self._by_votes(draft, filings[draft.id], fits):
                self._drafts[draft.id] = placed
            else:
                unplaced.append(draft)
        if unplaced:
            self._by_meaning(unplaced, [self._scope(filings[draft.id]) for draft in unplaced])

    def _rooted(self, draft: Draft) -> bool:
        return can_be_parent(draft) and _top(self._drafts, draft).level == 0

    def _fits(self, pairs: Sequence[tuple[Draft, Draft]]) -> dict[tuple[str, str], float]:
        """The embeddings know English only, so in other languages the pages are taken at their word."""
        judged = [pair for pair in pairs if all(draft.entry or draft.label.language == "en" for draft in pair)]
        scores = self._advisor.fits([(draft.label.text, parent.label.text) for draft, parent in judged])
        fits = {(draft.id, parent.id): fit for (draft, parent), fit in zip(judged, scores, strict=True)}
        return {(draft.id, parent.id): fits.get((draft.id, parent.id), UNJUDGED) for draft, parent in pairs}

    def _filings(self, draft: Draft) -> list[Filing]:
        """An institution gives one vote to the parent that its pages show most, and less to the others."""
        shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        firm = set()
        for candidate in draft.candidates:
            if parent := self._named(candidate.parent, candidate.institution) or self._over(candidate):
                weight = candidate.confidence * (1 + math.log(candidate.evidence_count)) * (1 + candidate.named_unit)
                shares[candidate.institution][parent.id] += weight
                firm |= {parent.id} if candidate.named_unit and not candidate.in_passing else set()
        votes = defaultdict(list)
        for own in shares.values():
            for parent_id, weight in own.items():
                votes[parent_id].append(weight / max(own.values()))
        return [Filing(self._above[p], sum(cast), len(cast), p in firm) for p, cast in sorted(votes.items())]

    def _named(self, label: str, institution: str) -> Draft | None:
        """Of several senses, the one that this institution has."""
        options = self._by_name.get(label_key(label), ())
        return max(options, key=lambda draft: (institution in draft.institutions, draft.evidence_count), default=None)

    def _over(self, candidate: Candidate) -> Draft | None:
        """Where a page's parent is of the term's own level, or was held back, the parent that it has there."""
        outer = self._page_parents.get((candidate.institution, label_key(candidate.parent)))
        return self._named(outer, candidate.institution) if outer else None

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
        if usual:
            silent = {c.institution for c in draft.candidates} - {c.institution for c in draft.candidates if c.parent}
            votes[next(iter(usual))] += SILENT_VOTE * len(silent)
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
        contexts = [scope.label.text if scope else "" for scope in scopes]
        ranks = self._advisor.parents([draft.label.text for draft in drafts], contexts, self._level - 1)
        for draft, scope, rank in zip(drafts, scopes, ranks, strict=True):
            parent, chance = self._likeliest(rank, scope)
            inside = parent is not None and self._within(parent, scope)
            if parent and (scope is None or chance >= (FITTING if inside else CONVINCING)):
                where = f" under '{scope.label.text}', where pages file it" if scope and inside else ""
                self._drafts[draft.id] = self._placed(draft, parent.id, chance, f"the nearest in meaning{where}")
            elif scope:
                reason = f"pages file it straight under '{scope.label.text}'"
                self._drafts[draft.id] = self._placed(draft, self._general(scope).id, 0.7, reason)
            else:
                college = min(d.id for d in self._above.values() if d.level == 0)
                self._drafts[draft.id] = self._placed(draft, self._general(self._above[college]).id, 0, "nothing fits")

    def _likeliest(self, rank: list[Placement], scope: Draft | None) -> tuple[Draft | None, float]:
        """The ancestor that the pages show multiplies the odds of the parents within it."""
        options = [(self._by_entry.get(placement.entry.id), placement.score) for placement in rank]
        usable = [(parent, score) for parent, score in options if parent and parent.level == self._level - 1]
        odds = [(parent, score * (SCOPE_ODDS if self._within(parent, scope) else 1)) for parent, score in usable]
        total = 1 + sum(weight for _, weight in odds) - sum(score for _, score in usable)
        parent, weight = max(odds, key=lambda option: option[1], default=(None, 0))
        return parent, weight / total

    def _general(self, scope: Draft) -> Draft:
        while scope.level < self._level - 1:
            scope = general_under(scope)
            self._drafts[scope.id] = scope
        return scope

    @staticmethod
    def _placed(draft: Draft, parent: str, confidence: float, reason: str, others: tuple[str, ...] = ()) -> Draft:
        sureness = round(confidence, 2)
        return replace(draft, parent=parent, parent_confidence=sureness, parent_reason=reason, cross_listed=others)
