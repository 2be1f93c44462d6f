"""Candidates, their evidence and units, and what the stages found about them."""

from collections.abc import Iterable
from dataclasses import fields

from graphsvc.glossary.model import Candidate, Finding
from graphsvc.graph.records import Node
from graphsvc.graph.schema import glossary as schema
from graphsvc.graph.store import Graph

SUPERSEDED = "superseded"  # What a build no longer needs stays here until it commits: the last glossary rests on it.
_FINDING = frozenset(field.name for field in fields(Finding))


def write_extracted(graph: Graph, institution: str, nodes: Iterable[Node]) -> int:
    return graph.sync(f"extract:{institution}", nodes, retire_to=SUPERSEDED)


def supersede_other_institutions(graph: Graph, institutions: Iterable[str]) -> int:
    gone = set(_scopes(graph)) - {f"extract:{institution}" for institution in institutions}
    return sum(graph.sync(scope, [], retire_to=SUPERSEDED) for scope in sorted(gone))


def delete_superseded(graph: Graph) -> int:
    return graph.sync(SUPERSEDED, [])


def forget_digests(graph: Graph, stages: Iterable[str]) -> None:
    """The next build then writes all of the glossary's nodes afresh."""
    for scope in (*stages, *_scopes(graph), "concepts", "originals", "proposals", "released", "decisions", "run"):
        graph.write("glossary/forget_digests", scope=scope)


def read_candidates(graph: Graph) -> list[Candidate]:
    found = []
    known: dict[object, object] = {}

    def shared(value: object) -> object:
        """Many institutions use the same words, and memory should hold them once."""
        if type(value) is list:
            value = tuple(map(shared, value))
        return value if isinstance(value, int) else known.setdefault(value, value)

    for scope in _scopes(graph):
        for candidate_id, *row in graph.read("glossary/candidates", scope=scope)[0]["candidates"]:
            found.append(Candidate(candidate_id, *map(shared, row)))  # type: ignore[arg-type]
    return sorted(found, key=lambda candidate: candidate.id)


def ambiguous_keys(graph: Graph) -> set[str]:
    return set(graph.read("glossary/ambiguous")[0]["keys"])


def defining_sentences(graph: Graph) -> dict[str, list[tuple[str, str]]]:
    """By a label's key: sentences, each with its page."""
    return {row["key"]: sorted(map(tuple, row["sentences"])) for row in graph.read("glossary/defining")}


def candidate_quotes(graph: Graph, ids: Iterable[str], most: int = 3) -> dict[str, list[str]]:
    uids = [graph.uid("Candidate", key) for key in ids]
    return {row["id"]: row["quotes"] for row in graph.read("glossary/candidate_quotes", uids=uids, most=most)}


def finding_nodes(findings: Iterable[Finding]) -> list[Node]:
    return [schema.Finding.node(finding.id, finding) for finding in findings]


def read_findings(graph: Graph, stage: str) -> list[Finding]:
    found = []
    for properties, candidates in graph.read("glossary/findings", stage=stage)[0]["findings"]:
        values = {name: value for name, value in properties.items() if name in _FINDING}
        values["sources"] = tuple(values.get("sources", ()))
        found.append(Finding(**values, candidates=tuple(sorted(candidates))))
    return sorted(found, key=lambda finding: (finding.key, finding.gate, finding.into, finding.reason))


def _scopes(graph: Graph) -> list[str]:
    return sorted(row["scope"] for row in graph.read("glossary/scopes") if row["scope"] != "extract")
