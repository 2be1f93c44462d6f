"""The baseline and the decisions, in order, give the glossary."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.curation.decision import Decision
from graphsvc.glossary.curation.edits import EDITS, RefusedError, cross_listings
from graphsvc.glossary.draft import Draft, Drafts, ancestors, by_id, general_under, standing, survivor
from graphsvc.glossary.parents import connect_drafts


@dataclass(frozen=True)
class Curated:
    drafts: Drafts
    problems: dict[str, str]  # By decision id: why it does not apply.

    @cached_property
    def concepts(self) -> Drafts:
        """The drafts that stand in the glossary, with only the links that hold among them."""
        return _concepts(self.drafts)


def replay(baseline: Iterable[Draft], decisions: Iterable[Decision], advisor: Advisor) -> Curated:
    drafts = by_id(baseline)
    problems = {}
    for decision in decisions:
        if decision.about == "Concept" and not decision.undone:
            try:
                drafts = applied(drafts, decision, advisor)
            except RefusedError as refusal:
                problems[decision.id] = str(refusal)
    return Curated(drafts, problems)


def applied(drafts: Drafts, decision: Decision, advisor: Advisor) -> Drafts:
    edited = dict(drafts)
    EDITS[decision.action](edited, decision)
    connect_drafts(edited, advisor)
    for general in sorted((draft for draft in edited.values() if draft.general), key=lambda draft: draft.level):
        if general.parent:
            edited[general.id] = replace(general, label=general_under(edited[general.parent]).label)
    _check(edited)
    return edited


def _check(drafts: Drafts) -> None:
    """Cypher would stop the whole build for what is one decision's fault."""
    labels = set()
    for concept in map(drafts.__getitem__, sorted(standing(drafts))):
        name = concept.label.text
        if name.lower() in labels:
            raise RefusedError(f"Two concepts would have the label '{name}'. Merge them, or rename one first.")
        labels.add(name.lower())
        above = drafts[concept.parent].level if concept.parent else -1
        if concept.level != above + 1 or concept.status in ("merged", "split", "rejected"):
            raise RefusedError(f"That would break the hierarchy at '{name}'.")


def _concepts(drafts: Drafts) -> Drafts:
    ids = standing(drafts)
    return by_id(
        replace(draft, cross_listed=tuple(cross_listings(drafts, draft)), related=_related(drafts, draft, ids))
        if draft.cross_listed or draft.related
        else draft
        for draft in map(drafts.__getitem__, ids)
    )


def _related(drafts: Drafts, draft: Draft, ids: set[str]) -> tuple[str, ...]:
    def line(of: Draft) -> set[str]:
        return {of.id, *(above.id for above in ancestors(drafts, of))}

    others = (survivor(drafts, drafts[other]) for other in draft.related)
    return tuple(sorted({o.id for o in others if o.id in ids and o.id not in line(draft) and draft.id not in line(o)}))
