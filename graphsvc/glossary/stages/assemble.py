"""Assemble: each sense becomes a concept with one parent. Missing ancestors come from the backbone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graphsvc.glossary.hierarchy import Hierarchy
from graphsvc.glossary.judges.matches import with_reference
from graphsvc.glossary.judges.parents import likely_parents
from graphsvc.glossary.judges.related import related_pairs
from graphsvc.glossary.judges.successors import add_deprecated, lasting_label
from graphsvc.glossary.judges.top import regraft
from graphsvc.glossary.known import add_entry, entries_named, sure_entry
from graphsvc.glossary.model import (
    MAY_BE_A_DUPLICATE,
    Candidate,
    Concept,
    Finding,
    Proposal,
    Released,
    Term,
    concept_id,
    distinct_aliases,
)
from graphsvc.glossary.stages.validate import confidences_of
from graphsvc.glossary.stages.work import DOUBTFUL, Work, usual_spelling
from graphsvc.glossary.store.lookups import read_units
from graphsvc.language.normalise import label_key
from graphsvc.language.sameness.initials import in_capitals
from graphsvc.language.vocabulary import backbone
from graphsvc.publish.scheme import Label

SETTINGS = ("under", "references")
MIN_PARENT_CHANCE = 0.4
NO_PARENT = "no likely parent"
SURE = 0.6
# The spec's thresholds, by level. What meets them is the core of the glossary.
CORE_INSTITUTIONS = (1, 1, 2, 2)
CORE_EVIDENCE = (1, 1, 1, 3)
_LIKELY_DUPLICATE = 0.38
_SHOWN = 0.8  # A label that was merged with less confidence serves only searches.
_OFTEN = 3
_MISSPELT = ("typing error", "similar spelling", "spelling")


@dataclass(frozen=True)
class _Subject:
    """All uses of one sense, with the gates' verdict."""

    term: Term
    confidence: float
    held: str = ""  # The reason.


def run(work: Work, released: Mapping[str, Released]) -> tuple[Hierarchy, list[Proposal]]:
    """The glossary before any decision, and every case that a curator could be asked about."""
    subjects = _subjects(work, released)
    tree = Hierarchy()
    _add_known(tree, [subject for subject in subjects if backbone().get(subject.term.label)])
    _add_unknown(tree, [subject for subject in subjects if not backbone().get(subject.term.label)], work)
    _hold_duplicates(tree, work)
    _add_variants(tree, subjects, work)
    for finding in work.findings("enrich"):
        if (key := concept_id(finding.label)) in tree:
            said = {"definition": finding.detail, "definition_sources": finding.sources}
            tree.change(key, definition_origin=finding.reason, **said)
    tree.settle([concept.id for concept in tree])
    if work.settings.under != "backbone":
        regraft(tree, work.settings, read_units(work.graph), work.candidates, work.meanings)
    _add_links(tree, work)
    for reference in work.references:
        with_reference(tree, reference, work.meanings)
    add_deprecated(tree, released, work.meanings)
    return Hierarchy(sorted(tree, key=lambda concept: concept.id)), list(_doubts(tree, work))


def _subjects(work: Work, released: Mapping[str, Released]) -> list[_Subject]:
    held = work.held_back("assemble")
    voted = {finding.key: finding.confidence for finding in work.findings("validate") if finding.gate == "vote"}
    senses = {use: finding for finding in work.findings("disambiguate") for use in finding.candidates}
    confidences = confidences_of([term for term in work.terms if term.key not in voted], work)
    parts: dict[str, list[_Subject]] = defaultdict(list)
    for term in work.terms:
        confidence = voted[term.key] if term.key in voted else confidences[term.label]
        shares: dict[Finding | None, list[Candidate]] = defaultdict(list)
        for candidate in term.candidates:
            shares[senses.get(candidate.id)].append(candidate)
        for sense, uses in shares.items():
            own = replace(term, label=(sense and sense.into) or term.label, candidates=tuple(uses))
            reason = held[term.key].reason if term.key in held else sense.reason if sense and not sense.passed else ""
            own = replace(own, label=lasting_label(own, released, work.meanings))
            parts[label_key(own.label)].append(_Subject(own, confidence, reason))
    return [_joined(own) for _, own in sorted(parts.items())]


def _joined(parts: list[_Subject]) -> _Subject:
    best = max(parts, key=lambda part: (not part.held, part.confidence))
    uses = (
        use for part in parts if not part.held or best.held or part.held == DOUBTFUL for use in part.term.candidates
    )
    entry = sure_entry(best.term.label)
    label = entry.id if entry and label_key(entry.id) == best.term.key else best.term.label
    return replace(best, term=replace(best.term, label=label, candidates=tuple(sorted(uses, key=lambda use: use.id))))


def _add_known(tree: Hierarchy, subjects: Sequence[_Subject]) -> None:
    for subject in subjects:
        tree.put(_supported(add_entry(tree, backbone()[subject.term.label]), subject))


def _add_unknown(tree: Hierarchy, subjects: Sequence[_Subject], work: Work) -> None:
    """A model is asked only about the terms that will be published."""
    for own, model in (([s for s in subjects if not s.held], work.model), ([s for s in subjects if s.held], None)):
        for subject, (best, *_) in zip(own, likely_parents([s.term for s in own], work.meanings, model), strict=True):
            term, parent = subject.term, add_entry(tree, best.entry)
            if not subject.held and best.score < MIN_PARENT_CHANCE:
                subject = replace(subject, held=NO_PARENT)
            concept = Concept(concept_id(term.label), term.label, parent.level + 1, term.language, parent=parent.id)
            placed = replace(concept, parent_confidence=round(best.score, 2), parent_reason=_why_there(term))
            tree.put(_supported(placed, subject))
    _follow_pages(tree, subjects)


def _follow_pages(tree: Hierarchy, subjects: Sequence[_Subject]) -> None:
    """A page may list new topics under a new area of its own."""
    new = {concept_id(subject.term.label) for subject in subjects if not subject.held}
    for subject in subjects:
        concept = tree[concept_id(subject.term.label)]
        shown = Counter(concept_id(use.parent) for use in subject.term.candidates if use.parent and use.level > 2)
        parent = next((tree[key] for key, _ in shown.most_common(1) if key in new - {concept.id}), None)
        if not parent or not parent.published or (parent.level, concept.level) != (2, 2) or tree.children(concept.id):
            continue
        if concept.parent == parent.parent or concept.parent_confidence < SURE:
            tree.attach(concept, parent, parent_reason="its page files it there")


def _why_there(term: Term) -> str:
    above = Counter(label for use in term.candidates for label in {use.parent, *use.unit_fields} if label)
    found = ", ".join(sorted(above, key=lambda label: (-above[label], label))[:3])
    return f"by its meaning, and by where pages name it: {found}" if found else "by its meaning"


def _supported(concept: Concept, subject: _Subject) -> Concept:
    supports = tuple(use.support for use in subject.term.candidates)
    status = "held" if subject.held else "published"
    return replace(concept, supports=supports, confidence=subject.confidence, status=status, reason=subject.held)  # type: ignore[arg-type]


def _hold_duplicates(tree: Hierarchy, work: Work) -> None:
    """A new label that may mean the same as its parent, or as a term that its own institutions all name, awaits review.

    What other institutions name does not count, so that reading one more takes no concept away.
    """
    doubts = (finding for finding in work.findings("dedupe") if finding.passed is None)
    for doubt in sorted(doubts, key=lambda finding: -finding.confidence):
        concept, other = tree.get(concept_id(doubt.label)), tree.get(concept_id(doubt.into))
        if doubt.confidence < _LIKELY_DUPLICATE or not concept or not other or not concept.published:
            continue
        beside = other.published and set(concept.institutions) <= set(other.institutions)
        if (beside or other in tree.ancestors(concept)) and not tree.children(concept.id):
            tree.change(concept.id, status="held", reason=MAY_BE_A_DUPLICATE)


def _add_variants(tree: Hierarchy, subjects: Sequence[_Subject], work: Work) -> None:
    """Each merged label is a concept that keeps its own evidence, so that a curator can split it off again."""
    merges = {finding.key: finding for finding in work.findings("dedupe") if finding.passed}
    rules = {key: finding.reason for key, finding in merges.items()}
    senses = Counter(key for subject in subjects for key in {use.key for use in subject.term.candidates})
    for subject in subjects:
        concept = tree[concept_id(subject.term.label)]
        by_key = defaultdict(list)
        for use in subject.term.candidates:
            by_key[use.key].append(use)
        aliases, hidden = list(concept.aliases), set(concept.hidden_labels)
        for key, uses in by_key.items():
            label, language = usual_spelling(uses)
            is_rebuilt = all(use.part_of and label not in use.part_of and use.confidence < SURE for use in uses)
            if key != concept.key and not is_rebuilt and _is_shown(label, merges.get(key)):
                aliases.append(Label(label, language))
            elif key != concept.key:
                hidden.add(label)
            marker = Concept(
                concept_id(label), label, concept.level, language, "split", "its pages show several senses"
            )
            if marker.id in tree and tree[marker.id].status != "split":
                continue
            if key == concept.key and senses[key] > 1:
                concept = replace(concept, split_from=tree.put(marker).id)
            elif senses[key] == 1 and key != concept.key:
                merged = {"status": "merged", "reason": rules.get(key, "its context"), "merged_into": concept.id}
                tree.put(replace(marker, supports=tuple(use.support for use in uses), **merged))  # type: ignore[arg-type]
        aliases = list(distinct_aliases(concept.label, aliases))
        tree.put(replace(concept, aliases=tuple(aliases), hidden_labels=tuple(sorted(hidden))))


def _is_shown(label: str, merge: Finding | None) -> bool:
    """Not a misspelling, a loose paraphrase, or a word that names the concept only in its context."""
    if merge is None:
        return in_capitals(label) or not entries_named(label) or bool(sure_entry(label))
    return merge.reason not in _MISSPELT and (merge.reason != "same meaning" or merge.confidence >= _SHOWN)


def _add_links(tree: Hierarchy, work: Work) -> None:
    published = sorted((concept for concept in tree if concept.published), key=lambda concept: concept.id)
    placed = {c.id: (c.label, tuple(above.id for above in reversed(tree.ancestors(c)))) for c in published}
    related = defaultdict(list)
    for one, other in related_pairs(placed, work.meanings.vectors):
        related[one].append(other)
    for concept in published:
        level = concept.level
        core = len(concept.institutions) >= CORE_INSTITUTIONS[level] and concept.evidence_count >= CORE_EVIDENCE[level]
        tree.change(
            concept.id, core=core, cross_listed=_other_parents(tree, concept), related=tuple(related[concept.id])
        )


def _other_parents(tree: Hierarchy, concept: Concept) -> tuple[str, ...]:
    """Those that its pages show. A department names many subjects of others, so there it must be usual or frequent."""
    shown: Counter[str] = Counter()
    for support in concept.supports:
        if support.under:
            shown[entry.id if (entry := sure_entry(support.under)) else support.under] += support.evidence_count
    usual = entry.other_parent_ids if (entry := backbone().get(concept.label)) else ()
    others = (
        concept_id(label) for label, count in shown.items() if concept.level != 2 or label in usual or count >= _OFTEN
    )
    return tuple(tree.cross_listings(replace(concept, cross_listed=tuple(others))))


def _doubts(tree: Hierarchy, work: Work) -> Iterator[Proposal]:
    for concept in tree:
        if concept.status == "held" and concept.reason in (DOUBTFUL, NO_PARENT):
            yield Proposal("field", concept.id, concept.confidence)
        elif concept.published and concept.parent and concept.parent_confidence < SURE:
            yield Proposal("parent", concept.id, concept.parent_confidence, concept.parent)
    for finding in work.findings("dedupe"):
        if finding.passed is None:
            yield Proposal("merge", concept_id(finding.label), finding.confidence, concept_id(finding.into))
    for finding in work.findings("disambiguate"):
        sense = tree.get(concept_id(finding.into))
        if sense and finding.confidence < SURE and sense.split_from and not backbone().get(sense.label):
            twins = [twin for twin in tree.senses(tree[sense.split_from]) if twin.id != sense.id]
            yield from (Proposal("sense", sense.id, finding.confidence, twin.id) for twin in twins[:1])
