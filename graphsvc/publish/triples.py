"""The one description of a scheme's triples, from which every RDF format is written."""

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from graphsvc.publish.addresses import as_iri, concept_iri, namespace, web_address
from graphsvc.publish.relations import Relations, grouped, relations_of
from graphsvc.publish.scheme import Concept, Deprecated, Label, Match, Scheme
from graphsvc.publish.wording import alt_labels, clean, clean_label, definition_pages, source_pages

log = logging.getLogger(__name__)

PREFIXES = {
    "dcterms": "http://purl.org/dc/terms/",
    "gs": "urn:graphsvc:schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

# A str is an IRI, a Label is text (plain where its language is empty), and a float is an xsd:decimal.
Term = str | Label | bool | int | float
# Objects by the prefixed name of their predicate. An empty list states nothing.
Statements = dict[str, Sequence[Term]]
Resource = tuple[str, Statements]
Triple = tuple[str, str, Term]


def expand(prefixed_name: str) -> str:
    prefix, _, name = prefixed_name.partition(":")
    return PREFIXES[prefix] + name


_CONCEPT = (expand("skos:Concept"),)


def describe(scheme: Scheme) -> Iterator[Resource]:
    """Subject by subject: the scheme, its concepts and deprecated concepts by id, then the concepts they match."""
    base = namespace(scheme.base_iri)
    relations = relations_of(scheme)
    concepts = sorted(scheme.concepts, key=attrgetter("id"))
    yield base, _scheme(scheme, base, [concept.id for concept in concepts if concept.id not in relations.broader])
    mappings = mappings_of(scheme)
    outward = _mapping_statements([(concept_iri(base, one.id), match.relation, match.iri) for one, match in mappings])
    for concept in concepts:
        iri = concept_iri(base, concept.id)
        yield iri, _concept(concept, base, relations) | outward.get(iri, {})
    for deprecated in sorted(scheme.deprecated, key=attrgetter("id")):
        yield concept_iri(base, deprecated.id), _deprecated(deprecated, base)
    inward = _mapping_statements([(match.iri, match.relation, concept_iri(base, one.id)) for one, match in mappings])
    yield from sorted(inward.items())  # Both mapping properties are symmetric.


def mappings_of(scheme: Scheme) -> list[tuple[Concept, Match]]:
    """The matches that name an IRI other than the concept's own, in order, with one relation for each pair."""
    base = namespace(scheme.base_iri)
    mappings = {}
    unnamed = 0
    for concept in scheme.concepts:
        for match in sorted(concept.matches, key=attrgetter("relation", "confidence", "label")):  # Exact outranks.
            iri = as_iri(match.iri)
            unnamed += iri is None
            if iri and iri != concept_iri(base, concept.id):
                mappings[concept.id, iri] = concept, Match(iri, clean(match.label), match.relation, match.confidence)
    if unnamed:
        log.warning("%d matches name no IRI, so only the JSON export has them.", unnamed)
    return [mappings[key] for key in sorted(mappings)]


def _scheme(scheme: Scheme, base: str, top: list[str]) -> Statements:
    title = [Label(clean(scheme.title))]
    return {
        "rdf:type": [expand("skos:ConceptScheme")],
        "skos:prefLabel": title,
        "dcterms:title": title,
        "dcterms:description": [Label(clean(scheme.description))],
        "gs:multiParent": [scheme.multi_parent],
        "skos:hasTopConcept": _iris(base, top),
    }


def _concept(concept: Concept, base: str, relations: Relations) -> Statements:
    broader = relations.broader.get(concept.id)
    definition = clean(concept.definition)
    return {
        "rdf:type": _CONCEPT,
        "skos:prefLabel": (clean_label(concept.label),),
        "skos:altLabel": alt_labels(concept),
        "skos:definition": (Label(definition, clean_label(concept.label).language),) if definition else (),
        "skos:inScheme": (base,),
        "skos:topConceptOf": () if broader else (base,),
        "skos:broader": _iris(base, broader),
        "skos:narrower": _iris(base, relations.narrower.get(concept.id)),
        "skos:related": _iris(base, relations.related.get(concept.id)),
        "gs:crossListedUnder": _iris(base, relations.cross_listed.get(concept.id)),
        "gs:level": (concept.level,),
        "gs:inferred": (True,) if concept.inferred else (),
        "gs:confidence": (round(float(concept.confidence), 3),),
        "gs:parentConfidence": (round(float(concept.parent_confidence), 3),) if broader else (),
        "gs:evidenceCount": (concept.evidence_count,),
        "gs:institution": [_plain(name) for name in sorted(set(concept.institutions))],
        "dcterms:source": [_page(page) for page in source_pages(concept)],
        "gs:definitionSource": [_page(page) for page in definition_pages(concept)] if definition else (),
    }


def _deprecated(deprecated: Deprecated, base: str) -> Statements:
    # Typed by a subclass alone: SKOS tools take a skos:Concept with nothing broader for a top concept.
    return {
        "rdf:type": [expand("gs:DeprecatedConcept")],
        "skos:prefLabel": [clean_label(deprecated.label)],
        "skos:inScheme": [base],
        "owl:deprecated": [True],
        "dcterms:isReplacedBy": _iris(base, sorted(set(deprecated.successors))),
    }


def _mapping_statements(mappings: Sequence[tuple[str, str, str]]) -> dict[str, Statements]:
    statements: dict[str, Statements] = {}
    for relation in ("exact", "close"):
        for subject, others in grouped((one, other) for one, kind, other in mappings if kind == relation).items():
            statements.setdefault(subject, {})[f"skos:{relation}Match"] = others
    return statements


def _iris(base: str, ids: list[str] | None) -> Sequence[str]:
    return [concept_iri(base, concept_id) for concept_id in ids] if ids else ()


def _page(page: str) -> Term:
    return web_address(page) or _plain(page)


@lru_cache(maxsize=4096)
def _plain(text: str) -> Label:
    return Label(clean(text), "")
