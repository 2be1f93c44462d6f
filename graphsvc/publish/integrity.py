"""The integrity conditions of the SKOS Reference, with what SKOS entails from the stated triples."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from graphsvc.publish.exported import Exported
from graphsvc.publish.relations import grouped, in_one_line, reachable
from graphsvc.publish.scheme import Label

Fault = tuple[str, str, str]  # The rule, the resource that breaks it, and how.

_UP = ("skos:broader", "skos:broaderTransitive", "skos:broadMatch")
_DOWN = ("skos:narrower", "skos:narrowerTransitive", "skos:narrowMatch")
_ACROSS = ("skos:related", "skos:relatedMatch")


def integrity_faults(export: Exported) -> Iterator[Fault]:
    for condition in (_classes, _labels, _relations, _mappings):
        yield from condition(export)


def _classes(export: Exported) -> Iterator[Fault]:
    tops = export.links("skos:topConceptOf") | {(top, scheme) for scheme, top in export.links("skos:hasTopConcept")}
    linked = export.links(*_UP, *_DOWN, *_ACROSS, "skos:exactMatch", "skos:closeMatch")
    concepts = export.typed("skos:Concept", "gs:DeprecatedConcept").union(*linked, (top for top, _ in tops))
    schemes = export.typed("skos:ConceptScheme") | {scheme for _, scheme in export.links("skos:inScheme") | tops}
    collections = export.typed("skos:Collection", "skos:OrderedCollection")
    collections |= {collection for collection, _ in export.links("skos:member", "skos:memberList")}
    for resource in concepts & schemes:
        yield "SKOS S9", resource, "is both a concept and a concept scheme"
    for resource in collections & (concepts | schemes):
        yield "SKOS S37", resource, "is both a collection and a concept or concept scheme"


def _labels(export: Exported) -> Iterator[Fault]:
    labels = {name: export.values(name) for name in ("skos:prefLabel", "skos:altLabel", "skos:hiddenLabel")}
    for one, other in combinations(labels, 2):
        for resource, terms in labels[one].items():
            if not terms.isdisjoint(labels[other].get(resource, ())):
                yield "SKOS S13", resource, f"has the same text as {one} and as {other}"
    for resource, terms in labels["skos:prefLabel"].items():
        for language, count in Counter(term.language for term in terms if isinstance(term, Label)).items():
            if count > 1:
                yield "SKOS S14", resource, f"has {count} preferred labels in the language '{language}'"


def _relations(export: Exported) -> Iterator[Fault]:
    broader = grouped(export.links(*_UP) | {(child, parent) for parent, child in export.links(*_DOWN)})
    for one, other in {(min(pair), max(pair)) for pair in export.links(*_ACROSS)}:
        if in_one_line(one, other, broader):
            yield "SKOS S27", one, f"is related to {export.named(other)}, its ancestor or descendant"


def _mappings(export: Exported) -> Iterator[Fault]:
    stated = export.links("skos:exactMatch")
    exact = grouped(stated | {(other, one) for one, other in stated})  # Symmetric and transitive.
    for one, other in export.links("skos:broadMatch", "skos:narrowMatch", "skos:relatedMatch"):
        if other in reachable(one, exact):
            yield "SKOS S46", one, f"{export.named(other)} is an exact match and also a broad, narrow or related one"
