"""Disambiguate: a label that pages file under unrelated parents becomes one concept for each sense."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.draft import Candidate, Draft, Drafts, sense_of, shared_out
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.levels import voted_level
from graphsvc.glossary.senses import Sense, Use
from graphsvc.language.normalise import label_key

SIBLINGS = 12


class Disambiguator:
    """Remembers what it has examined, so that a later pass looks only at terms whose parents have changed."""

    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor
        self._examined: dict[str, list[Use]] = {}

    def split(self, drafts: Drafts) -> list[Finding]:
        """Puts the senses into `drafts`. Gives a finding for each label with several parents."""
        published = [draft for draft in drafts.values() if draft.published]
        named = {name: draft for draft in sorted(published, key=lambda d: d.evidence_count) for name in draft.names}
        filed = {d.label.text: (d, _by_parent(d, named)) for d in published if d.level > 0 and not d.term}
        uses = {
            label: [_use(named[key], own, named) for key, own in by_parent.items()]
            for label, (_, by_parent) in filed.items()
            if len(by_parent) > 1
        }
        uses = {label: found for label, found in uses.items() if self._examined.get(label) != found}
        self._examined |= uses
        findings = []
        for label, senses in self._advisor.senses(uses).items():
            draft, by_parent = filed[label]
            parents = ", ".join(use.parent for use in uses[label])
            if len(senses) > 1:
                _add_senses(drafts, draft, senses, by_parent)
            outcome = "split into senses" if len(senses) > 1 else "one sense"
            findings.append(Finding(draft, "senses", True, outcome, f"filed under {parents}"))
        return findings


def _by_parent(draft: Draft, named: Mapping[str, Draft]) -> dict[str, list[Candidate]]:
    filed = defaultdict(list)
    for candidate in draft.candidates:
        parent = named.get(label_key(candidate.parent))
        # A department's name has its usual sense in whatever college it stands, so it is its own context.
        if candidate.named_unit or (parent and parent.level == 0 and candidate.level_votes[1]):
            filed[draft.key].append(candidate)
        elif parent and parent.id != draft.id:
            filed[parent.key].append(candidate)
    return dict(sorted(filed.items()))


def _use(parent: Draft, candidates: list[Candidate], named: Mapping[str, Draft]) -> Use:
    above = Counter(c.parent for c in parent.candidates if label_key(c.parent) in named).most_common(1)
    siblings = sorted({sibling for candidate in candidates for sibling in candidate.siblings})
    return Use(parent.term or parent.label.text, tuple(label for label, _ in above), tuple(siblings[:SIBLINGS]))


def _add_senses(drafts: Drafts, draft: Draft, senses: list[Sense], by_parent: Mapping[str, list[Candidate]]) -> None:
    shares = [[c for parent in sense.parents for c in by_parent[label_key(parent)]] for sense in senses]
    drafts[draft.id] = replace(draft, status="split", reason="its parents show several senses")
    for sense, own in zip(senses, shared_out(draft.candidates, shares), strict=True):
        part = sense_of(draft, sense.qualifier, own)
        # A page may write the qualifier itself.
        own += drafts[part.id].candidates if part.id in drafts else ()
        drafts[part.id] = replace(
            part,
            candidates=tuple(own),
            level=voted_level("", own),
            reason=sense.gloss or "",
            sense_confidence=round(sense.confidence, 2),
        )
