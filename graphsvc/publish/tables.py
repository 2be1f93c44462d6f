"""A scheme as CSV and as JSON: a record for each concept."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

import orjson

from graphsvc.publish.addresses import concept_iri, namespace, public_page
from graphsvc.publish.relations import grouped, reachable, relations_of
from graphsvc.publish.scheme import Scheme
from graphsvc.publish.wording import alt_labels, clean, clean_label, definition_pages, source_pages
from graphsvc.system.tables import format_table

COLUMNS = (
    *("id", "label", "level", "parent_id", "alt_labels", "definition", "language", "iri", "cross_listed", "related"),
    *("replaces", "inferred", "confidence", "parent_confidence", "evidence_count", "institutions", "sources"),
    "definition_sources",
)


def concept_records(scheme: Scheme) -> Iterator[dict[str, Any]]:
    """Level by level, so that a parent comes before its children."""
    base = namespace(scheme.base_iri)
    relations = relations_of(scheme)
    successors = {old.id: old.successors for old in scheme.deprecated}
    replaces = grouped((new, old) for old in successors for new in reachable(old, successors))
    for concept in sorted(scheme.concepts, key=lambda one: (one.level, one.label.text.casefold(), one.id)):
        label = clean_label(concept.label)
        quotes = concept.quotes
        yield {
            "id": concept.id,
            "label": label.text,
            "level": concept.level,
            "parent_id": concept.parent,
            "alt_labels": alt_labels(concept),
            "definition": clean(concept.definition),
            "language": label.language,
            "iri": concept_iri(base, concept.id),
            "cross_listed": relations.cross_listed.get(concept.id, []),
            "related": relations.related.get(concept.id, []),
            "replaces": replaces.get(concept.id, []),
            "inferred": concept.inferred,
            "confidence": round(float(concept.confidence), 3),
            "parent_confidence": round(float(concept.parent_confidence), 3) if concept.parent else None,
            "evidence_count": concept.evidence_count,
            "institutions": sorted(set(map(clean, concept.institutions))),
            "sources": source_pages(concept),
            "definition_sources": definition_pages(concept),
            "matches": sorted(concept.matches, key=attrgetter("iri", "relation")),
            "evidence": [{"institution": q.institution, "page": public_page(q.page), "text": q.text} for q in quotes],
        }


def json_text(scheme: Scheme) -> str:
    document = {
        "title": clean(scheme.title),
        "description": clean(scheme.description),
        "base_iri": namespace(scheme.base_iri),
        "multi_parent": scheme.multi_parent,
        "concepts": list(concept_records(scheme)),
        "deprecated": [
            {"id": old.id, "label": clean(old.label.text), "successors": sorted(old.successors)}
            for old in sorted(scheme.deprecated, key=attrgetter("id"))
        ],
    }
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def csv_text(scheme: Scheme) -> str:
    """A deprecated concept has no row, since every row has a place in the tree. `replaces` holds its id."""
    return format_table(
        COLUMNS, ([flat[column] for column in COLUMNS] for flat in map(flat_record, concept_records(scheme)))
    )


def flat_record(record: dict[str, Any]) -> dict[str, Any]:
    """The record with one plain value in each of the CSV's columns."""
    others = sorted({label.text for label in record["alt_labels"]} - {record["label"]})
    cells = record | {"alt_labels": others, "inferred": str(record["inferred"]).lower()}
    return {column: _joined(cells[column]) if isinstance(cells[column], list) else cells[column] for column in COLUMNS}


def _joined(texts: Iterable[str]) -> str:
    return "|".join(clean(text).replace("|", "\uff5c") for text in texts)  # A full-width bar does not split the list.
