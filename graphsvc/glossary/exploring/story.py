"""Why a label is in the glossary, where it is, or is not."""

from dataclasses import dataclass
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.glossary.exploring.searching import nearest
from graphsvc.glossary.published import reading
from graphsvc.graph.store import Graph, Record
from graphsvc.language.normalise import label_key
from graphsvc.system.workspace import Workspace

GATES = (
    "frequency",
    "single token",
    "rule",
    "web",
    "model",
    "vote",
    "snippets",
    "senses",
    "senses, again",
    "merge",
    "parent",
)


@dataclass(frozen=True)
class Story:
    label: str
    concept: Record | None  # None for a term that a gate held back.
    findings: list[Record]
    evidence: list[Record]
    decisions: list[Record]


def why(name: str, *, workspace: Workspace | Path | str | None = None) -> list[Story]:
    """A story for each concept with this label or id, its senses and what it was merged into."""
    with reading(workspace, built=False) as graph:
        key, concept_id = label_key(name), name.strip()[-16:]
        keys = [key, label_key(name.partition(" (")[0])]
        concepts = [record["concept"] for record in graph.read("explore/concepts", keys=keys, id=concept_id)]
        named = [c for c in concepts if c["id"] == concept_id or label_key(c["label"]) == key]
        heirs = {heir for concept in named for heir in concept["successors"]}
        concepts = [*named, *(c for c in concepts if c["id"] in heirs)] or [c for c in concepts if key in c["keys"]]
        if concepts:
            return [_story(graph, concept["label"], concept, concept["candidates"]) for concept in concepts]
        if candidates := graph.read("explore/candidates", key=key):
            return [_story(graph, candidates[0]["label"], None, [candidate["uid"] for candidate in candidates])]
        hits = ", ".join(f"'{hit.label}'" for hit in nearest(graph, name, 3))
        raise InputError(f"No page names '{name}'." + (f" The nearest: {hits}." if hits else ""))


def _story(graph: Graph, label: str, concept: Record | None, candidates: list[str]) -> Story:
    findings = sorted(
        graph.read("explore/findings", uids=candidates), key=lambda f: (GATES.index(f["gate"]), f["label"])
    )
    decisions = graph.read("explore/decisions", id=concept["id"]) if concept else []
    shown = {name: value for name, value in concept.items() if name not in ("candidates", "keys")} if concept else None
    if not concept and findings:
        label = findings[0]["label"]  # Its pool's, by which the review queue knows it.
    return Story(label, shown, findings, graph.read("explore/evidence", uids=candidates), decisions)
