"""The Concept nodes of a glossary: those that stand, and those that were merged, split, rejected or have gone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import orjson

from graphsvc.glossary.baseline import Released
from graphsvc.glossary.curation.replay import Curated
from graphsvc.glossary.draft import Draft, survivor
from graphsvc.graph.records import Edge, Node

QUOTES = 5


def released_after_build(curated: Curated, before: Mapping[str, Released]) -> dict[str, Released]:
    heirs = _Heirs(curated)
    gone = {key: replace(old, successors=heirs.of(key, old)) for key, old in before.items()}
    now = {key: _released(concept) for key, concept in curated.concepts.items()}
    return dict(sorted((gone | now).items()))


def _released(concept: Draft) -> Released:
    sense_of = tuple(sorted(candidate.id for candidate in concept.candidates)) if concept.split_from else ()
    return Released(concept.label, concept.key, concept.level, sense_of=sense_of)


def concept_nodes(curated: Curated, released: Mapping[str, Released]) -> Iterator[Node]:
    drafts, concepts = curated.drafts, curated.concepts
    ends = concepts.keys() | {key for key, draft in drafts.items() if draft.status in ("split", "rejected")}
    former = {key: draft for key, draft in drafts.items() if key not in concepts and survivor(drafts, draft).id in ends}
    heirs = _Heirs(curated)
    for concept in concepts.values():
        yield _standing_node(concept, concept.id in released)
    for key, draft in former.items():
        properties = _properties(draft) | {"released": key in released, "successors": heirs.of(key, released.get(key))}
        yield Node("Concept", key, properties, _history(draft))
    for key, old in released.items():
        if key not in concepts and key not in former:
            yield _deprecated_node(key, old, heirs.of(key, old), drafts.get(key))


class _Heirs:
    """Finds the standing concepts that took the place of one that no longer stands."""

    def __init__(self, curated: Curated) -> None:
        self._curated = curated
        self._senses = defaultdict(list)
        self._by_name = defaultdict(list)
        for draft in curated.drafts.values():
            self._senses[draft.split_from].append(draft)
        for concept in curated.concepts.values():
            for name in concept.names:
                self._by_name[name].append(concept)

    def of(self, key: str, old: Released | None) -> tuple[str, ...]:
        if key in self._curated.drafts:
            return tuple(sorted(self._following(key) - {key}))
        if old is None:
            return ()
        earlier = {heir for successor in old.successors for heir in self._following(successor)}
        namesakes = self._by_name.get(old.key, [])
        same = [c.id for c in namesakes if not old.sense_of or any(own.id in old.sense_of for own in c.candidates)]
        return tuple(sorted(same or earlier))

    def _following(self, key: str) -> set[str]:
        drafts = self._curated.drafts
        found, seen, waiting = set(), set(), [drafts[key]] if key in drafts else []
        while waiting:
            last = survivor(drafts, waiting.pop())
            if last.id in self._curated.concepts:
                found.add(last.id)
            elif last.id not in seen:
                seen.add(last.id)
                waiting += self._senses.get(last.id, [])
        return found


def _properties(draft: Draft) -> dict[str, object]:
    return {
        "key": draft.key,
        "label": draft.label.text,
        "language": draft.label.language,
        "level": draft.level,
        "status": draft.status,
        "reason": draft.reason or None,
    }


def _history(draft: Draft) -> list[Edge]:
    return [
        *(Edge("SUPPORTS", "Candidate", candidate.id) for candidate in draft.candidates),
        *(Edge("MERGED_INTO", "Concept", winner) for winner in filter(None, [draft.merged_into])),
        *(Edge("SPLIT_FROM", "Concept", source) for source in filter(None, [draft.split_from])),
    ]


def _standing_node(concept: Draft, released: bool) -> Node:
    quotes, alt_labels = concept.quotes(QUOTES), concept.alt_labels
    properties = _properties(concept) | {
        "status": "published",
        "reason": (concept.reason or None) if concept.published else "a published concept needs it as an ancestor",
        "released": released,
        "inferred": not concept.candidates,
        "confidence": concept.confidence,
        "parent_confidence": concept.parent_confidence,
        "parent_reason": concept.parent_reason or None,
        "alt_labels": [label.text for label in alt_labels],
        "alt_languages": [label.language for label in alt_labels],
        "definition": concept.definition or None,
        "definition_sources": concept.definition_sources or None,
        "institutions": concept.institutions,
        "evidence_count": concept.evidence_count,
        "quotes": [quote.text for quote in quotes],
        "quote_pages": [quote.page for quote in quotes],
        "quote_institutions": [quote.institution for quote in quotes],
        "matches": orjson.dumps(concept.matches).decode() if concept.matches else None,
    }
    edges = [
        *_history(concept),
        *(Edge("PARENT_OF", "Concept", parent) for parent in filter(None, [concept.parent])),
        *(Edge("CROSS_LISTS", "Concept", other) for other in concept.cross_listed),
        *(Edge("RELATED_TO", "Concept", other) for other in concept.related),
    ]
    return Node("Concept", concept.id, properties, edges)


def _deprecated_node(key: str, old: Released, successors: tuple[str, ...], draft: Draft | None) -> Node:
    properties = _properties(Draft(key, old.label, old.level)) | {
        "key": old.key,
        "status": "deprecated",
        "reason": draft.reason if draft and draft.reason else "no page names it any more",
        "released": True,
        "successors": successors,
    }
    edges = [Edge("MERGED_INTO", "Concept", successors[0])] if len(successors) == 1 else []
    return Node("Concept", key, properties, edges)
