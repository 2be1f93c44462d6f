"""The small reads behind the lookups. They load nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphsvc.glossary.store.session import stored_run
from graphsvc.graph.store import Graph, Record


@dataclass(frozen=True, slots=True)
class StoredUnit:
    id: str
    institution: str
    name: str
    label: str
    level: int
    parent_id: str | None
    page: str
    pages: int
    fields: list[str]  # The labels of the published concepts that it studies.


class Sighting(NamedTuple):
    """One piece of evidence for one concept."""

    concept: str
    unit: str
    names_unit: bool
    confidence: float
    institution: str
    page: str
    on_profile: bool
    text: str
    surface: str
    position: int
    sha256: str
    charset: str | None


def branches(graph: Graph) -> list[list[Any]]:
    return graph.read("explore/branches")[0]["branches"]  # type: ignore[no-any-return]


def base_iri(graph: Graph) -> str:
    return str(stored_run(graph).get("base_iri", ""))


def concepts_by_level(graph: Graph) -> dict[int, int]:
    return {record["level"]: record["concepts"] for record in graph.read("explore/levels")}


def ambiguous_labels(graph: Graph) -> int:
    return len(graph.read("saved/ambiguous_labels"))


def concepts_named(graph: Graph, keys: Sequence[str], concept_id: str) -> list[Record]:
    return [record["concept"] for record in graph.read("explore/concepts", keys=keys, id=concept_id)]


def candidates_named(graph: Graph, key: str) -> list[Record]:
    return graph.read("explore/candidates", key=key)


def findings_about(graph: Graph, candidate_uids: Sequence[str]) -> list[Record]:
    return graph.read("explore/findings", uids=candidate_uids)


def evidence_for(graph: Graph, candidate_uids: Sequence[str]) -> list[Record]:
    return graph.read("explore/evidence", uids=candidate_uids)


def decisions_about(graph: Graph, concept_id: str) -> list[Record]:
    return graph.read("explore/decisions", id=concept_id)


def texts_about(graph: Graph, concept_id: str) -> list[Record]:
    return graph.read("explore/texts", id=concept_id)


def scored_subjects(graph: Graph, kind: str) -> tuple[list[Record], list[Record]]:
    """The concepts or the institutions, and all evidence."""
    return graph.read(f"rubric/{kind}"), graph.read("rubric/evidence")


def sightings_under(graph: Graph, concept_id: str) -> list[Sighting]:
    return [Sighting(*row) for row in graph.read("explore/experts", id=concept_id)[0]["sightings"]]


def read_units(graph: Graph) -> list[StoredUnit]:
    return [StoredUnit(**row) for row in graph.read("glossary/units")]


def units_by_id(graph: Graph) -> dict[str, StoredUnit]:
    return {unit.id: unit for unit in sorted(read_units(graph), key=lambda unit: unit.id)}


def institution_names(graph: Graph) -> dict[str, str]:
    return {record["id"]: record["name"] for record in graph.read("explore/institutions")}


def studied(graph: Graph, institution: str, units: Sequence[str] | None) -> list[Record]:
    return graph.read("explore/studied", institution=institution, units=units)
