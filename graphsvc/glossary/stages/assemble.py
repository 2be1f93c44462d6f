"""Assemble: every concept gets one parent, one level up, and missing ancestors come from the backbone."""

from collections.abc import Sequence
from dataclasses import replace

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.draft import LEVELS, Draft, Drafts, ancestors, by_id, concept_id, standing
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.matching import match_concepts
from graphsvc.glossary.parents import Parents, can_be_parent
from graphsvc.glossary.related import related_pairs
from graphsvc.glossary.stages.validate import FORBIDDEN
from graphsvc.language.normalise import label_key
from graphsvc.language.placement import Embed
from graphsvc.language.vocabulary import Entry, Vocabulary, backbone
from graphsvc.publish.scheme import Label

MIN_PARENT_CHANCE = 0.3


def assemble(drafts: Drafts, references: Sequence[Vocabulary], advisor: Advisor) -> tuple[Drafts, list[Finding]]:
    """The placed drafts, and a finding for each that has no likely parent and so awaits review."""
    tree = _with_backbone(drafts)
    findings = []
    for level in LEVELS[1:]:
        Parents(tree, level, advisor).assign([d for d in tree.values() if d.level == level and can_be_parent(d)])
        # A department is published under its best guess, since all that stands under it depends on it.
        for draft in [d for d in tree.values() if d.published and d.level == level and level > 1]:
            if draft.parent and draft.parent_confidence < MIN_PARENT_CHANCE:
                tree[draft.id] = replace(draft, status="review", reason="no likely parent")
                guess = (
                    f"'{tree[draft.parent].label.text}' has {draft.parent_confidence:.2f} (needs {MIN_PARENT_CHANCE})"
                )
                findings.append(Finding(draft, "parent", False, "no likely parent", guess))
    _relate(tree, advisor.embed)
    for reference in references:
        _match(tree, reference, advisor.embed)
    return by_id(tree.values()), findings


def _relate(tree: Drafts, embed: Embed) -> None:
    placed = {
        draft.id: (draft.label.text, tuple(above.id for above in reversed(ancestors(tree, draft))))
        for draft in map(tree.__getitem__, standing(tree))
        if not draft.general
    }
    for one, other in related_pairs(placed, embed):
        tree[one] = replace(tree[one], related=(*tree[one].related, other))


def _match(tree: Drafts, reference: Vocabulary, embed: Embed) -> None:
    """Terms that are held back are matched too, in case a curator accepts them, but they claim no concept's match."""
    ids = standing(tree)
    claimed = _add_matches(tree, [d for d in tree.values() if d.id in ids and not d.general], reference, embed, set())
    held = [draft for draft in tree.values() if draft.id not in ids and draft.status in ("review", "dropped")]
    _add_matches(tree, held, reference, embed, claimed)


def _add_matches(
    tree: Drafts, concepts: Sequence[Draft], reference: Vocabulary, embed: Embed, claimed: set[str]
) -> set[str]:
    labels = {draft.id: [label.text for label in (draft.label, *draft.alt_labels)] for draft in concepts}
    above = {draft.id: [ancestor.label.text for ancestor in ancestors(tree, draft)] for draft in concepts}
    found = match_concepts(labels, reference, above, embed)
    for key, matches in found.items():
        tree[key] = replace(tree[key], matches=(*tree[key].matches, *(m for m in matches if m.iri not in claimed)))
    return {match.iri for matches in found.values() for match in matches if match.relation == "exact"}


def _with_backbone(drafts: Drafts) -> Drafts:
    """Marks the drafts that the backbone knows, and adds its other entries as latent ones."""
    tree = dict(drafts)
    named: set[str] = set()
    taken: set[str] = set()
    for draft in sorted(drafts.values(), key=lambda draft: (not draft.published, -draft.evidence_count)):
        entries = backbone().find(draft.term or draft.label.text)
        named.update(entry.id for entry in entries)
        # Which of a label's senses a page means is for the parents to tell.
        usable = len(entries) == 1 and not draft.term and draft.status not in ("merged", "split")
        if usable and draft.reason != FORBIDDEN and entries[0].id not in taken:
            taken.add(entries[0].id)
            tree[draft.id] = replace(draft, entry=entries[0].id)
    for entry in backbone():
        if entry.id not in named and entry.level < max(LEVELS):
            latent = _latent(entry)
            tree.setdefault(latent.id, latent)
    return by_id(tree.values())


def _latent(entry: Entry) -> Draft:
    """The backbone's id is the label, with a qualifier where it has several senses."""
    term = entry.label if label_key(entry.id) != label_key(entry.label) else ""
    return Draft(concept_id(entry.id), Label(entry.id), entry.level, "latent", term=term, entry=entry.id)
