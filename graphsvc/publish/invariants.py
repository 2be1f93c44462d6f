"""The glossary's invariants, proved from an export alone."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from graphsvc.publish.exported import Exported, read_export
from graphsvc.publish.integrity import Fault, integrity_faults
from graphsvc.publish.relations import grouped, reachable
from graphsvc.publish.scheme import LEVEL_NAMES, Scheme
from graphsvc.publish.violations import Violation


def check_export(source: Scheme | Path | str) -> list[Violation]:
    """Every violation in a release folder or a file of SKOS, CSV or JSON. None means that all invariants hold."""
    export = read_export(source)
    rules = (_cycles, _levels, _parents, _labels, _evidence, _successors, _links, integrity_faults)
    faults = set(chain.from_iterable(rule(export) for rule in rules))
    return sorted(Violation(rule, subject, export.labels.get(subject, ""), detail) for rule, subject, detail in faults)


def _cycles(export: Exported) -> Iterator[Fault]:
    broader = grouped(export.broader)
    for concept in broader:
        if concept in reachable(concept, broader):
            yield "cycle", concept, "is its own ancestor"


def _levels_of(export: Exported) -> dict[str, int]:
    stated = {concept: next(iter(terms)) for concept, terms in export.values("gs:level").items() if len(terms) == 1}
    return {concept: level for concept, level in stated.items() if type(level) is int and 0 <= level < len(LEVEL_NAMES)}


def _levels(export: Exported) -> Iterator[Fault]:
    levels = _levels_of(export)
    for concept in export.concepts - levels.keys():
        yield "level skip", concept, f"needs exactly one level from 0 to {len(LEVEL_NAMES) - 1}"
    for child, parent in export.broader | export.links("gs:crossListedUnder"):
        if child in levels and parent in levels and levels[child] != levels[parent] + 1:
            yield "level skip", child, f"is at level {levels[child]}, under {export.named(parent)} at {levels[parent]}"


def _parents(export: Exported) -> Iterator[Fault]:
    levels, parents_of = _levels_of(export), grouped(export.parents)
    for concept in export.concepts:
        parents = parents_of.get(concept, [])
        if not parents and levels.get(concept, 0) > 0:
            yield "orphan", concept, f"is at level {levels[concept]} and has no parent"
        if gone := [parent for parent in parents if parent not in export.concepts]:
            yield "orphan", concept, f"its parent {export.named(*gone)} is missing or deprecated"
        if len(parents) > 1:
            yield "second parent", concept, f"is under {export.named(*parents)}"


def _labels(export: Exported) -> Iterator[Fault]:
    for concept in export.concepts - export.labels.keys():
        yield "no label", concept, "has no preferred label"
    parents_of = grouped(export.broader)
    labelled = ((label.lower(), concept) for concept, label in export.labels.items() if concept in export.concepts)
    for first, *others in grouped(labelled).values():
        for other in others:
            siblings = set(parents_of.get(first, [""])) & set(parents_of.get(other, [""]))
            yield "sibling collision" if siblings else "duplicate label", other, f"has the preferred label of {first}"


def _evidence(export: Exported) -> Iterator[Fault]:
    counts = export.values("gs:evidenceCount")
    counted = {concept for concept, terms in counts.items() if any(type(n) is int and n > 0 for n in terms)}
    for concept in export.concepts - counted - export.values("dcterms:source").keys() - export.marked("gs:inferred"):
        yield "no evidence", concept, "has no evidence and is not marked as inferred"


def _successors(export: Exported) -> Iterator[Fault]:
    """A chain may end at a deprecated concept that nothing replaced, but neither loop nor lead out of the scheme."""
    successors = grouped(export.links("dcterms:isReplacedBy"))
    known = export.concepts | export.deprecated
    for old, following in successors.items():
        if old not in export.deprecated:
            yield "broken successor chain", old, "has a successor but is not deprecated"
        if old in reachable(old, successors):
            yield "broken successor chain", old, "is its own successor"
        if missing := [successor for successor in following if successor not in known]:
            yield "broken successor chain", old, f"its successor {export.named(*missing)} is missing"


def _links(export: Exported) -> Iterator[Fault]:
    links = export.links("skos:narrower", "skos:related", "skos:hasTopConcept", "gs:crossListedUnder")
    for subject, other in links:
        if other not in export.concepts:
            yield "broken link", subject, f"links to {export.named(other)}, which is missing or deprecated"
    downward = {(child, parent) for parent, child in export.links("skos:narrower")}
    for child, parent in export.links("skos:broader") ^ downward:
        if child in export.concepts and parent in export.concepts:
            yield "broken link", child, f"broader and narrower disagree on whether it is under {export.named(parent)}"
