"""The triples that a CSV or JSON export states, so that the same checks read every format."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from graphsvc.publish.scheme import Label
from graphsvc.publish.triples import Term, Triple, expand
from graphsvc.system.tables import read_table
from graphsvc.system.validation import validated

log = logging.getLogger(__name__)

_LIST_COLUMNS = ("alt_labels", "cross_listed", "related", "replaces", "sources")


class _Concept(BaseModel):
    id: str = Field(min_length=1)
    label: str = ""
    language: str = "en"
    level: int | None = None
    parent_id: str | None = None
    alt_labels: list[Label | str] = []
    cross_listed: list[str] = []
    related: list[str] = []
    replaces: list[str] = []
    inferred: bool = False
    evidence_count: int = 0
    sources: list[str] = []


class _Deprecated(BaseModel):
    id: str
    label: str = ""
    successors: list[str] = []


class _Glossary(BaseModel):
    concepts: list[_Concept]
    deprecated: list[_Deprecated] = []
    multi_parent: bool = False


def json_triples(document: object, path: Path) -> Iterator[Triple]:
    glossary = validated(_Glossary, document, str(path))
    yield "", "gs:multiParent", glossary.multi_parent
    for concept in glossary.concepts:
        yield from _concept_triples(concept, glossary.multi_parent)
    for old in glossary.deprecated:
        yield old.id, "skos:prefLabel", Label(old.label)
        yield from _deprecated_triples(old.id, old.successors)


def csv_triples(path: Path) -> Iterator[Triple]:
    rows = read_table(path, ("id", "label", "level", "parent_id"))
    if rows and not any("evidence_count" in row.cells or "sources" in row.cells for row in rows):
        log.warning("%s: has neither an evidence_count nor a sources column, so it shows no evidence.", path)
    for row in rows:
        cells: dict[str, object] = {column: cell for column, cell in row.cells.items() if cell}
        cells |= {column: [item.strip() for item in row[column].split("|") if item.strip()] for column in _LIST_COLUMNS}
        concept = validated(_Concept, cells, f"{path}, line {row.line}")
        yield from _concept_triples(concept, multi_parent=False)
        for old in concept.replaces:
            yield from _deprecated_triples(old, [concept.id])


def _concept_triples(concept: _Concept, multi_parent: bool) -> Iterator[Triple]:
    parents = [parent.strip() for parent in (concept.parent_id or "").split("|") if parent.strip()]
    broader = parents + concept.cross_listed if multi_parent else parents
    statements: dict[str, Sequence[Term]] = {
        "rdf:type": [expand("skos:Concept")],
        "skos:prefLabel": [Label(concept.label, concept.language)],
        "skos:altLabel": [Label(one, concept.language) if isinstance(one, str) else one for one in concept.alt_labels],
        "skos:broader": broader,
        "skos:related": concept.related,
        "gs:crossListedUnder": concept.cross_listed,
        "gs:level": [] if concept.level is None else [concept.level],
        "gs:inferred": [concept.inferred],
        "gs:evidenceCount": [concept.evidence_count],
        "dcterms:source": concept.sources,
    }
    yield from ((concept.id, predicate, term) for predicate, terms in statements.items() for term in terms)
    yield from ((parent, "skos:narrower", concept.id) for parent in broader)


def _deprecated_triples(old: str, successors: list[str]) -> Iterator[Triple]:
    yield old, "rdf:type", expand("gs:DeprecatedConcept")
    yield old, "owl:deprecated", True
    yield from ((old, "dcterms:isReplacedBy", successor) for successor in successors)
